package window

import (
	"context"
	"fmt"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const reviewSample = "../../testdata/claude-home/projects/-home-dev-shop/11111111-1111-4111-8111-111111111111.jsonl"

// reviewRig shows the Session tab of an idle session.
func reviewRig(t *testing.T, session state.Session, turns []state.TurnReview) *rig {
	r := newRig(t)
	session.ID, session.Project, session.State = "one", "shop", state.Idle
	reply(r, state.Detail, state.SessionDetail{Session: session})
	reply(r, state.ReviewTurns, state.Review{Turns: turns})
	r.show(&state.Snapshot{Accounts: []state.Account{{Dir: "/a"}}, Sessions: []state.Session{session}})
	r.open(state.View{Tab: state.TabSession})
	return r
}

func TestTheSamplesFixtureFlagAndItsDiffAreAClickApart(t *testing.T) {
	reader := review.New("")
	if _, err := session.NewFold(client.File{Client: new(claude.Client), Path: reviewSample}, reader).ReadOn(t.Context()); err != nil {
		t.Fatal(err)
	}
	r := reviewRig(t, state.Session{}, reader.Turns(review.Over()))
	answer(r, state.TurnCalls, func(ctx context.Context, ref state.TurnRef) ([]state.TurnCall, error) {
		return reader.Calls(ctx, ref.Number)
	})
	r.sees("Tests: 1 failed, 1 passed → 2 passed", "2 files +4 −1: tests/conftest.py and NOTES.md", "Tests turned green after a change to tests/conftest.py")
	r.lacks("return 0.25")

	r.press("Make the cart tests pass")
	r.sees("-    return 0.25", "+    return 0.2", "new +3", "6 calls")
	r.lacks("2 passed in 0.00s")
	r.press("Bash: python3 -m pytest -q")
	r.sees("2 passed in 0.00s")
	r.shoot("turn")
}

func TestATurnSaysWhenItsChangesAreUnknown(t *testing.T) {
	run := []state.TestRun{{OK: new(true), Passed: new(24)}}
	r := reviewRig(t, state.Session{}, []state.TurnReview{
		{Number: 1, Prompt: "Format the cart", StartedAt: noon, Verdict: state.VerdictChangesUnknown, ChangesUnknown: true},
		{Number: 2, Prompt: "Mend the tax", StartedAt: noon, Verdict: state.VerdictPassed, ChangesUnknown: true, Tests: run, Changes: []state.FileChange{{Name: "cart.py"}}},
	})
	reply(r, state.TurnCalls, nil)
	r.sees("changes unknown", "1 file: cart.py · other changes unknown")
	r.lacks("no changes")
	r.shoot("turns-unknown")
	r.press("Mend the tax")
	r.sees("Tests: 24 passed · other changes unknown")
}

func TestEarlierTurnsComeOnRequest(t *testing.T) {
	var turns []state.TurnReview
	for n := 1; n <= 10; n++ {
		turns = append(turns, state.TurnReview{Number: n, Prompt: fmt.Sprintf("ask %02d", n), Verdict: state.VerdictQuiet})
	}
	r := reviewRig(t, state.Session{}, turns)
	r.sees("ask 10", "ask 05")
	r.lacks("ask 04")
	r.press("4 earlier turns")
	r.sees("ask 01")
}

func TestACardAsksAboutANewTopic(t *testing.T) {
	drift := &state.Drift{CarryTokens: 109_000, CarryUSD: new(0.02), Starter: "Write a haiku"}
	r := reviewRig(t, state.Session{Review: state.SessionReview{Drift: drift}}, nil)
	reply(r, state.DismissDrift, state.None{})
	r.open(state.View{Tab: state.TabOverview})
	r.press("New topic?")
	r.sees("Each request carries 109k old tokens, ≈ $0.02")
	r.shoot("drift")
	r.press("Copy starter")
	r.press("Same topic")
	if got := fyne.CurrentApp().Clipboard().Content(); got != drift.Starter {
		t.Errorf("clipboard: got %q, want %q", got, drift.Starter)
	}
	askedOnly(r, state.DismissDrift, "one")
}
