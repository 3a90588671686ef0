package session

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// recorder is an Observer that notes each Event, and panics on a record that says "boom".
type recorder struct{ events []string }

func (r *recorder) Reset() { r.events = nil }

func (r *recorder) Observe(e *Event) {
	if e.Text == "boom" {
		panic("an observer's fault")
	}
	if e.Opens != nil {
		r.events = append(r.events, fmt.Sprintf("turn %d: %s", e.Turn, e.Opens.Text))
	}
	for _, call := range e.Ended {
		r.events = append(r.events, fmt.Sprintf("%s in %d", call.Input().Command, e.Turn))
	}
}

func (p *play) main() client.File {
	p.t.Helper()
	if err := p.Flush(); err != nil {
		p.t.Fatal(err)
	}
	return client.File{Client: new(claude.Client), Path: p.Path(), Account: p.Account, Session: p.Session}
}

func (p *play) wantEvents(fold *Fold, seen *recorder, want ...string) {
	p.t.Helper()
	p.main()
	if _, err := fold.ReadOn(p.t.Context()); err != nil || !slices.Equal(seen.events, want) {
		p.t.Errorf("got %q, %v; want %q", seen.events, err, want)
	}
}

func TestAnAgentsCallsComeInTheOrderOfTimeAndWorkForTheTurnThatStartedIt(t *testing.T) {
	p := newPlay(t)
	p.Prompt("first")
	agent := p.Agent("Explore", "look", p.Model)
	p.Say("It is on its way.")
	p.Prompt("second")
	p.Bash("before", "", 0)
	agent.At = p.At.Add(time.Minute)
	agent.Bash("agent's", "", 0)
	p.Wait(time.Hour)
	p.Bash("after", "", 0)

	seen := &recorder{}
	p.wantEvents(NewFold(p.main(), seen), seen, "turn 1: first", " in 1", "turn 2: second", "before in 2", "agent's in 1", "after in 2")
}

func TestAPanicCostsOnlyItsLineAndIsReported(t *testing.T) {
	p := newPlay(t)
	p.Prompt("first")
	p.Say("boom")
	p.Bash("ls", "", 0)

	seen := &recorder{}
	fold := NewFold(p.main(), seen)
	reported := 0
	_, err := fold.ReadOn(panics.WithReporter(t.Context(), func(*panics.Error) { reported++ }))
	if err != nil || reported != 1 || fold.Skipped() != 1 {
		t.Errorf("got %v with %d reported and %d skipped, want one of each", err, reported, fold.Skipped())
	}
	p.Bash("pwd", "", 0)
	p.wantEvents(fold, seen, "turn 1: first", "ls in 1", "pwd in 1")
}

func TestEachLineIsReadOnce(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	agent := p.Agent("Explore", "look", p.Model)
	var read, size int64
	fold := NewFold(p.main())
	fold.Progress = func(bytes int64) { read += bytes }
	for range 3 {
		p.Read("a.go", strings.Repeat("a", piece))
		agent.Bash("ls", "", 0)
		p.main()
		if _, err := fold.ReadOn(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for _, thread := range append(fold.Agents(), fold.Main()) {
		size += thread.File.Size
	}
	if read != size {
		t.Errorf("read %d bytes, want the %d that the files have", read, size)
	}
}

func TestWhatWasRunningAtATime(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	p.Bash("over", "", 0)
	task := p.Background("serve")
	p.Wait(time.Minute)
	during := p.At
	p.Wait(time.Minute)
	p.Notify(task, "completed")
	p.Wait(time.Minute)
	afterwards := p.At
	p.Wait(time.Minute)
	p.Bash("later", "", 0)

	for at, want := range map[time.Time]string{during: "serve", afterwards: ""} {
		got := ""
		for _, call := range RunningBetween(t.Context(), p.main(), at, at) {
			got += call.Input().Command
		}
		if got != want {
			t.Errorf("at %v: got %q, want %q", at, got, want)
		}
	}
}

func TestAnInterruptEndsTheTurnAndItsCalls(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	p.Use("Bash", scribe.Object{"command": "sleep 100"})
	p.Record("user", scribe.Object{"message": scribe.Object{"content": "[Request interrupted by user for tool use]"}})
	if s := p.now(); s.State != state.Idle || s.Turn.EndedAt.IsZero() || len(s.Running) > 0 {
		t.Errorf("got %s with %+v and %+v, want it idle, with the turn over and nothing running", s.State, s.Turn, s.Running)
	}
}

func TestANewPromptLeavesNoEarlierCallRunning(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	p.Use("Bash", scribe.Object{"command": "sleep 100"})
	p.Prompt("after a crash")
	if running := p.now().Running; len(running) > 0 {
		t.Errorf("got %+v, want nothing running", running)
	}
}
