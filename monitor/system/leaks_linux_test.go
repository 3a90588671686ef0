package system

import (
	"fmt"
	"slices"
	"syscall"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestALeakNeedsProofThatItsSessionEnded(t *testing.T) {
	b := newBench(t)
	live, unwatched := b.run("exec node live"), b.run("exec node unwatched")
	b.Live = []Session{{ID: "now", Name: "shop", PID: live}, {ID: "in a container"}}
	b.Watched = func(id string) bool { return id != "of another folder" }
	b.orphan("sibling", of("before clear"), by(live))

	for i, c := range []struct {
		name      string
		variables []string
		leaked    bool
		session   string
	}{
		{"no session started it", nil, false, ""},
		{"its session lives", []string{of("now"), by(live)}, false, "now"},
		{"its session was resumed in another process", []string{of("now"), byDead}, false, "now"},
		{"its session was cleared", []string{of("old"), by(live)}, false, "now"},
		{"its session lives in a folder that is not watched", []string{of("other"), by(unwatched)}, false, "other"},
		{"its session has no process here", []string{of("in a container"), byDead}, false, "in a container"},
		{"its Claude Code has ended", []string{of("gone"), byDead}, true, "gone"},
		{"an MCP server of a watched session that has ended", []string{of("gone")}, true, "gone"},
		{"an MCP server of a folder that is not watched", []string{of("of another folder")}, false, "of another folder"},
		{"an MCP server's child from before a clear", []string{of("before clear")}, false, "now"},
	} {
		id, port := b.orphan(fmt.Sprint("server", i), c.variables...)
		rows := b.ports(port)
		inLeaks := slices.ContainsFunc(b.leaks(), func(leak state.Leak) bool { return leak.Processes[0] == id })
		if len(rows) != 1 || rows[0].Leaked != c.leaked || inLeaks != c.leaked || rows[0].Session != c.session || rows[0].Cwd != b.dir {
			t.Errorf("%s: among the leaks %t, and listed as %+v; want leaked %t, of %q", c.name, inLeaks, rows, c.leaked, c.session)
		}
	}
}

// Each branch of the proof has to hold alone: the other is made to say the opposite.
func TestEitherProofThatASessionEndedIsEnough(t *testing.T) {
	b := newBench(t)
	claude := b.run("exec node claude-note")
	byPID, _ := b.orphan("of-bash", of("one"), by(claude))
	byFolder, _ := b.orphan("of-mcp", of("two"))
	check := func(when string, wantByPID, wantByFolder bool) {
		t.Helper()
		if got, gotByFolder := b.row(byPID).Leaked, b.row(byFolder).Leaked; got != wantByPID || gotByFolder != wantByFolder {
			t.Errorf("%s: leaked by its pid %t and by its folder %t, want %t and %t", when, got, gotByFolder, wantByPID, wantByFolder)
		}
	}
	check("with no proof", false, false)
	b.Watched = func(string) bool { return true }
	check("in a watched folder, while Claude Code runs", false, true)
	b.Watched = nil
	b.must(syscall.Kill(claude, syscall.SIGKILL))
	b.until("Claude Code to end", func() bool { return StartToken(claude) == "" })
	check("in no watched folder, once Claude Code has ended", true, false)
}

func TestAYoungerHolderOfClaudesPIDDoesNotHideALeak(t *testing.T) {
	b := newBench(t)
	id, _ := b.orphan("server", of("gone"), by(b.run("exec node later")))
	scan := b.scan()
	server := scan.find(id)
	scan.byPID[server.marked().claude].Start = id.Start + 1
	if !scan.leftoverOf(server).leaked() {
		t.Error("the server is not leaked, want it leaked")
	}
}

func TestWhatRunsUnderAHostOrASessionIsNeverLeaked(t *testing.T) {
	b := newBench(t)
	b.Watched = func(string) bool { return true }
	b.run(`xterm -c 'sh -c "node in-terminal; :"; :'; :`, of("gone"), byDead)
	b.run(`firefox -c '` + of("gone") + ` ` + byDead + ` node in-browser; :'; :`) // A browser overwrites its own variables.
	b.run(`claude -c '` + of("unlisted") + ` node in-claude; :'; :`)
	tmux := b.run(`exec tmux -c 'node in-tmux; :'`, of("gone"), byDead)
	b.Live = []Session{{ID: "now", PID: b.run(of("cleared") + " node in-session; :")}}
	for _, note := range []string{"in-terminal", "in-browser", "in-claude", "in-tmux", "in-session"} {
		b.started(note)
	}
	inTmux := fmt.Sprintf("TMUX=/a,b/default,%d,0", tmux)
	b.orphan("detached", of("gone"), byDead, inTmux)
	if leaks := b.leaks(); len(leaks) > 0 {
		t.Errorf("leaks: %+v, want none", leaks)
	}
	// A session that ran in that tmux, rather than opened it, leaks like any other.
	if id, _ := b.orphan("left", of("later"), byDead, inTmux); !b.row(id).Leaked {
		t.Error("a server that a session in tmux left is not leaked, want it leaked")
	}
}

// Orphaned MCP servers hold gigabytes, and many listen on no port.
func TestLeaksAreWholeTreesWithOrWithoutAPortUntilKept(t *testing.T) {
	b := newBench(t)
	b.run(`exec npm -c 'env -u `+claude.SessionVariable+` node server 127.0.0.1:0 & firefox -c "node tab; :"; :'`, of("gone"), byDead)
	server, port := b.started("server")
	b.started("tab")
	b.run("exec node mcp", of("gone"), byDead)
	mcp, _ := b.started("mcp")

	leaks := b.leaks()
	if len(leaks) != 2 || len(leaks[0].Processes) != 2 || leaks[0].Processes[0] != server || leaks[0].Name != "node" ||
		!slices.Equal(leaks[0].Ports, []int{port}) || leaks[0].Cwd != b.dir || leaks[1].Processes[0] != mcp || leaks[1].Ports != nil || leaks[1].Bytes == 0 {
		t.Fatalf("leaks: %+v, want the server's tree with its port, and then the MCP server with none", leaks)
	}
	b.Kept = leaks[0].Processes[1:]
	if leaks := b.leaks(); len(leaks) != 1 || b.row(server).Leaked {
		t.Errorf("after Keep: %+v, want only the MCP server", leaks)
	}
	if kept := b.scan().KeptLeftovers(); len(kept) != 1 || !slices.Equal(kept[0].Processes, leaks[0].Processes) {
		t.Errorf("kept: got %+v, want the server's whole tree", kept)
	}
}

func TestASessionsRAMIncludesItsChildrenAndItsOrphans(t *testing.T) {
	b := newBench(t)
	claude := b.run("node child; :")
	b.Live = []Session{{ID: "now", Name: "shop", PID: claude}}
	child, _ := b.started("child")
	orphan, _ := b.orphan("orphan", of("now"), by(claude))
	b.orphan("stranger")

	scan := b.scan()
	want := scan.byPID[claude].bytes + scan.find(child).bytes + scan.find(orphan).bytes
	if trees := scan.Sessions(); len(trees) != 1 || trees[0].Children != 2 || trees[0].TotalBytes != want || !trees[0].Claude {
		t.Errorf("want %d bytes, got %+v", want, trees)
	}
	if biggest := scan.Biggest(3); len(biggest) != 3 || biggest[0].Bytes < biggest[2].Bytes || biggest[2].Bytes < 1<<20 {
		t.Errorf("biggest: %+v, want three processes of over 1 MB, the largest first", biggest)
	}
}
