package ledger

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/project"
)

func TestAPublicNameNamesNoUser(t *testing.T) {
	for dir, want := range map[string]string{"box:/home/dev": "~", `box:C:\Users\dev`: "~", "box:/home/dev/shop": "shop", "": unknown} {
		if got := publicName(project.NewFinder(t.TempDir()).Of(dir)); got != want {
			t.Errorf("%q: got %q, want %q", dir, got, want)
		}
	}
}
