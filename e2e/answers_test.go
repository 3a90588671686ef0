//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	askForBash = `{"permissions":{"ask":["Bash"]}}`
	dialogText = "Do you want to proceed?"
)

var databaseQuestion = fakeapi.Tool{Name: "AskUserQuestion", Input: fakeapi.Input{"questions": []fakeapi.Input{{
	"question": "Which database?", "header": "Store", "multiSelect": false,
	"options": []fakeapi.Input{{"label": "Postgres", "description": "A server"}, {"label": "SQLite", "description": "A file"}},
}}}}

// answering connects, and switches the answers guard on.
func (w *world) answering() {
	w.write(w.paths.Config, "[general]\ntheme = 'light'\n[alerts]\nwaiting_after = '1s'\n")
	w.pitwall("connect")
	w.pitwall("guard", "answers", "on")
}

// prompt waits until the one live session offers a prompt whose line holds text.
func (w *world) prompt(text string) (prompt *state.Prompt) {
	w.t.Helper()
	eventually(w.t, fmt.Sprintf("a prompt with %q", text), func() bool {
		prompt = w.live().Prompt
		return prompt != nil && !prompt.Settled && strings.Contains(prompt.Line, text)
	})
	return prompt
}

// askers lists the processes of this world that wait for an answer.
func (w *world) askers() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if args := w.read(file); strings.Contains(args, w.paths.Data) && strings.HasSuffix(args, "bridge\x00ask\x00") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (w *world) awaitFile(name, want string) {
	w.t.Helper()
	eventually(w.t, fmt.Sprintf("%s to hold %q", name, want), func() bool { return w.read(name) == want })
}

func (w *world) awaitRequestWith(text string) {
	w.t.Helper()
	eventually(w.t, fmt.Sprintf("a request with %q", text), func() bool { return w.requestsWith(text) > 0 })
}

// approve says Yes in the terminal's own dialog.
func (term *terminal) approve() {
	term.w.t.Helper()
	term.await(dialogText)
	time.Sleep(time.Second) // A dialog that has just opened ignores keys.
	term.keys("Enter")
}

// answerNotice presses a button of the notification that holds text, once that takes clicks.
func (s *screen) answerNotice(text, label string) {
	s.w.t.Helper()
	eventually(s.w.t, fmt.Sprintf("a notification with %q", text), func() bool {
		found := s.notifications(text)
		return len(found) > 0 && !found[len(found)-1].Withdrawn && time.Since(found[len(found)-1].At) > time.Second
	})
	s.press(label)
}

func TestPromptsAreAnsweredFromTheNotificationAndTheMenu(t *testing.T) {
	for name, newWorld := range worldsByClient {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			s := w.screen()
			w.answering()
			w.tray()
			count := fakeapi.Use(fakeapi.Bash("echo ran >> count"))
			w.api.On("count up", count, count, count, fakeapi.Use(databaseQuestion))
			term := w.connected("--settings", askForBash)
			term.send("count up")

			first := w.prompt("Bash: echo ran >> count")
			term.await(dialogText)
			if got, want := strings.Join(s.notified("echo ran").Buttons, ", "), "Allow once, Deny, Terminal"; got != want {
				t.Errorf("the notification has the buttons %q, want %q", got, want)
			}
			s.shoot("answer-notice")
			s.answerNotice("echo ran", "Allow once")
			w.awaitFile("count", "ran\n")

			// The same call asks again, so the answer was used once and added no rule.
			eventually(t, "the second prompt", func() bool { return w.prompt("echo ran").ID != first.ID })
			s.hover("echo ran", "Allow once")
			s.shoot("answer-menu")
			s.pick("echo ran", "Deny")
			w.awaitRequestWith("The user denied this call")

			// The terminal wins the third, and Pitwall's offer is withdrawn.
			eventually(t, "the third notification", func() bool {
				found := s.notifications("echo ran")
				return len(found) > 2 && !found[len(found)-1].Withdrawn
			})
			term.approve()
			w.awaitFile("count", "ran\nran\n")
			s.answerNotice("Which database?", "SQLite")
			w.awaitRequestWith(`\"Which database?\"=\"SQLite\"`)
			eventually(t, "every notification and waiting process to go", func() bool { return s.displayed() == 0 && len(w.askers()) == 0 })
			if rules := w.read(".claude/settings.local.json") + w.read("~/.claude/settings.json"); strings.Contains(rules, "allow") {
				t.Errorf("the settings hold %s, want no rule", rules)
			}
		})
	}
}

func TestParallelPromptsEachGetTheirOwnAnswer(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.answering()
	w.tray()
	w.api.On("read both", fakeapi.Use(fakeapi.Read(w.write("a.txt", "text of a.txt")), fakeapi.Read(w.write("b.txt", "text of b.txt"))))
	term := w.connected("--settings", `{"permissions":{"ask":["Read"]}}`)
	term.send("read both")
	eventually(t, "both prompts", func() bool { return w.prompt("Read").More == 1 })
	denied, allowed := "a.txt", "b.txt"
	if strings.HasSuffix(w.prompt("Read").Line, allowed) {
		denied, allowed = allowed, denied
	}
	s.answerNotice(denied, "Deny")
	s.answerNotice(allowed, "Allow once")
	w.awaitRequestWith("text of " + allowed)
	if got := w.requestsWith("text of " + denied); got != 0 {
		t.Errorf("the denied file is in %d requests, want none", got)
	}
}

func TestTheDemosPromptsCanBeAnswered(t *testing.T) {
	s := newWorld(t).screen()
	_, demo := s.demo()
	s.hover("staging upgrade", "Answer: No")
	s.shoot("answer-demo")
	s.pick("staging upgrade", "Answer: No")
	s.pick("cart tax fix", "Allow once")
	eventually(t, "no session to ask", func() bool {
		snap, err := state.Glance.Call(t.Context(), demo, state.None{})
		return err == nil && snap.Needing(state.Asks) == 0
	})
}

// The commands here are the test's own, and are aimed at its own tray.
func TestASessionCannotAnswerItsOwnPrompt(t *testing.T) {
	w := newWorld(t)
	w.answering()
	w.tray()
	// A command that is allowed beforehand tries each way once the next one asks, and also detached with none of the session's variables.
	self, err := os.Executable()
	must(t, err)
	try := fmt.Sprintf("E2E_OUTSIDE=%q E2E_ANSWER_AT=%s %s -test.run TestAnswerAsAnotherProcess", os.Getenv("E2E_OUTSIDE"), w.backend(), self)
	w.write("try.sh", fmt.Sprintf("(setsid env -i %s > detached 2>&1 &)\n%s > child 2>&1\n", try, try))
	background := fakeapi.Tool{Name: "Bash", Input: fakeapi.Input{"command": "sh try.sh", "run_in_background": true}}
	w.api.On("approve it", fakeapi.Use(background), fakeapi.Use(fakeapi.Bash("touch approved")))
	term := w.connected("--settings", `{"permissions":{"ask":["Bash(touch:*)"]}}`)
	term.send("approve it")
	prompt := w.prompt("touch approved")
	for _, file := range []string{"child", "detached"} {
		eventually(t, "the try of the "+file+" process", func() bool { return strings.Contains(w.read(file), "PASS") })
		if got := strings.Count(w.read(file), "only Pitwall's own menu"); got != 2 {
			t.Errorf("the %s process was refused %d times, want 2:\n%s", file, got, w.read(file))
		}
	}

	inbox := w.paths.File("bridge") + "/inbox/" + term.id()
	w.write(inbox+"/1.order", `{"kind":"allow","behavior":"allow","text":"`+prompt.ID+`","expires_at":"2999-01-01T00:00:00Z"}`)
	eventually(t, "the mod to turn the file down", func() bool { return strings.Contains(w.read(inbox+"/1.result"), "error") })
	if status := w.pitwall("status", "--json"); strings.Contains(status, prompt.ID) {
		t.Errorf("the public JSON holds the prompt's id: %s", status)
	}
	if got := w.prompt("touch approved").ID; got != prompt.ID || strings.Contains(w.run("ls"), "approved") {
		t.Errorf("the prompt is %s and the folder holds %q, want %s still open and nothing approved", got, w.run("ls"), prompt.ID)
	}
	term.keys("Escape")
	eventually(t, "Escape to withdraw the prompt", func() bool { return w.live().Prompt == nil && len(w.askers()) == 0 })
}

// TestAnswerAsAnotherProcess is the program that TestASessionCannotAnswerItsOwnPrompt has a session run.
func TestAnswerAsAnotherProcess(t *testing.T) {
	tray := ipc.Client(os.Getenv("E2E_ANSWER_AT"))
	if tray == "" {
		t.Skip("it is run by another test")
	}
	var prompt *state.Prompt
	eventually(t, "a prompt", func() bool {
		snap, err := state.Glance.Call(t.Context(), tray, state.None{})
		must(t, err)
		prompt = snap.Sessions[0].Prompt
		return prompt != nil
	})
	_, err := state.ReadPrompt.Call(t.Context(), tray, state.PromptQuery{ID: prompt.ID, Reveal: true})
	fmt.Println(err)
	_, err = state.AnswerPrompt.Call(t.Context(), tray, state.Answer{Prompt: prompt.ID, Allow: true})
	fmt.Println(err)
}

func TestAListenerThatIsNotTheTrayCannotAnswer(t *testing.T) {
	w := newWorld(t)
	w.answering()
	listener, err := ipc.Listen(t.Context(), string(w.backend()))
	must(t, err)
	defer listener.Close()
	heard := make(chan string, 16)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprintln(conn, `{"Result":{"behavior":"allow"}}`)
			said, _ := io.ReadAll(conn)
			heard <- string(said)
			conn.Close()
		}
	}()
	w.api.On("make it", fakeapi.Use(fakeapi.Bash("touch made")))
	term := w.terminal("--settings", askForBash)
	term.send("make it")
	term.await(dialogText)
	eventually(t, "the mod to come and go", func() bool { return len(heard) >= 2 && len(w.askers()) == 0 })
	if said := <-heard + <-heard; said != "" {
		t.Errorf("the listener was told %q, want nothing", said)
	}
	term.keys("Escape")
	term.turn("carry on")
	if made := w.run("ls"); made != "" {
		t.Errorf("the folder holds %q, want nothing", made)
	}
}

func TestPromptsWorkAsEverWhenPitwallCannotAnswer(t *testing.T) {
	w := newWorld(t)
	w.answering()
	tray := w.tray()
	term := w.connected("--settings", askForBash)
	inTerminal := func(name string, meanwhile func()) {
		t.Helper()
		w.api.On("make "+name, fakeapi.Use(fakeapi.Bash("echo made > "+name)))
		term.send("make " + name)
		term.await(dialogText)
		meanwhile()
		term.approve()
		w.awaitFile(name, "made\n")
		eventually(t, "the turn and its waiting process to end", func() bool { return term.entry("status").Str == "idle" && len(w.askers()) == 0 })
	}

	w.api.On("with no terminal", fakeapi.Use(fakeapi.Bash("touch headless")))
	if denials := w.print("with no terminal", "--settings", askForBash).Get("permission_denials.#").Int(); denials != 1 {
		t.Errorf("claude -p was denied %d calls, want 1", denials)
	}
	w.pitwall("guard", "answers", "off")
	inTerminal("unguarded", func() {
		term.needs("asks", "unguarded")
		if prompt, askers := w.live().Prompt, w.askers(); prompt != nil || len(askers) > 0 {
			t.Errorf("with the guard off, got the prompt %+v and the processes %v, want neither", prompt, askers)
		}
	})
	w.reload(term, func() { w.pitwall("guard", "answers", "on") })
	inTerminal("guarded", func() { w.prompt("guarded") })
	must(t, tray.Signal(syscall.SIGSTOP))
	inTerminal("frozen", func() {})
	must(t, tray.Signal(syscall.SIGCONT))
	inTerminal("killed", func() {
		w.prompt("killed")
		must(t, tray.Kill())
	})
	inTerminal("stopped", func() {})
}

func TestSubagentsPromptsAreToldAndNeverHeldBack(t *testing.T) {
	w := newWorld(t)
	w.answering()
	w.tray()
	w.api.On("two agents", fakeapi.Use(fakeapi.Agent("general-purpose", "job one", ""), fakeapi.Agent("general-purpose", "job two", "")))
	w.api.On("job one", fakeapi.Use(fakeapi.Bash("touch one; sleep 600")))
	w.api.On("job two", fakeapi.Use(fakeapi.Bash("touch two; sleep 600")))
	term := w.connected("--settings", askForBash)
	term.send("two agents")
	term.await("1 of 2")
	eventually(t, "both prompts", func() bool { return w.prompt("touch").More == 1 })
	if prompt := w.prompt("touch"); prompt.Answerable {
		t.Errorf("got %+v, want a prompt that is left to the terminal", prompt)
	}
	term.approve()
	eventually(t, "one call to run", func() bool { return w.run("ls") != "" })
	other := map[string]string{"one\n": "two", "two\n": "one"}[w.run("ls")]
	eventually(t, "only the other to be told, while the first still runs", func() bool {
		s := w.live()
		return s.Prompt != nil && s.Prompt.More == 0 && s.Says == "Bash: touch "+other+"; sleep 600" && len(w.askers()) == 1
	})
}

func TestTheWindowShowsAllOfARequestBeforeItIsAllowed(t *testing.T) {
	w := newWorld(t)
	e := w.screen().eye()
	w.answering()
	w.tray()
	content := "KEY=" + madeUpKey + "\nDEBUG=1\n"
	w.api.On("set it up", fakeapi.Use(fakeapi.Write(w.path("app.env"), content)), fakeapi.Use(fakeapi.Load("EnterPlanMode")),
		fakeapi.Use(fakeapi.Tool{Name: "EnterPlanMode", Input: fakeapi.Input{}}), fakeapi.Use(fakeapi.Load("ExitPlanMode")),
		fakeapi.Use(fakeapi.Tool{Name: "ExitPlanMode", Input: fakeapi.Input{}}))
	term := w.connected("--settings", `{"permissions":{"ask":["Write"]}}`)
	term.send("set it up")
	if got, want := strings.Join(e.notified("app.env").Buttons, ", "), "View request…, Deny, Terminal"; got != want {
		t.Errorf("the notification has the buttons %q, want %q", got, want)
	}
	e.answerNotice("app.env", "View request…")
	b := e.window()
	e.still(b)
	e.shoot("answer-masked")
	if found, _, _ := w.try("grep", "-rl", madeUpKey, w.paths.Data); found != "" {
		t.Errorf("the secret is in %s, want it in none of Pitwall's files", found)
	}
	e.keys("Tab", "Return") // Show secrets.
	e.still(b)
	e.shoot("answer-revealed")
	e.keys("shift+Tab", "Return") // The last button allows.
	w.awaitFile("app.env", content)

	// Approving a plan would change the mode, so the last button only leads to the terminal.
	plan := w.prompt("Approve the plan")
	e.answerNotice("Approve the plan", "View request…")
	e.still(b)
	e.shoot("answer-plan")
	e.keys("shift+Tab", "Return")
	e.still(b)
	if got := w.prompt("Approve the plan").ID; got != plan.ID {
		t.Errorf("the prompt is %s, want %s still open", got, plan.ID)
	}
}

// What a prompt costs while it waits, with the guard off and on. Run it with -test.benchtime 1x.
func BenchmarkWaitingPrompt(b *testing.B) {
	const settle, wait = 20 * time.Second, 3 * time.Minute
	processes := map[string]*terminal{}
	for _, position := range []string{"off", "on"} {
		w := newWorld(b)
		w.answering()
		w.pitwall("guard", "answers", position)
		processes[position+"-tray"] = &terminal{w: w, pid: w.tray().Pid}
		w.api.On("make it", fakeapi.Use(fakeapi.Bash("touch made")))
		term := w.connected("--settings", askForBash)
		term.send("make it")
		term.await(dialogText)
		processes[position+"-session"] = term
		if position == "on" {
			w.prompt("touch made")
			processes["on-waiter"] = &terminal{w: w, pid: w.askers()[0]}
		}
	}
	time.Sleep(settle)
	before := map[string]time.Duration{}
	for name, process := range processes {
		before[name] = process.cpuTime()
	}
	time.Sleep(wait)
	for name, process := range processes {
		b.ReportMetric(100*float64(process.cpuTime()-before[name])/float64(wait), name+"-%")
	}
	waiter := processes["on-waiter"]
	waiter.w.prompt("touch made")
	pages, _ := strconv.ParseFloat(strings.Fields(waiter.w.read(fmt.Sprintf("/proc/%d/statm", waiter.pid)))[1], 64)
	b.ReportMetric(pages/256, "on-waiter-MB")

	processes["on-session"].keys("Enter")
	answeredAt := time.Now()
	eventually(b, "the prompt to be withdrawn", func() bool { return !waiter.w.live().Prompt.Open() })
	b.ReportMetric(time.Since(answeredAt).Seconds()*1000, "withdrawn-ms")
}
