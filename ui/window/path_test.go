package window

import (
	"context"
	"errors"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

func TestAFolderThatIsNotClaudeCodesIsNotAdded(t *testing.T) {
	r := newRig(t)
	reply(r, state.Set, state.None{})
	answer(r, state.CheckFolder, func(_ context.Context, dir string) (state.None, error) {
		return state.None{}, errors.New(dir + " holds none of Claude Code's settings or transcripts")
	})
	r.showPage("", func() kit.Node { return r.w.addFolderButton() })
	r.press("Add folder…")
	r.press("Add")
	r.sees("Type a path.")
	r.chooses("/home/me/code")
	r.press("Browse…")
	r.sees("/home/me/code holds none of Claude Code's settings or transcripts.")
	r.shoot("add-folder-refused")
	askedOnly(r, state.Set)
}
