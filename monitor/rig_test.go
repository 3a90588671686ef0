package monitor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// A pit is a tray's Monitor on a scratch home, with a clock that the test moves.
type pit struct {
	*Monitor
	Options
	t             testing.TB
	home, account string
	pids          int

	mu  sync.Mutex
	now time.Time
	// told is every notification, and onScreen those that were not withdrawn.
	told     []state.Notice
	onScreen map[string]state.Notice
}

func newPit(t testing.TB) *pit {
	home, err := filepath.EvalSymlinks(t.TempDir())
	p := &pit{t: t, home: home, account: filepath.Join(home, ".claude"), now: time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC), onScreen: map[string]state.Notice{}}
	p.must(err)
	p.must(os.MkdirAll(filepath.Join(p.account, "sessions"), 0o700))
	p.Options = Options{Paths: config.PathsUnder(filepath.Join(home, "pitwall")), Home: home, Watching: true, Notifier: p, Tray: p, Now: p.clock}
	p.start()
	t.Cleanup(func() { p.Close() })
	return p
}

func (p *pit) start() { p.Monitor = Start(p.Options) }

// forCommand gives the Options of a command in the same home.
func (p *pit) forCommand() Options {
	return Options{Paths: p.Paths, Home: p.Home, Demo: p.Demo, Now: p.Now}
}

func (p *pit) restart() {
	p.Close()
	p.start()
}

func (p *pit) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *pit) clock() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

func (p *pit) Notify(n state.Notice) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.onScreen[n.ID] = n; !n.Amends {
		p.told = append(p.told, n)
	}
}

func (p *pit) Withdraw(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.onScreen, id)
}

func (*pit) Open(state.View) error { return nil }
func (*pit) Quit()                 {}

func (p *pit) status() *state.Snapshot {
	p.t.Helper()
	snap, err := state.Status.Call(p.t.Context(), p, state.None{})
	p.must(err)
	return snap
}

// pass moves the clock, and lets the Monitor catch up.
func (p *pit) pass(d time.Duration) *state.Snapshot {
	p.t.Helper()
	p.mu.Lock()
	p.now = p.now.Add(d)
	p.mu.Unlock()
	return p.status()
}

func (p *pit) set(key, value string) {
	p.t.Helper()
	_, err := state.Set.Call(p.t.Context(), p, state.Change{Key: key, Value: value})
	p.must(err)
}

func (p *pit) setting(key string) string {
	p.t.Helper()
	file, err := state.Settings.Call(p.t.Context(), p, state.None{})
	p.must(err)
	return file.Settings[slices.IndexFunc(file.Settings, func(s state.Setting) bool { return s.Key == key })].Value
}

// heard takes the notifications since the last call, and checks that each title has its text.
func (p *pit) heard(titles ...string) []state.Notice {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	told := p.told
	if p.told = nil; !slices.EqualFunc(told, titles, func(n state.Notice, title string) bool { return strings.Contains(n.Title, title) }) {
		p.t.Fatalf("at %v heard %+v, want %q", p.now, told, titles)
	}
	return told
}

func (p *pit) shown() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.onScreen)
}

// A racer is a live session, on Opus with 109k tokens of context. The test's own process stands for it.
type racer struct {
	*scribe.Thread
	p     *pit
	entry string
}

func (p *pit) racer(project string) *racer {
	p.pids++
	t := scribe.New(p.account, filepath.Join(p.home, project), fmt.Sprint(project, p.pids), p.clock())
	t.Model, t.Context, t.Growth, t.Step = "claude-opus-5-5", 109_000, 0, 0
	return &racer{t, p, filepath.Join(p.account, "sessions", fmt.Sprintf("racer-%d.json", p.pids))}
}

// is writes the session's lines and its status.
func (r *racer) is(status string) {
	r.p.t.Helper()
	r.At = r.p.clock()
	r.p.must(r.Flush())
	entry := fmt.Sprintf(`{"pid":%d,"procStart":%q,"sessionId":%q,"cwd":%q,"entrypoint":%q,"status":%q,"waitingFor":"permission prompt","statusUpdatedAt":%d}`,
		os.Getpid(), system.StartToken(os.Getpid()), r.Session, r.Cwd, r.Entrypoint, status, r.At.UnixMilli())
	r.p.must(os.WriteFile(r.entry, []byte(entry), 0o600))
}

func (r *racer) turn() *state.Snapshot {
	r.p.t.Helper()
	r.At = r.p.clock()
	r.Prompt("carry on")
	r.Say("done")
	r.is("idle")
	return r.p.status()
}

func (r *racer) leave() { r.p.must(os.Remove(r.entry)) }

// read reports the five-hour window, as the bridge does after a response.
func (r *racer) read(used float64, resets time.Time) {
	r.p.pids++
	now := r.p.clock()
	r.p.must(bridge.In(r.p.Paths).Tell(bridge.Report{
		Session: r.Session, Transcript: r.Path(), Ended: true, RespondedAt: now,
		Limits: []bridge.Limit{{Window: state.FiveHour, UsedPercent: used, ResetsAt: resets}},
	}))
	written := now.Add(time.Duration(r.p.pids) * time.Microsecond) // Two reports in one tick of the disk's clock must differ.
	r.p.must(os.Chtimes(filepath.Join(r.p.Paths.File("bridge"), "reports", r.Session+".json"), written, written))
	r.p.status()
}
