package monitor

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/wine/winetest"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// copyFolder is `cp -a`.
func (p *pit) copyFolder(from, to string) {
	p.t.Helper()
	time.Sleep(20 * time.Millisecond) // File times are coarse, and the copy must be the younger.
	p.must(os.CopyFS(to, os.DirFS(from)))
	p.must(fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return os.Chtimes(filepath.Join(to, name), info.ModTime(), info.ModTime())
	}))
}

// racerIn starts a session in another config folder.
func (p *pit) racerIn(account, project string) *racer {
	usual := p.account
	defer func() { p.account = usual }()
	p.account = account
	p.must(os.MkdirAll(claude.RegistryDir(account), 0o700))
	return p.racer(project)
}

func hasMod(account string) bool {
	_, err := os.Stat(filepath.Join(account, "skills", "pitwall"))
	return err == nil
}

func (p *pit) wantSessionsIn(when string, want ...string) {
	p.t.Helper()
	p.set("general.theme", "dark") // A change of the settings also looks for folders.
	var got []string
	for _, s := range p.pass(time.Second).Sessions {
		got = append(got, filepath.Base(s.Account))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		p.t.Errorf("%s the sessions are in %q, want %q", when, got, want)
	}
}

func TestACopyOfAConfigFolderIsHistoryOnly(t *testing.T) {
	winetest.Skip(t, "a folder has no time of birth, by which a copy is told from its original")
	p := newPit(t)
	work, backup := filepath.Join(p.home, ".claude-work"), filepath.Join(p.home, ".claude-backup")
	r := p.racerIn(work, "shop")
	r.turn()
	p.copyFolder(work, backup)
	p.restart()
	p.wantSessionsIn("just after the copy", ".claude-work")
	r.turn()
	p.wantSessionsIn("after another turn", ".claude-work")
	if got, want := p.status().Copies, []state.FolderCopy{{Dir: backup, Of: work}}; !slices.Equal(got, want) {
		t.Errorf("the copies are %+v, want %+v", got, want)
	}
	if said := p.connect(); !hasMod(work) || hasMod(backup) || !strings.Contains(said, "left alone") {
		t.Errorf("the mod is in the original: %t, and in the copy: %t; want only the first. connect said:\n%s", hasMod(work), hasMod(backup), said)
	}

	r.leave()
	p.status()
	past, err := state.Recent.Call(t.Context(), p, 10)
	if err != nil || len(past) != 1 {
		t.Errorf("the past sessions are %+v (%v), want one", past, err)
	}
}

func TestACopyInWhichClaudeCodeRunsIsAnAccount(t *testing.T) {
	p := newPit(t)
	work, second := filepath.Join(p.home, ".claude-work"), filepath.Join(p.home, ".claude-second")
	p.racerIn(work, "shop").turn()
	p.copyFolder(work, second)
	own := p.racerIn(second, "blog")
	own.turn()
	p.wantSessionsIn("with a session in each", ".claude-second", ".claude-work")

	own.leave()
	p.restart()
	p.wantSessionsIn("after the copy's own has ended", ".claude-work")
	if p.connect(); !hasMod(work) || !hasMod(second) {
		t.Errorf("the mod is in the original: %t, and in the copy: %t; want both", hasMod(work), hasMod(second))
	}
}

func TestEachFolderConnectsAndDisconnectsByItself(t *testing.T) {
	p := newPit(t)
	work := filepath.Join(p.home, ".claude-work")
	p.racerIn(work, "shop").turn()
	_, err := state.Connect.Call(t.Context(), p, state.ConnectOrder{Level: state.ConnectMod, Dirs: []string{work}})
	if err != nil || !hasMod(work) || hasMod(p.account) {
		t.Errorf("connecting one gives %v, the mod in it: %t, and in the other: %t", err, hasMod(work), hasMod(p.account))
	}
	p.connect()
	_, err = state.Disconnect.Call(t.Context(), p, []string{work})
	if err != nil || hasMod(work) || !hasMod(p.account) {
		t.Errorf("disconnecting one gives %v, the mod in it: %t, and in the other: %t", err, hasMod(work), hasMod(p.account))
	}
	_, err = state.Connect.Call(t.Context(), p, state.ConnectOrder{Level: state.ConnectMod, Dirs: []string{p.home}})
	if err == nil || hasMod(p.home) {
		t.Errorf("connecting a folder that is not Claude Code's gives %v, want an error", err)
	}
}

func TestAnAddedFolderThatIsNotThereIsReported(t *testing.T) {
	p := newPit(t)
	p.set("general.folders", "~/.cluade-work")
	problems := p.status().Problems
	if len(problems) != 1 || !strings.Contains(problems[0].Text, ".cluade-work is not a folder") {
		t.Errorf("the problems are %+v, want one that names the folder", problems)
	}
}

func TestASessionOnAnotherMachineIsShownWithoutItsPid(t *testing.T) {
	p := newPit(t)
	namespace, _ := os.Readlink("/proc/self/ns/pid") // Two Linux machines have the same, and other systems none.
	for _, pid := range []int{os.Getpid(), 1 << 30} {
		r := p.racer("shop")
		r.turn()
		entry := fmt.Sprintf(`{"pid":%d,"procStart":%q,"sessionId":%q,"cwd":%q,"status":"idle","statusUpdatedAt":%d,"pidDomain":"linux:far:%s"}`,
			pid, system.StartToken(pid), r.Session, r.Cwd, p.clock().UnixMilli(), namespace)
		p.must(os.WriteFile(r.entry, []byte(entry), 0o600))
		if got := p.status().Session(r.Session); got == nil || got.Elsewhere != "another machine" || got.PID != nil {
			t.Errorf("with pid %d, got %+v, want a session on another machine, with no pid", pid, got)
		}
	}
}

func TestGatewaysNamesCountInTodaysCost(t *testing.T) {
	p := newPit(t)
	for i, model := range []string{"claude-opus-5-thinking", "anthropic/claude-4.6-sonnet-20260217", "anthropic/claude-sonnet-4.6"} {
		thread := scribe.New(p.account, p.home, model, p.clock())
		usage := scribe.Object{"input_tokens": 100_000, "output_tokens": 0}
		message := scribe.Object{"id": fmt.Sprint("msg_", i), "role": "assistant", "model": model, "stop_reason": "end_turn", "usage": usage}
		thread.Record("assistant", scribe.Object{"message": message})
		p.must(thread.Flush())
	}
	if got := p.costToday(); math.Abs(got-1.10) > 1e-9 {
		t.Errorf("got $%v, want $1.10", got)
	}
}
