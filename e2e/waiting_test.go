//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// anyTime tells only a time from no time, since two runs of a script happen at different ones.
var anyTime = cmp.Comparer(func(a, b time.Time) bool { return a.IsZero() == b.IsZero() })

// sameScript compares what two sessions have done, leaving out which they are and what only a connection gives.
var sameScript = cmp.Options{
	anyTime,
	cmpopts.EquateApprox(0, 1e-9),
	cmpopts.IgnoreFields(state.Session{}, "ID", "Account", "PID", "Cwd", "Transcript", "Tmux", "Process", "Link", "Prompt", "OwnCostUSD"),
	cmpopts.IgnoreFields(state.Cache{}, "SideUSD", "SideWarm"),
	cmpopts.IgnoreFields(state.WhenIdle{}, "CanWarm"),
	cmpopts.IgnoreFields(state.DevServer{}, "Dir"),
}

// askForPermission sends a first prompt whose reply streams slowly, and ends in calls that need permission.
func (term *terminal) askForPermission(commands []string) {
	reply := fakeapi.Reply{Text: "I will make them.", Context: 120_000, Pause: 1500 * time.Millisecond}
	for _, command := range commands {
		reply.Tools = append(reply.Tools, fakeapi.Bash(command))
	}
	term.w.api.On("make the files", reply)
	term.send("make the files")
	term.await("Do you want to proceed?")
}

func TestAWaitingSessionLooksTheSameConnected(t *testing.T) {
	const askFirst = `{"permissions":{"ask":["Bash"]}}`
	setups := map[string]func(*world) *terminal{
		"the mod": func(w *world) *terminal {
			w.pitwall("connect")
			return w.connected("--settings", askFirst, "--model", opus, "--effort", "max")
		},
		"every guard, and a model and an effort chosen": func(w *world) *terminal {
			w.pitwall("connect")
			for _, guard := range state.Guards {
				w.pitwall("guard", guard, "on")
			}
			term := w.connected("--settings", askFirst)
			w.pitwall("model", opus)
			w.pitwall("effort", "max")
			return term
		},
	}
	for script, commands := range map[string][]string{"one call": {"touch a.txt"}, "two calls": {"touch a.txt", "touch b.txt"}} {
		t.Run(script, func(t *testing.T) {
			plain := newWorld(t)
			plain.tray()
			plain.terminal("--settings", askFirst, "--model", opus, "--effort", "max").askForPermission(commands)
			eventually(t, "the unconnected session to show its calls, its cache and its cost", func() bool {
				s := plain.live()
				return s.State == state.Waiting && len(s.Running) == len(commands) && s.Cache.WorthAlert && s.Tokens.Output > 0
			})

			for name, start := range setups {
				t.Run(name, func(t *testing.T) {
					w := newWorld(t)
					w.tray()
					start(w).askForPermission(commands)
					var diff string
					defer func() {
						if diff != "" {
							t.Logf("(-unconnected +connected):\n%s", diff)
						}
					}()
					eventually(t, "the connected session to look the same", func() bool {
						diff = cmp.Diff(plain.live(), w.live(), sameScript)
						return diff == ""
					})
				})
			}
		})
	}
}

func TestEscapeEndsAConnectedTurnInTheMiddleOfItsCalls(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	w.tray()
	w.api.On("make the files", fakeapi.Reply{
		Tools: []fakeapi.Tool{fakeapi.Bash("touch a.txt"), fakeapi.Bash("touch b.txt"), fakeapi.Bash("touch c.txt")},
		Pause: 5 * time.Second,
	})
	term := w.connected()
	term.send("make the files")
	eventually(t, "the first call to run while the reply streams", func() bool { return w.run("ls") == "a.txt\n" })
	term.keys("Escape")
	w.awaitSession("[state,running]", `["idle",[]]`)
	term.turn("carry on")
	if made := w.run("ls"); made != "a.txt\n" {
		t.Errorf("the folder holds %q, want a.txt alone", made)
	}
}
