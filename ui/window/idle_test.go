package window

import (
	"context"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestTheSessionTabKeepsACacheWarm(t *testing.T) {
	r := newRig(t)
	s := state.Session{
		ID: "one", Project: "shop", Title: "cart tax", State: state.Idle, Link: state.Link{Level: state.ConnectMod},
		Cache:    state.Cache{Phase: state.CacheExpiring, ExpiresAt: noon.Add(4 * time.Minute), Lifetime: time.Hour, WarmUSD: new(0.04)},
		WhenIdle: state.WhenIdle{Choice: state.IdleKeepWarm, CanWarm: true, Renewals: 2, SpentUSD: new(0.08), Hindrance: state.HindranceNearLimit},
	}
	var order state.IdleOrder
	answer(r, state.Detail, func(context.Context, state.SessionRef) (state.SessionDetail, error) {
		return state.SessionDetail{Session: s}, nil
	})
	answer(r, state.Warm, func(_ context.Context, ref state.SessionRef) (string, error) { return ref.Name + " stays warm.", nil })
	answer(r, state.SetWhenIdle, func(_ context.Context, given state.IdleOrder) (string, error) {
		order = given
		return "", nil
	})
	r.show(&state.Snapshot{Sessions: []state.Session{s}})
	r.open(state.View{Tab: state.TabSession, Session: s.ID})
	r.sees("Kept warm twice, $0.08. Stopped: a limit is nearly used up.")
	r.shoot("idle-session")
	r.press("Keep warm ≈ $0.04")
	r.sees("one stays warm.")
	r.press("Warn")
	if order.Choice != state.IdleWarn || order.Session == nil || order.Session.Name != s.ID {
		t.Errorf("the picker ordered %+v, want warn for this session", order)
	}
}

func TestTheUsageTabShowsWhatWasSavedAndLiftsAStop(t *testing.T) {
	r := newRig(t)
	report := state.IdleReport{
		Outcome: state.IdleOutcome{Renewals: 14, Compactions: 1, Resumed: 5, SpentUSD: 0.9, SavedUSD: 5},
		Misses:  []state.WarmMiss{{Account: "/work/.claude", At: noon.Add(-time.Hour)}},
	}
	answer(r, state.IdleStatus, func(context.Context, state.None) (state.IdleReport, error) { return report, nil })
	answer(r, state.PlanWindows, func(context.Context, state.None) ([]state.PlanWindowReport, error) { return nil, nil })
	answer(r, state.TryWarmAgain, func(context.Context, state.None) (string, error) {
		report.Misses = nil
		return "", nil
	})
	r.show(&state.Snapshot{Limits: []state.Limit{{Window: state.FiveHour, UsedPercent: 40, ResetsAt: noon.Add(time.Hour), ReadAt: noon}}})
	r.open(state.View{Tab: state.TabUsage})
	r.sees("$4.10", "$5.00", "$0.90", "5 rewrites avoided", "until you try again")
	r.shoot("idle-usage")
	r.press("Try again")
	r.lacks("until you try again")
}

func TestTheAuditTabSetsTheChoicesSideBySide(t *testing.T) {
	r := newRig(t)
	finding := state.Finding{
		Kind: state.ColdRewrites, Title: "Pauses that let a large cache go cold", Count: 9, Sessions: 4, USD: new(19.0), Remedy: "Compact before a break.",
		Instances: []state.Instance{{Text: "A pause of 1h 46m with 152k tokens of context", At: noon}},
		Fix:       &state.Fix{Effect: "The best would have saved $10.00.", Button: state.SetWhenIdle.Button("Make it the default", state.IdleOrder{})},
		Replay: &state.IdleReplay{RewritesUSD: 20, Trials: []state.IdleTrial{
			{Choice: state.IdleKeepWarm, IdleOutcome: state.IdleOutcome{SpentUSD: 3, SavedUSD: 13}},
			{Choice: state.IdleKeepWarm, Ending: state.IdleCompact, IdleOutcome: state.IdleOutcome{SpentUSD: 9, SavedUSD: 16}},
			{Choice: state.IdleCompact, IdleOutcome: state.IdleOutcome{SpentUSD: 18.5, SavedUSD: 17}},
		}},
	}
	answer(r, state.Audit, func(context.Context, state.AuditQuery) (state.AuditReport, error) {
		return state.AuditReport{Sessions: 4, Found: 4, Findings: []state.Finding{finding}}, nil
	})
	r.show(&state.Snapshot{})
	r.open(state.View{Tab: state.TabAudit})
	r.sees("Keep warm, then compact", "50%", "−$1.50", "Make it the default")
	r.shoot("idle-audit")
}
