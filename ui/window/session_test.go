package window

import (
	"context"
	"errors"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var shopRef = state.SessionRef{Name: "shop"}

func TestTheSessionThatNeedsYouIsPickedAndStaysPicked(t *testing.T) {
	r, snap := newRig(t), sampleSnapshot()
	r.show(snap)
	r.open(state.View{Tab: state.TabSession})
	r.sees("/srv/api")
	snap.Sessions[0].State, snap.Sessions[1].State = state.Waiting, state.Busy
	r.show(snap)
	r.sees("/srv/api")
	snap.Sessions = snap.Sessions[:1]
	r.show(snap)
	r.open(state.View{Tab: state.TabSession})
	r.sees("/srv/shop")
}

func TestSessionShowsAllOfALiveOne(t *testing.T) {
	r := furnished(t, state.TabSession)
	r.sees("/srv/shop · Claude Code 2.1.328", "high effort", "Cost $1.01", "own figure is $1.04", "Cache read 2.4M", "Bash npm test 12s", "npm run dev 30m",
		"Compacts at 167k", "Messages 88k", "would add 23k", "Hit ratio 95%", "98k after a pause", "$0.59", "Read 31", "figma Never used", "postgres Failed connection refused")
	r.shoot("session")
}

func TestThePickerReachesAnEndedSessionByKeyboard(t *testing.T) {
	r := furnished(t, state.TabSession)
	r.tabTo("shop · cart tax fix")
	r.key(fyne.KeyReturn)
	r.shoot("picker")
	for range 3 {
		r.key(fyne.KeyDown)
	}
	r.key(fyne.KeyReturn)
	r.sees("blog · dark mode", "claude --resume old", "Subagents")
	r.lacks("Compact ", "Mute")
	r.shoot("ended")
	r.press("Copy")
	if got := fyne.CurrentApp().Clipboard().Content(); got != "claude --resume old" {
		t.Errorf("clipboard: got %q, want %q", got, "claude --resume old")
	}
}

func TestCompactRunsOnlyOnASecondPressInTime(t *testing.T) {
	r, snap := furnished(t, state.TabSession), sampleSnapshot()
	reply(r, state.Compact, "Compacted.")
	snap.Sessions[0].Cache.Phase = state.CacheCold
	r.show(snap)
	const label = "Compact (cold ≈ $0.87)"
	r.press(label)
	r.time = r.time.Add(6 * time.Second) // With no redraw, so the button still looks armed.
	r.press("Confirm (cold ≈ $0.87)")
	askedOnly(r, state.Compact)

	r.press(label)
	r.pass(5 * time.Second)
	r.press("Confirm (cold ≈ $0.87)")
	askedOnly(r, state.Compact, shopRef)
	r.sees("Compacted.")
	r.lacks("Confirm")
}

func TestHoldingEnterDownIsOnePress(t *testing.T) {
	r := furnished(t, state.TabSession)
	r.tabTo("Compact")
	r.key(fyne.KeyReturn)
	r.w.native.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	r.settle()
	r.sees("Confirm")
	askedOnly(r, state.Compact)
}

func TestASessionThatIsNotConnectedSaysHow(t *testing.T) {
	r, snap := furnished(t, state.TabSession), sampleSnapshot()
	r.open(state.View{Session: "api"})
	r.press("Compact")
	r.sees("run /reload-plugins in it")
	r.key(fyne.KeyEscape)
	snap.Accounts[0].Connection.Level = state.ConnectLight
	r.show(snap)
	r.press("max")
	r.sees("needs Pitwall's mod", "30 MB")
	askedOnly(r, state.Compact)
	askedOnly(r, state.SetEffort)
}

func TestEffortByLadderAndArrowsAndTheAgentsGuard(t *testing.T) {
	r := furnished(t, state.TabSession)
	reply(r, state.SetEffort, "")
	reply(r, state.AllowAgents, "")
	r.press("auto")
	r.tabTo("max")
	r.key(fyne.KeyTab)
	r.key(fyne.KeyReturn)
	askedOnly(r, state.SetEffort, state.Choice{Session: shopRef, Value: "auto"}, state.Choice{Session: shopRef, Value: "xhigh"})
	r.press("Allow agents")
	askedOnly(r, state.AllowAgents, shopRef)
}

func TestSwitchingAWarmContextsModelAsksFirst(t *testing.T) {
	r := furnished(t, state.TabSession)
	reply(r, state.SetModel, "")
	reply(r, state.Models, []state.Model{
		{ID: "claude-sonnet-5-5", Input: 3, Output: 15, CacheRead: 0.3, Window: 200_000},
		{ID: "claude-opus-5", Input: 5, Output: 25, CacheRead: 0.5, Window: 1_000_000, SwitchUSD: new(1.09)},
	})
	r.press("Model…")
	r.sees("$3 in · $15 out · $0.30 cached · 200k window In use", "rewrite ≈ $1.09")
	r.shoot("models")
	r.press("Use")
	askedOnly(r, state.SetModel)
	r.press("Switch")
	askedOnly(r, state.SetModel, state.Choice{Session: shopRef, Value: "claude-opus-5"})
	r.sees("Activity")
}

func TestExplainShowsTheLastRecapForFreeAndKeepsItOnAFailure(t *testing.T) {
	r := furnished(t, state.TabOverview)
	recap := state.Recap{Turn: 6, Sections: []state.RecapSection{{Heading: "What you asked", Text: "Fix the tax."}}, Files: []string{"cart/tax_rate.ts"}, FollowUps: []string{"more simply"}}
	reply(r, state.LastRecap, recap)
	answer(r, state.Explain, func(_ context.Context, order state.ExplainOrder) (state.Recap, error) {
		if order.FollowUp != "" {
			return state.Recap{}, errors.New("the session did not answer")
		}
		return state.Recap{Turn: 7, Whole: true, Sections: recap.Sections, FollowUps: recap.FollowUps}, nil
	})
	r.open(state.View{Session: "shop", Dialog: "explain"})
	r.sees("Fix the tax.", "cart/tax_rate.ts", "≈ $0.04")
	r.shoot("explain")
	askedOnly(r, state.Explain)
	r.press("Whole session")
	r.press("Write recap")
	r.press("More simply")
	r.sees("The session did not answer", "up to turn 7")
	askedOnly(r, state.Explain, state.ExplainOrder{Session: shopRef, Whole: true}, state.ExplainOrder{Session: shopRef, Whole: true, FollowUp: "more simply"})
}
