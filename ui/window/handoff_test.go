package window

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// handingOff opens the dialog for an idle session, whose kept summary may be nil.
func handingOff(t *testing.T, kept *state.HandoffSummary) (*rig, *state.Snapshot) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	shop := snap.Session("shop")
	shop.State = state.Idle
	shop.Agents = nil
	r.show(snap)
	answer(r, state.Handoff, func(_ context.Context, order state.HandoffOrder) (state.HandoffText, error) {
		if order.Summarise {
			return state.HandoffText{Text: "rules and summary", Summary: &state.HandoffSummary{WrittenAt: noon, Turn: 12}}, nil
		}
		return state.HandoffText{Text: "rules", Summary: kept}, nil
	})
	r.open(state.View{Session: "shop", Dialog: "handoff"})
	return r, snap
}

func TestHandoffSpendsClearsAndOverwritesOnlyWhenAsked(t *testing.T) {
	r, _ := handingOff(t, nil)
	answer(r, state.Fill, func(_ context.Context, draft state.Draft) (state.DraftResult, error) {
		return state.DraftResult{Occupied: !draft.Replace}, nil
	})
	r.sees("≈ $0.04 plus the reply", "rules")
	askedOnly(r, state.Handoff, state.HandoffOrder{Session: shopRef})
	r.press("Clear and continue here…")
	r.sees("no summary of the latest work")
	r.press("Cancel")
	r.press("Add summary")
	r.sees("rules and summary", "up to turn 12")
	askedOnly(r, state.Fill)

	polite := state.Draft{Session: shopRef, Text: "rules and summary", Clear: true}
	for _, label := range []string{"Cancel", "Replace"} {
		r.press("Clear and continue here…")
		r.press("Clear")
		r.press(label)
	}
	askedOnly(r, state.Fill, polite, polite, state.Draft{Session: shopRef, Text: polite.Text, Clear: true, Replace: true})
	r.lacks("rules and summary")
}

func TestHandoffOffersTheKeptSummaryAndOutlivesAFailure(t *testing.T) {
	r, snap := handingOff(t, &state.HandoffSummary{WrittenAt: noon.Add(-2 * time.Hour), Turn: 9, Outdated: true})
	r.sees("2h ago", "up to turn 9", "has gone on since", "Update summary")
	r.shoot("handoff")
	answer(r, state.Fill, func(context.Context, state.Draft) (state.DraftResult, error) {
		return state.DraftResult{}, errors.New("a dialog is open in the session")
	})
	other := &snap.Sessions[1]
	other.Link.Level = state.ConnectMod
	r.press("Use another session")
	r.shoot("handoff-sessions")
	r.press(words.SessionName(other))
	askedOnly(r, state.Fill, state.Draft{Session: state.SessionRef{Name: other.ID}, Text: "rules"})
	r.sees("You can still copy the text", "rules")
}

func TestHandoffDoesNotClearDuringATurn(t *testing.T) {
	r, snap := handingOff(t, nil)
	snap.Session("shop").State = state.Busy
	r.show(snap)
	r.press("Clear and continue here…")
	r.sees("cannot be cleared until its turn ends")
	r.lacks("/resume")
}

func TestAnAgentIsStoppedOnlyAfterAQuestion(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	snap.Session("shop").Agents = []state.Agent{{ID: "a", Task: "map the modules", State: state.AgentRunning}, {ID: "b", State: state.AgentDone}}
	r.show(snap)
	reply(r, state.StopAgent, "Stopped.")
	ask := func(agent string) {
		r.w.askToStopAgent("shop", agent)
		r.pass(time.Second)
	}
	ask("b")
	r.sees("already ended")
	ask("a")
	r.sees("Stop “map the modules”?")
	r.shoot("stop-agent")
	r.press("Cancel")
	askedOnly(r, state.StopAgent)
	ask("a")
	r.press("Stop agent")
	askedOnly(r, state.StopAgent, state.AgentRef{Session: "shop", Agent: "a"})
}
