//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

func TestAReadOnlyFolderAndAFullDiskAreNamedAndCostNothing(t *testing.T) {
	for advice, mount := range map[string]string{
		"make it and its folder writable": `mount --bind -o ro "$0" "$0"`,
		"free some disk space":            `cp -a "$0" "$0.was" && mount -t tmpfs -o size=1m none "$0" && cp -a "$0.was/." "$0" && { cat /dev/zero >"$0/filler" || true; }`,
	} {
		t.Run(advice, func(t *testing.T) {
			w := newWorld(t)
			s := scribe.New(w.path("~/.claude"), w.dir, "one", time.Now().AddDate(0, 0, -3))
			s.Say("First.")
			must(t, s.Flush())
			w.pitwall("usage")
			must(t, os.Remove(s.Path())) // Now only the ledger knows of it.
			s.Say("Second.")
			must(t, s.Flush())

			stdout, stderr, err := w.try("unshare", "--map-root-user", "--mount", "sh", "-c", mount+" && pitwall usage", w.paths.Data)
			if err == nil || stdout != "" || !strings.Contains(stderr, advice) {
				t.Errorf("got %v, %q and %q, want only an error with %q", err, stdout, stderr, advice)
			}
			if requests := w.json("usage").Get("total.requests").Int(); requests != 2 {
				t.Errorf("%d requests afterwards, want 2", requests)
			}
		})
	}
}

// remember has the ledger count a session of that many responses, and deletes its transcript unless it is to stay.
func (w *world) remember(name string, daysAgo, responses int, stays bool) {
	w.t.Helper()
	s := scribe.New(w.path("~/.claude"), w.dir, name, time.Now().AddDate(0, 0, -daysAgo))
	s.Growth = 1
	for range responses {
		s.Say("Done.")
	}
	must(w.t, s.Flush())
	w.pitwall("usage")
	if !stays {
		must(w.t, os.Remove(s.Path()))
	}
}

func (w *world) expectRequests(when string, report gjson.Result, want int64) {
	w.t.Helper()
	if got := report.Get("total.requests").Int(); got != want || report.Get("lost").Type != gjson.Null {
		w.t.Errorf("%s: got %d requests and loss %s, want %d and none", when, got, report.Get("lost").Raw, want)
	}
}

func TestARestoreThatRunsOutOfRoomAnywhereLosesNothing(t *testing.T) {
	w := newWorld(t)
	w.remember("old", 60, 2000, false)
	must(t, os.Truncate(w.paths.Ledger(), 100_000))
	// Each try has a little more room than the last, and starts from what the last one left.
	const script = `cp -a "$0" "$0.was" && mount -t tmpfs -o size=8m none "$0" && cp -a "$0.was/." "$0" &&
		{ cat /dev/zero >"$0/filler" 2>/dev/null; until pitwall usage --json; do truncate -s -64K "$0/filler" || exit; done; }`
	stdout, stderr, err := w.try("unshare", "--map-root-user", "--mount", "sh", "-c", script, w.paths.Data)
	must(t, err)
	if refusals := strings.Count(stderr, "\n"); refusals < 5 || strings.Count(stderr, "free some disk space") != refusals {
		t.Errorf("got %q, want several lines that each advise freeing space", stderr)
	}
	w.expectRequests("with room at last", gjson.Parse(stdout), 2000)
}

func TestHistoryIsFoundThroughABindMount(t *testing.T) {
	w := newWorld(t)
	w.remember("old", 60, 100, false)
	w.remember("recent", 1, 11, true)
	must(t, os.Mkdir(w.path("~/mounted"), 0o700))
	for _, hide := range []string{"true", `mount -t tmpfs none "$0"`} {
		script := `mount --bind "$0" "$1" && ` + hide + ` && CLAUDE_CONFIG_DIR="$1" pitwall usage --json`
		w.expectRequests(script, gjson.Parse(w.run("unshare", "--map-root-user", "--mount", "sh", "-c", script, w.path("~/.claude"), w.path("~/mounted"))), 111)
	}
	w.expectRequests("at its usual path", w.json("usage"), 111)
}

func TestATrayAndCommandsShareALedgerThatIsDamagedUnderThem(t *testing.T) {
	w := newWorld(t)
	tray := w.tray()
	alone := func() gjson.Result { // With this variable a command does not go through the tray.
		return gjson.Parse(w.run("env", "CLAUDE_CONFIG_DIR="+w.path("~/.claude"), "pitwall", "usage", "--json"))
	}
	var want int64
	for round, damage := range []string{
		`: >"$0"`, `rm "$0"`, `dd if=/dev/zero of="$0" bs=100 count=1 conv=notrunc`, `truncate -s 50000 "$0"`,
		`rm "$0-wal"`, `: >"$0-wal"`, `rm "$0" "$0-wal" "$0-shm"`, `: >"$0.backup"`, `rm "$0"`,
	} {
		w.remember(fmt.Sprint("session", round), 2, 50, false)
		want += 50
		w.run("sh", "-c", damage, w.paths.Ledger())
		w.expectRequests(damage+", by a command", alone(), want)
		w.expectRequests(damage+", by the tray", w.json("usage"), want)
	}
	must(t, tray.Kill())
	must(t, os.Remove(w.paths.Ledger()))
	w.expectRequests("after the tray was killed", alone(), want)
}
