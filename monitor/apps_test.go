package monitor

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	coworkOnWindows = "AppData/Roaming/Claude/local-agent-mode-sessions"
	xcodeFolder     = "Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig"
)

// pastSession writes one turn into a config folder. Every such turn costs the same.
func (p *pit) pastSession(account, cwd string) *scribe.Thread {
	p.pids++
	thread := scribe.New(account, cwd, fmt.Sprint("past", p.pids), p.clock())
	thread.Prompt("carry on")
	thread.Say("done")
	p.must(thread.Flush())
	return thread
}

// coworkTask writes a task's transcript. Its audit log holds another turn, so that reading that would show.
func (p *pit) coworkTask(root, name string) *scribe.Thread {
	task := filepath.Join(p.home, root, "user", "organization", name)
	audit := p.pastSession(p.t.TempDir(), "/sessions/task") // In the task's folder, it could be read before it is moved.
	p.must(os.MkdirAll(task, 0o700))
	p.must(os.Rename(audit.Path(), filepath.Join(task, "audit.jsonl")))
	return p.pastSession(filepath.Join(task, ".claude"), "/sessions/task")
}

func (p *pit) costToday() float64 {
	p.t.Helper()
	p.restart()
	cost := p.status().Today.CostUSD
	if cost == nil || *cost == 0 {
		p.t.Fatalf("got today's cost %v, want some", cost)
	}
	return *cost
}

func TestCoworkAndXcodeAreCountedInEveryPlace(t *testing.T) {
	p := newPit(t)
	p.pastSession(p.account, p.home)
	one := p.costToday()
	turns := 1.0
	wantCounted := func(place string) {
		turns++
		if got := p.costToday() / one; math.Abs(got-turns) > 1e-6 {
			t.Fatalf("with %s, got the cost of %v turns, want %v", place, got, turns)
		}
	}
	for _, data := range []string{
		"Library/Application Support/Claude", ".config/Claude", "AppData/Roaming/Claude",
		"AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude",
	} {
		if data == ".config/Claude" && runtime.GOOS != "linux" {
			continue // Where letter case is ignored, that is Claude Code's own .config/claude.
		}
		p.coworkTask(data+"/local-agent-mode-sessions", "local_1")
		wantCounted(data)
	}
	for _, name := range []string{"0badcafe", "agent/local_ditto_1"} {
		p.coworkTask(coworkOnWindows, name)
		wantCounted(name)
	}
	p.pastSession(filepath.Join(p.home, xcodeFolder), p.home)
	wantCounted("Xcode")
	p.coworkTask("moved/local-agent-mode-sessions", "local_1")
	p.set("general.folders", "~/moved/local-agent-mode-sessions")
	wantCounted("an added folder")
	if snap := p.status(); len(snap.Accounts) != 1 || len(snap.Problems) != 0 {
		t.Errorf("got the accounts %+v and the problems %+v, want one account and no problem", snap.Accounts, snap.Problems)
	}
}

func TestCoworksTasksAreOneFolderThatIsNeverConnected(t *testing.T) {
	p := newPit(t)
	var last *scribe.Thread
	for i := range 300 {
		last = p.coworkTask(coworkOnWindows, fmt.Sprint("local_", i))
	}
	cowork := filepath.Join(p.home, coworkOnWindows)
	xcode := p.pastSession(filepath.Join(p.home, xcodeFolder), p.home).Account
	p.costToday()
	if snap := p.status(); len(snap.Accounts) != 1 || len(snap.AppFolders) != 2 || len(snap.Sessions) != 0 {
		t.Errorf("got %d accounts, %d apps' folders and %d live sessions, want 1, 2 and 0", len(snap.Accounts), len(snap.AppFolders), len(snap.Sessions))
	}
	folders, err := state.HistoryFolders.Call(t.Context(), p, state.None{})
	if err != nil || len(folders) != 2 || folders[0].Dir != cowork || folders[0].Requests != 300 {
		t.Errorf("got the history %+v (%v), want Cowork's 300 requests in one folder, and Xcode's", folders, err)
	}

	p.connect()
	for _, dir := range []string{cowork, last.Account, xcode} {
		_, err := state.Connect.Call(t.Context(), p, state.ConnectOrder{Level: state.ConnectMod, Dirs: []string{dir}})
		if err == nil || hasMod(dir) {
			t.Errorf("connecting %s gives %v and the mod: %t, want a refusal and no mod", dir, err, hasMod(dir))
		}
	}

	detail, err := state.Detail.Call(t.Context(), p, state.SessionRef{Name: last.Session})
	if err != nil || !strings.Contains(detail.Resume, last.Account) {
		t.Errorf("got the command %q (%v), want one with the task's own config folder", detail.Resume, err)
	}
}

func TestXcodesFolderIsAnAccountOnceTheUserListsIt(t *testing.T) {
	p := newPit(t)
	p.pastSession(filepath.Join(p.home, xcodeFolder), p.home)
	p.set("general.folders", "~/"+xcodeFolder)
	if snap := p.status(); len(snap.Accounts) != 2 || len(snap.AppFolders) != 0 {
		t.Errorf("got the accounts %+v and the apps' folders %+v, want two and none", snap.Accounts, snap.AppFolders)
	}
}
