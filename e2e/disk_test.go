//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/transcript/scribe"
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
				t.Errorf("got %v, %q and %q", err, stdout, stderr)
			}
			if requests := w.json("usage").Get("total.requests").Int(); requests != 2 {
				t.Errorf("%d requests afterwards, want 2", requests)
			}
		})
	}
}
