package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type idleReport struct {
	Default     string        `json:"default"`
	KeepWarmFor float64       `json:"keep_warm_for_seconds"`
	Ending      string        `json:"after_keep_warm"`
	TrayRuns    bool          `json:"tray_runs"`
	Stopped     []warmMiss    `json:"stopped"`
	Sessions    []idleSession `json:"sessions"`
	Since       time.Time     `json:"since"`
	Outcome     idleOutcome   `json:"outcome"`
}

type warmMiss struct {
	Account   string    `json:"account"`
	Session   string    `json:"session"`
	At        time.Time `json:"at"`
	ByRenewal bool      `json:"by_renewal"`
}

type idleSession struct {
	ID       string   `json:"id"`
	WhenIdle whenIdle `json:"when_idle"`
}

type whenIdle struct {
	Choice      string    `json:"choice"`
	Own         bool      `json:"own"`
	Renewals    int       `json:"renewals"`
	CompactedAt time.Time `json:"compacted_at"`
	SpentUSD    *float64  `json:"spent_usd"`
	Hindrance   string    `json:"hindrance"`
	Failure     string    `json:"failure"`
}

func newWhenIdle(w state.WhenIdle) whenIdle {
	return whenIdle{
		Choice: string(w.Choice), Own: w.Own, Renewals: w.Renewals, CompactedAt: w.CompactedAt, SpentUSD: w.SpentUSD,
		Hindrance: string(w.Hindrance), Failure: w.Failure,
	}
}

type idleOutcome struct {
	Renewals    int     `json:"renewals"`
	Compactions int     `json:"compactions"`
	Resumed     int     `json:"rewrites_avoided"`
	SpentUSD    float64 `json:"spent_usd"`
	SavedUSD    float64 `json:"saved_usd"`
	NetUSD      float64 `json:"net_usd"`
	Unpriced    bool    `json:"leaves_out_unpriced"`
}

func newIdleOutcome(o state.IdleOutcome) idleOutcome {
	return idleOutcome{
		Renewals: o.Renewals, Compactions: o.Compactions, Resumed: o.Resumed,
		SpentUSD: o.SpentUSD, SavedUSD: o.SavedUSD, NetUSD: o.NetUSD(), Unpriced: o.Unpriced,
	}
}

// WhenIdle is what `when-idle` prints with no argument.
func WhenIdle(r state.IdleReport, sessions []state.Session) Document {
	return Document{idleReport{
		Default: string(r.Choice), KeepWarmFor: r.KeepWarmFor.Seconds(), Ending: string(r.Ending), TrayRuns: r.Acting,
		Stopped: list(r.Misses, func(m state.WarmMiss) warmMiss { return warmMiss(m) }),
		Sessions: list(sessions, func(s state.Session) idleSession {
			return idleSession{ID: s.ID, WhenIdle: newWhenIdle(s.WhenIdle)}
		}),
		Since: r.Since, Outcome: newIdleOutcome(r.Outcome),
	}}
}

type idleReplay struct {
	RewritesUSD float64     `json:"rewrites_usd"`
	Trials      []idleTrial `json:"trials"`
}

type idleTrial struct {
	Choice       string      `json:"choice"`
	Ending       string      `json:"after_keep_warm"`
	KeepWarmFor  float64     `json:"keep_warm_for_seconds"`
	ShortFromUSD float64     `json:"from_usd_5m"`
	Outcome      idleOutcome `json:"outcome"`
	AfterLastUSD float64     `json:"spent_after_last_request_usd"`
}

func newIdleReplay(r *state.IdleReplay) *idleReplay {
	if r == nil {
		return nil
	}
	return &idleReplay{RewritesUSD: r.RewritesUSD, Trials: list(r.Trials, func(t state.IdleTrial) idleTrial {
		return idleTrial{
			Choice: string(t.Choice), Ending: string(t.Ending), KeepWarmFor: t.KeepWarmFor.Seconds(), ShortFromUSD: t.ShortFromUSD,
			Outcome: newIdleOutcome(t.IdleOutcome), AfterLastUSD: t.AfterLastUSD,
		}
	})}
}
