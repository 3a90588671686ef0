package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type limit struct {
	Account        string     `json:"account"`
	Client         string     `json:"client"`
	Machine        *string    `json:"machine"`
	Window         string     `json:"window"`
	UsedPercent    float64    `json:"used_percent"`
	ElapsedPercent *float64   `json:"elapsed_percent"`
	Pace           *string    `json:"pace"`
	ResetsAt       time.Time  `json:"resets_at"`
	ReadAt         time.Time  `json:"read_at"`
	Stale          bool       `json:"stale"`
	LimitAt        time.Time  `json:"limit_at"`
	Level          string     `json:"level"`
	BurnPerHour    *float64   `json:"burn_percent_per_hour"`
	Burner         *burner    `json:"burner"`
	LastTurn       *turnShare `json:"last_turn"`
}

func newLimit(l state.Limit) limit {
	return limit{
		Account:        l.Account,
		Client:         string(l.Client),
		Machine:        nullIfZero(l.Machine),
		Window:         string(l.Window),
		UsedPercent:    l.UsedPercent,
		ElapsedPercent: l.ElapsedPercent,
		Pace:           (*string)(l.Pace),
		ResetsAt:       l.ResetsAt,
		ReadAt:         l.ReadAt,
		Stale:          l.Stale,
		LimitAt:        l.LimitAt,
		Level:          string(l.Level()),
		BurnPerHour:    l.BurnPerHour,
		Burner:         newBurner(l),
		LastTurn:       optional(l.LastTurn, newTurnShare),
	}
}

type burner struct {
	Session string  `json:"session"`
	Percent float64 `json:"percent"`
}

func newBurner(l state.Limit) *burner {
	if l.Burner == "" {
		return nil
	}
	return &burner{Session: l.Burner, Percent: l.BurnerPercent}
}

type turnShare struct {
	Session     string    `json:"session"`
	StartedAt   time.Time `json:"started_at"`
	Percent     float64   `json:"percent"`
	AllSessions bool      `json:"all_sessions"`
}

func newTurnShare(s state.TurnShare) turnShare {
	return turnShare{
		Session:     s.Session,
		StartedAt:   s.StartedAt,
		Percent:     s.Percent,
		AllSessions: s.Shared,
	}
}

// Where is what `where` prints.
func Where(reports []state.PlanWindowReport) Document {
	return Document{list(reports, newWindowReport)}
}

type windowReport struct {
	Limit             limit     `json:"limit"`
	StartsAt          time.Time `json:"starts_at"`
	Readings          []reading `json:"readings"`
	Forecast          []reading `json:"forecast"`
	Ended             bool      `json:"ended"`
	ReachedAt         time.Time `json:"reached_at"`
	Shares            []share   `json:"shares"`
	UnassignedPercent float64   `json:"unassigned_percent"`
}

func newWindowReport(r state.PlanWindowReport) windowReport {
	return windowReport{
		Limit:             newLimit(r.Limit),
		StartsAt:          r.StartsAt,
		Readings:          list(r.Readings, newReading),
		Forecast:          list(r.Forecast, func(e state.Expected) reading { return reading(e) }),
		Ended:             r.Ended,
		ReachedAt:         r.ReachedAt,
		Shares:            list(r.Shares, newShare),
		UnassignedPercent: r.UnassignedPercent,
	}
}

type reading struct {
	At          time.Time `json:"at"`
	UsedPercent float64   `json:"used_percent"`
}

func newReading(r state.Reading) reading {
	return reading{At: r.At, UsedPercent: r.UsedPercent}
}

type share struct {
	Kind    string  `json:"kind"`
	ID      string  `json:"id"`
	Label   string  `json:"label"`
	Machine *string `json:"machine"`
	Percent float64 `json:"percent"`
	CostUSD float64 `json:"cost_usd"`
	Parts   []share `json:"parts"`
}

func newShare(s state.Share) share {
	return share{
		Kind:    string(s.Kind),
		ID:      s.ID,
		Label:   s.Label,
		Machine: nullIfZero(s.Machine),
		Percent: s.Percent,
		CostUSD: s.CostUSD,
		Parts:   list(s.Parts, newShare),
	}
}
