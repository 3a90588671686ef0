package window

import (
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func TestTheCompactWindowOffersAllThatTheMenuDoes(t *testing.T) {
	r, snap := boardRig(t), morning()
	leak := systemSnapshot().System.Leaks[0]
	snap.System = systemSnapshot().System
	snap.System.Leaks = []state.Leak{leak, leak, leak}
	snap.Repos = ciSnapshot().Repos
	snap.Problems = []state.Problem{words.NoTrayHost}
	reply(r, state.Pause, noon)
	reply(r, state.Keep, state.None{})
	r.show(snap)
	r.sees("no system tray")
	r.w.setCompact(true)
	r.w.native.Resize(fyne.NewSize(360, 1000))
	r.w.Redraw()
	r.lacks("no system tray")
	r.sees(words.Today(snap.Today), "Quit")
	r.press("docs")
	r.sees("Handoff…", "Compact", "Details", "Terminal", "Mute")
	r.shoot("compact-footer")

	r.press("Alerts")
	r.press("Pause until tomorrow")
	askedOnly(r, state.Pause, state.PauseTomorrow)
	r.press("3")
	r.sees("Kill…")
	r.press("Keep it running")
	askedOnly(r, state.Keep, leak.Processes)
	if !r.w.compact {
		t.Error("got the full window, want the compact one still")
	}
	r.press("1")
	r.sees(words.RepoName(snap.PullRequests()[0]))
}
