package system

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/pitwall-tray/pitwall/monitor/client/codex"
)

func TestAProcessOfTwoClientsIsALeakOnlyWhenBothSessionsHaveEnded(t *testing.T) {
	b := newBench(t)
	b.Clients = append(b.Clients, new(codex.Client))
	live := b.run("exec node live")
	b.Live = []Session{{ID: "claude", PID: live}, {ID: "codex"}}
	b.Watched = func(id string) bool { return id != "unknown" }
	ofCodex := func(id string) string { return codex.SessionVariable + "=" + id }
	for i, c := range []struct {
		variables []string
		leaked    bool
		session   string
	}{
		{[]string{ofCodex("codex")}, false, "codex"},
		{[]string{ofCodex("gone")}, true, "gone"},
		{[]string{ofCodex("unknown")}, false, "unknown"},
		{[]string{ofCodex("codex"), of("ended"), byDead}, false, "codex"},
		{[]string{ofCodex("unknown"), of("ended"), byDead}, false, "unknown"},
		{[]string{ofCodex("gone"), of("claude"), by(live)}, false, "claude"},
		{[]string{ofCodex("gone"), of("ended"), byDead}, true, "gone"},
	} {
		_, port := b.orphan(fmt.Sprint("server", i), c.variables...)
		if rows := b.ports(port); len(rows) != 1 || rows[0].Leaked != c.leaked || rows[0].Session != c.session {
			t.Errorf("%q: got %+v, want leaked %t, of %q", c.variables, rows, c.leaked, c.session)
		}
	}
}

func TestALockIsSeenWithoutBeingTaken(t *testing.T) {
	path := filepath.Join(t.TempDir(), "thread.lock")
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	if got := Locks(path)[0]; !got.Held || got.PID != os.Getpid() || len(got.Args) == 0 {
		t.Errorf("got %+v, want it held by this process", got)
	}
	list, err := os.ReadFile("/proc/locks")
	onBtrfs := strings.ReplaceAll(string(list), fmt.Sprint(" ", os.Getpid(), " "), fmt.Sprint(" ", os.Getpid(), " 9"))
	if got := lockOf(path, onBtrfs); err != nil || !got.Held {
		t.Errorf("under another device got %+v, %v; want it held", got, err)
	}
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}
	if got := lockOf(path, onBtrfs); !got.Free {
		t.Errorf("with a lock on that inode of another disk got %+v, want it free", got)
	}
}
