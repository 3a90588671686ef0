package state

import "time"

// PlanWindow names a plan limit. Claude Code may report others than these.
type PlanWindow string

// The windows that every plan has.
const (
	FiveHour PlanWindow = "five_hour"
	SevenDay PlanWindow = "seven_day"
)

// SignedIn stands in a Reading that marks a login. The account's earlier readings may be another plan's.
const SignedIn PlanWindow = "signed_in"

// Pace compares what is used of a window with how much of it has passed.
type Pace string

// The paces.
const (
	UnderPace Pace = "under"
	OnPace    Pace = "on"
	OverPace  Pace = "over"
)

// Limit is the latest reading of one window of one account.
type Limit struct {
	Account     string     `json:"account"`
	Window      PlanWindow `json:"window"`
	UsedPercent float64    `json:"used_percent"`
	// ElapsedPercent and Pace are nil without a reset time.
	ElapsedPercent *float64  `json:"elapsed_percent"`
	Pace           *Pace     `json:"pace"`
	ResetsAt       time.Time `json:"resets_at"`
	ReadAt         time.Time `json:"read_at"`
	// Round names this stretch of the window, and holds still while ResetsAt jitters.
	Round int64 `json:"-"`
	// Stale is set once the reading is over 30 minutes old.
	Stale bool `json:"stale"`
	// LimitAt is when the window fills at the recent rate, if that is before its reset.
	LimitAt  time.Time  `json:"limit_at"`
	LastTurn *TurnShare `json:"last_turn"`
}

// Reached reports whether the window is used up.
func (l Limit) Reached() bool { return l.UsedPercent >= 100 }

// FullestLimit returns the limit of which most is used, or nil if there are none.
func FullestLimit(limits []Limit) (fullest *Limit) {
	for i := range limits {
		if fullest == nil || limits[i].UsedPercent > fullest.UsedPercent {
			fullest = &limits[i]
		}
	}
	return fullest
}

// TurnShare is how much of a window the latest turn took.
type TurnShare struct {
	Session   string    `json:"session"`
	StartedAt time.Time `json:"started_at"`
	Percent   float64   `json:"percent"`
	// Shared is set when other sessions worked meanwhile, so that Percent covers them all.
	Shared bool `json:"all_sessions"`
}

// Reading is a window's use as one response reported it.
type Reading struct {
	Account string `json:"account"`
	// Session is empty for a figure that no session reported.
	Session     string     `json:"session"`
	Window      PlanWindow `json:"window"`
	UsedPercent float64    `json:"used_percent"`
	ResetsAt    time.Time  `json:"resets_at"`
	// At is when the response came, not when the figure was passed on.
	At time.Time `json:"at"`
}

// PlanWindowReport answers "where did my window go?". Its shares are estimates.
type PlanWindowReport struct {
	Limit    Limit     `json:"limit"`
	StartsAt time.Time `json:"starts_at"`
	Readings []Reading `json:"readings"`
	// Shares has a row for each session, largest first.
	Shares []Share `json:"shares"`
	// UnassignedPercent is use that no transcript here explains.
	UnassignedPercent float64 `json:"unassigned_percent"`
}

// ShareKind is what a Share stands for.
type ShareKind string

// The kinds of Share. The last three are the Parts of a session.
const (
	ShareSession ShareKind = "session"
	ShareMain    ShareKind = "conversation"
	ShareAgent   ShareKind = "agent"
	ShareRewrite ShareKind = "rewrite"
)

// Share is the part of a window that something took, in points of the window.
type Share struct {
	Kind    ShareKind `json:"kind"`
	ID      string    `json:"id"`
	Label   string    `json:"label"`
	Percent float64   `json:"percent"`
	CostUSD float64   `json:"cost_usd"`
	Parts   []Share   `json:"parts"`
}

// PlanWindows reports on each current window.
const PlanWindows Op[None, []PlanWindowReport] = "windows"
