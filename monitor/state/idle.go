package state

import "time"

// IdleChoice is what Pitwall does when the cache of an idle session is about to go cold.
type IdleChoice string

// The choices.
const (
	IdleWarn     IdleChoice = "warn"
	IdleKeepWarm IdleChoice = "keep-warm"
	IdleCompact  IdleChoice = "compact"
	// IdleDefault is no choice: ordering it for a session takes back the session's own.
	IdleDefault IdleChoice = "default"
)

// IdleChoices lists those that can hold.
var IdleChoices = []IdleChoice{IdleWarn, IdleKeepWarm, IdleCompact}

// Hindrance is why Pitwall leaves a cache alone.
type Hindrance string

// The hindrances that lie in the session.
const (
	HindranceHeadless     Hindrance = "headless"
	HindranceNotConnected Hindrance = "not_connected"
	HindranceCold         Hindrance = "cold"
	HindranceTooLate      Hindrance = "too_late"
	HindranceRenewing     Hindrance = "renewing"
	HindranceOtherModel   Hindrance = "other_model"
	HindranceUnpriced     Hindrance = "unpriced"
	HindranceInTurn       Hindrance = "in_turn"
	HindranceNoGain       Hindrance = "no_gain"
	HindranceTimeUp       Hindrance = "time_up"
	HindranceCostly       Hindrance = "costly"
	// HindranceTried is a deadline that has had its one attempt.
	HindranceTried Hindrance = "tried"
)

// The hindrances that lie in the account, or in Pitwall.
const (
	HindranceMissed       Hindrance = "missed"
	HindranceNearLimit    Hindrance = "near_limit"
	HindranceExtraUsage   Hindrance = "extra_usage"
	HindranceNewWindow    Hindrance = "new_window"
	HindranceUnknownLimit Hindrance = "unknown_limit"
	HindranceSettings     Hindrance = "settings"
	HindranceNoTray       Hindrance = "no_tray"
)

// WhenIdle is what Pitwall does, and has done, about a session's cache while its user is away.
type WhenIdle struct {
	// Choice is the one that holds, and Own is set if it was made for this session.
	Choice IdleChoice `json:"choice"`
	Own    bool       `json:"own"`
	// CanWarm is set while Warm would renew the cache.
	CanWarm bool `json:"can_warm"`

	// Renewals, CompactedAt and SpentUSD cover the time since the session's last request.
	// SpentUSD is nil for a model that has no price.
	Renewals    int       `json:"renewals"`
	CompactedAt time.Time `json:"compacted_at"`
	SpentUSD    *float64  `json:"spent_usd"`

	// Hindrance is set while the Choice is due and is not carried out. Failure says what went wrong with an attempt.
	Hindrance Hindrance `json:"hindrance"`
	Failure   string    `json:"failure"`
	// Miss is set while keeping warm is stopped for the session's account.
	Miss *WarmMiss `json:"miss"`
}

// WarmMiss is a request that should have read a cache that was kept warm, and wrote it again.
type WarmMiss struct {
	Account string    `json:"account"`
	Session string    `json:"session"`
	At      time.Time `json:"at"`
	// ByRenewal is set if it was the renewal itself, and not the session's next request.
	ByRenewal bool `json:"by_renewal"`
}

// IdleOrder makes a choice for one session, or with no Session sets the default.
type IdleOrder struct {
	Session *SessionRef
	Choice  IdleChoice
	// With are other settings that a new default comes with.
	With []Change
}

// IdleOutcome is what one way of looking after idle caches has cost and saved, at list prices.
type IdleOutcome struct {
	Renewals    int `json:"renewals"`
	Compactions int `json:"compactions"`
	// Resumed counts the pauses after which a rewrite was avoided.
	Resumed int `json:"resumed"`
	// SpentUSD includes the rewrite of a compacted conversation.
	SpentUSD float64 `json:"spent_usd"`
	SavedUSD float64 `json:"saved_usd"`
	// Unpriced is set when the dollars leave out a model that has no price.
	Unpriced bool `json:"unpriced"`
}

// NetUSD is what was saved less what was spent.
func (o IdleOutcome) NetUSD() float64 { return o.SavedUSD - o.SpentUSD }

// Acted reports whether any request was made.
func (o IdleOutcome) Acted() bool { return o.Renewals+o.Compactions > 0 }

// IdleReplay is what each choice that acts would have made of past sessions.
type IdleReplay struct {
	// RewritesUSD is what all their rewrites after a pause cost, which is the price of only warning.
	RewritesUSD float64     `json:"rewrites_usd"`
	Trials      []IdleTrial `json:"trials"`
}

// IdleTrial is one choice in an IdleReplay. Only IdleKeepWarm has an Ending.
type IdleTrial struct {
	Choice IdleChoice `json:"choice"`
	Ending IdleChoice `json:"ending"`
	// KeepWarmFor and ShortFromUSD are set where they are not the user's own.
	KeepWarmFor  time.Duration `json:"keep_warm_for"`
	ShortFromUSD float64       `json:"from_usd_5m"`
	IdleOutcome
	// AfterLastUSD is the part of SpentUSD that came after sessions' last requests. Closing them would have spared it.
	AfterLastUSD float64 `json:"after_last_usd"`
}

// Best is the first of the trials that would have saved most, net.
func (r *IdleReplay) Best() (best IdleTrial) {
	for i, trial := range r.Trials {
		if i == 0 || trial.NetUSD() > best.NetUSD() {
			best = trial
		}
	}
	return best
}

// IdleDays is how many days, today among them, an IdleReport covers.
const IdleDays = 30

// IdleReport is the default choice, and what has come of acting on idle caches.
type IdleReport struct {
	Choice      IdleChoice    `json:"choice"`
	KeepWarmFor time.Duration `json:"keep_warm_for"`
	// Ending follows once keeping warm has stopped.
	Ending IdleChoice `json:"ending"`
	// Acting is set when a tray runs. Nothing else acts by itself.
	Acting bool       `json:"acting"`
	Misses []WarmMiss `json:"misses"`
	// Outcome is from the ledger, and covers the time from Since.
	Since   time.Time   `json:"since"`
	Outcome IdleOutcome `json:"outcome"`
}

// Ops on idle caches. A string result says what happened, for the user to read.
const (
	// Warm renews a session's cache once.
	Warm        Op[SessionRef, string] = "warm"
	SetWhenIdle Op[IdleOrder, string]  = "set-when-idle"
	// TryWarmAgain lets Pitwall keep caches warm in the accounts where a WarmMiss has stopped it.
	TryWarmAgain Op[None, string]     = "try-warm-again"
	IdleStatus   Op[None, IdleReport] = "idle-status"
)
