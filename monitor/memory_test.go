package monitor

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Claude Code cuts the newest entries first, and tells only the model.
func TestAMemoryIndexWarnsOnceWhenNearlyFullAndOnceWhenCut(t *testing.T) {
	p := newPit(t)
	first, second := p.racer("shop"), p.racer("shop")
	first.is("idle")
	second.is("idle")
	grow := func(lines int, titles ...string) {
		t.Helper()
		p.must(config.WriteFile(filepath.Join(claude.ProjectDir(p.account, first.Cwd), "memory", "MEMORY.md"), []byte(strings.Repeat("- note\n", lines))))
		p.pass(time.Minute)
		snap := p.reach("the index to be measured", func(snap *state.Snapshot) bool { return len(snap.Memory) == 1 && snap.Memory[0].Lines == lines })
		if len(snap.Memory[0].Sessions) != 2 {
			t.Errorf("it is loaded by %v", snap.Memory[0].Sessions)
		}
		p.heard(titles...)
	}
	grow(179)
	grow(180, "Memory index 90% full in shop")
	grow(195)
	grow(201, "Memory index cut in shop")
	if grow(50); p.shown() > 0 {
		t.Error("the alert stays though the index has been shortened")
	}
	p.restart()
	grow(210)
}

// reach lets time pass until the Snapshot is as wanted.
func (p *pit) reach(what string, wanted func(*state.Snapshot) bool) *state.Snapshot {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if snap := p.pass(time.Second); wanted(snap) {
			return snap
		}
	}
	p.t.Fatalf("gave up waiting for %s", what)
	return nil
}
