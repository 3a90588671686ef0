package window

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestEveryDeclaredTabHasAPage(t *testing.T) {
	for _, id := range state.Tabs {
		if tabConstructors[id] == nil {
			t.Errorf("tab %q: got no page, want a file in ui/window that calls registerTab for it", id)
		}
	}
}
