package window

import (
	"context"
	"errors"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestUnknownFiguresAreNotShownAsZero(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	snap.Sessions, snap.Today, snap.Limits = []state.Session{{ID: "new", Project: "new", State: state.Idle}}, state.Today{}, nil
	r.show(snap)
	r.press("new")
	r.sees("no reply yet", "No cache yet", "Plan limits arrive with Claude's next reply")
	r.lacks("$0", "0%", "0:00")
}

func TestOverviewGivesAStaleReadingsAgeAndAnAPIKeysBudget(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	snap.Limits[1].Stale, snap.Limits[1].ReadAt = true, minutesAgo(120)
	r.show(snap)
	r.sees("read 2h ago")
	snap.Limits, snap.Accounts[0].Connection.APIKey, snap.Today.BudgetUSD = nil, true, 20
	r.show(snap)
	r.sees("No plan limits with an API key", "Today, of $20.00 $14.20")
}

func TestOverviewShowsProblemsAndIndexing(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	snap.Problems, snap.Indexing = []state.Problem{{Text: "no tray host", Remedy: "Install one."}}, state.Progress{Done: 1 << 28, Total: 1 << 30}
	r.show(snap)
	r.sees("No tray host Install one.", "25% of 1 GB", "Needs you")
}

func TestFirstRunOffersBothLevelsAndThenNamesSessionsToReload(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	reply(r, state.Connect, "Connected.")
	snap.Limits, snap.Accounts[0].Connection = nil, state.Connection{}
	r.show(snap)
	r.sees("60 MB for the 2 sessions now open", "Changes one key in settings.json", "Start at login")
	r.shoot("welcome")
	r.press("Connect light")
	r.press("Connect")
	askedOnly(r, state.Connect, state.ConnectOrder{Level: state.ConnectLight}, state.ConnectOrder{Level: state.ConnectMod})

	snap.Accounts[0].Connection.Level, snap.Sessions[1].Link.NeedsReload = state.ConnectMod, true
	r.show(snap)
	r.sees("Run /reload-plugins in 1 session to finish connecting api · rate limits", "next reply")
	r.lacks("Connect light")
}

func TestNotNowIsRemembered(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	reply(r, state.Set, state.None{})
	snap.Limits, snap.Accounts[0].Connection = nil, state.Connection{}
	r.show(snap)
	r.press("Not now")
	r.lacks("Connect light")
	r.sees("Plan limits unknown", "Connect…")
	askedOnly(r, state.Set, state.Change{Key: "general.welcome", Value: "false"})
}

func TestWithNoFolderOverviewListsThoseSearchedAndAddsOne(t *testing.T) {
	r := furnished(t, state.TabOverview)
	answer(r, state.Set, func(_ context.Context, c state.Change) (state.None, error) {
		if c.Value == "/old\n/wörk 1" {
			return state.None{}, errors.New("no such folder")
		}
		return state.None{}, nil
	})
	r.show(&state.Snapshot{Searched: []string{"/a/.claude", "/a/.config/claude"}})
	r.sees("/a/.claude /a/.config/claude")
	r.shoot("nowhere")
	reply(r, state.CheckFolder, state.None{})
	r.press("Add folder…")
	test.Type(r.w.native.Canvas().Focused(), "/wörk 1")
	r.key(fyne.KeyReturn)
	r.sees("No such folder")
	r.shoot("add-folder")
	test.Type(r.w.native.Canvas().Focused(), "2")
	r.press("Add")
	r.lacks("Add a config folder")
	askedOnly(r, state.Set, state.Change{Key: "general.folders", Value: "/old\n/wörk 1"}, state.Change{Key: "general.folders", Value: "/old\n/wörk 12"})
}
