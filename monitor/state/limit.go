package state

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// PlanWindow names a plan limit. Claude Code may report others than these.
type PlanWindow string

// The windows that every plan has.
const (
	FiveHour PlanWindow = "five_hour"
	SevenDay PlanWindow = "seven_day"
)

// OfSubscription reports whether the window is one of a plan's, and not one such as a gateway's limit on spending.
func (w PlanWindow) OfSubscription() bool {
	return strings.HasPrefix(string(w), string(FiveHour)) || strings.HasPrefix(string(w), string(SevenDay))
}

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

// OtherAccount is a config folder of another machine.
type OtherAccount struct {
	// Dir is marked by OnMachine.
	Dir    string     `json:"dir"`
	Client ClientName `json:"client"`
	// Plan is the Account of the Limits that apply to it. That is Dir, unless it shares another's plan.
	Plan string `json:"plan"`
}

// OtherAccount returns the one whose marked folder is dir, or nil.
func (s *Snapshot) OtherAccount(dir string) *OtherAccount {
	if at := slices.IndexFunc(s.OtherAccounts, func(a OtherAccount) bool { return a.Dir == dir }); at >= 0 {
		return &s.OtherAccounts[at]
	}
	return nil
}

// PlanOf turns a session's Account, on any machine, into that of the Limits which apply to it.
func (s *Snapshot) PlanOf(account string) string {
	if other := s.OtherAccount(account); other != nil {
		return other.Plan
	}
	return account
}

// Limit is the latest reading of one window of one plan.
type Limit struct {
	// Account is the config folder that the plan goes by: this machine's, if it has one on that plan.
	Account string     `json:"account"`
	Client  ClientName `json:"client"`
	// Machine is set for a plan that is not known to be used on this one.
	Machine     string     `json:"machine"`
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
	// LimitAt is when the forecast says that the window fills, if that is before its reset.
	LimitAt time.Time `json:"limit_at"`
	// BurnPerHour is the recent rate in points of the window, or nil when that is unknown. That of a
	// week is an average over a day, night included.
	BurnPerHour *float64 `json:"burn_per_hour"`
	// Burner is the live session that has spent most on this window in the last minutes, if any.
	// BurnerPercent is its part of all that was spent on the plan in that time.
	Burner        string     `json:"burner"`
	BurnerPercent float64    `json:"burner_percent"`
	LastTurn      *TurnShare `json:"last_turn"`
}

// Reached reports whether the window is used up.
func (l Limit) Reached() bool { return l.UsedPercent >= 100 }

// LimitSoon is how near a forecast has to be to count as pressing.
const LimitSoon = 45 * time.Minute

// WillFill reports whether the forecast says that the window fills before its reset.
func (l Limit) WillFill() bool { return !l.Reached() && !l.LimitAt.IsZero() }

// Level is Critical for a window that is full or soon will be, and Caution for one that will fill
// later or is over pace. It says nothing of the reading's age: see Stale.
func (l Limit) Level() Level {
	const nearlyFull = 90
	fillsSoon := l.WillFill() && l.LimitAt.Sub(l.ReadAt) < LimitSoon
	overPace := l.Pace != nil && *l.Pace == OverPace
	highWithoutPace := l.Pace == nil && l.UsedPercent >= nearlyFull
	switch {
	case l.Reached(), fillsSoon:
		return Critical
	case l.WillFill(), overPace, highWithoutPace:
		return Caution
	default:
		return Fine
	}
}

// LimitsByUrgency returns a copy that leads with the window that will stop the user first. Those that
// are reached come first, with the latest reset leading, then the soonest forecasts, then the fullest.
func LimitsByUrgency(limits []Limit) []Limit {
	return slices.SortedStableFunc(slices.Values(limits), compareLimits)
}

// FirstLimit returns the limit that LimitsByUrgency leads with, or nil if there are none.
func FirstLimit(limits []Limit) (first *Limit) {
	for i := range limits {
		if first == nil || compareLimits(limits[i], *first) < 0 {
			first = &limits[i]
		}
	}
	return first
}

func compareLimits(a, b Limit) int {
	switch {
	case a.Reached() && b.Reached():
		return b.ResetsAt.Compare(a.ResetsAt)
	case a.Reached():
		return -1
	case b.Reached():
		return 1
	case a.WillFill() && b.WillFill():
		return a.LimitAt.Compare(b.LimitAt)
	case a.WillFill():
		return -1
	case b.WillFill():
		return 1
	default:
		return cmp.Compare(b.UsedPercent, a.UsedPercent)
	}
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

// Round is the life of one window of one account, from its start to its reset.
type Round struct {
	Account  string     `json:"account"`
	Window   PlanWindow `json:"window"`
	StartsAt time.Time  `json:"starts_at"`
	ResetsAt time.Time  `json:"resets_at"`
	// EndsAt is ResetsAt, or earlier if the next round began before that, as after an early reset.
	EndsAt time.Time `json:"ends_at"`
	// PeakPercent is the highest reading. Use after the last one, at ReadAt, is unknown.
	PeakPercent float64   `json:"peak_percent"`
	ReadAt      time.Time `json:"read_at"`
	// ReachedAt is when it was first read as full, if it ever was.
	ReachedAt time.Time `json:"reached_at"`
}

// PlanWindowReport answers "where did my window go?". Its shares are estimates.
type PlanWindowReport struct {
	Limit    Limit     `json:"limit"`
	StartsAt time.Time `json:"starts_at"`
	Readings []Reading `json:"readings"`
	// Forecast runs from now until the window fills or resets. It is empty when there is none.
	Forecast []Expected `json:"forecast"`
	// Ended is set for a past window, whose Limit is its peak. ReachedAt is when it filled, if it did.
	Ended     bool      `json:"ended"`
	ReachedAt time.Time `json:"reached_at"`
	// Shares has a row for each session, largest first.
	Shares []Share `json:"shares"`
	// UnassignedPercent is use that no known request explains.
	UnassignedPercent float64 `json:"unassigned_percent"`
}

// Expected is a point of a forecast.
type Expected struct {
	At          time.Time `json:"at"`
	UsedPercent float64   `json:"used_percent"`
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
	Kind  ShareKind `json:"kind"`
	ID    string    `json:"id"`
	Label string    `json:"label"`
	// Machine is set for a session of another.
	Machine string  `json:"machine"`
	Percent float64 `json:"percent"`
	CostUSD float64 `json:"cost_usd"`
	Parts   []Share `json:"parts"`
}

// Queries on plan windows.
const (
	// PlanWindows reports on each current window.
	PlanWindows Op[None, []PlanWindowReport] = "windows"
	// PastRounds lists the rounds that have ended since then, oldest first. Zero is all of them.
	PastRounds Op[time.Time, []Round] = "past-rounds"
	// PastWindow reports on one of those.
	PastWindow Op[Round, PlanWindowReport] = "past-window"
)
