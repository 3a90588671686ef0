package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// KeepWarmLabel is "Keep warm ≈ $0.04".
func KeepWarmLabel(c state.Cache) string {
	if c.WarmUSD == nil {
		return "Keep warm"
	}
	return "Keep warm " + About(*c.WarmUSD)
}

// KeepWarmButton renews a session's cache from a menu or a notification, if the session can do that now.
func KeepWarmButton(s *state.Session) (button state.Button, can bool) {
	return state.Warm.Button(KeepWarmLabel(s.Cache), state.SessionRef{Name: s.ID}), s.WhenIdle.CanWarm
}

// IdleChoice is "Warn", "Keep warm" or "Compact".
func IdleChoice(choice state.IdleChoice) string {
	return Capital(strings.ReplaceAll(string(choice), "-", " "))
}

// IdleDone is "kept warm twice, $0.08", or empty if nothing has been done since the session's last request.
func IdleDone(idle state.WhenIdle) string {
	var done []string
	if idle.Renewals > 0 {
		done = append(done, "kept warm "+times(idle.Renewals))
	}
	if !idle.CompactedAt.IsZero() {
		done = append(done, "compacted"+When(idle.Renewals == 0, " while idle"))
	}
	text := strings.Join(done, " and ")
	if text == "" || idle.SpentUSD == nil {
		return text
	}
	return text + ", " + USD(*idle.SpentUSD)
}

func times(count int) string {
	switch count {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return Count(count) + " times"
	}
}

var hindrances = map[state.Hindrance]string{
	state.HindranceHeadless:     "a script runs the session",
	state.HindranceNotConnected: "the session is not connected with Pitwall's mod",
	state.HindranceCold:         "the cache is not warm, so a request would write it again",
	state.HindranceTooLate:      "the cache might go cold before a request reached it",
	state.HindranceRenewing:     "a request that renews the cache is already on its way",
	state.HindranceOtherModel:   "Pitwall has changed the session's model, and the request would go to its own",
	state.HindranceUnpriced:     "the model has no price, so the cost is unknown",
	state.HindranceInTurn:       "the session is in a turn, or waits for an answer",
	state.HindranceNoGain:       "compacting would cost more than the rewrite",
	state.HindranceTimeUp:       "the time for keeping it warm is up",
	state.HindranceCostly:       "another renewal would pass half the cost of the rewrite",
	state.HindranceTried:        "it has been tried once already",
	state.HindranceMissed:       "a renewal did not hold on this account; `pitwall when-idle --try-again` lifts the stop",
	state.HindranceNearLimit:    "a limit is nearly used up",
	state.HindranceExtraUsage:   "the request might be billed as extra usage",
	state.HindranceNewWindow:    "the request would open a new 5-hour window",
	state.HindranceUnknownLimit: "there is no recent reading of the 5-hour window",
	state.HindranceSettings:     "Pitwall's settings could not be read",
	state.HindranceNoTray:       "Pitwall's tray is not running",
}

// Hindrance is a reason, to follow a colon.
func Hindrance(hindrance state.Hindrance) string { return hindrances[hindrance] }

// IdleHindered is "Not kept warm: a limit is nearly used up.", or empty if nothing holds the choice back.
func IdleHindered(idle state.WhenIdle) string {
	reason := cmp.Or(idle.Failure, Hindrance(idle.Hindrance))
	switch {
	case reason == "":
		return ""
	case idle.Choice == state.IdleCompact:
		return "Not compacted: " + reason + "."
	case idle.Renewals > 0:
		return Capital(IdleDone(idle)) + ". Stopped: " + reason + "."
	default:
		return "Not kept warm: " + reason + "."
	}
}

// WarmStopped is the headline of a state.WarmMiss.
const WarmStopped = "Keeping warm has stopped"

// WarmMiss says why keeping warm has stopped for an account.
func WarmMiss(miss state.WarmMiss, now time.Time) string {
	what := "A session that was kept warm still had to write its cache again"
	if miss.ByRenewal {
		what = "A renewal did not find the cache"
	}
	when := When(!miss.At.IsZero(), " ("+Clock(miss.At, now)+")")
	return what + when + ", so Pitwall keeps no cache warm in " + Path(miss.Account) + " until you try again."
}

// IdleEffect says what a choice does, as the rest of a sentence that begins with Pitwall.
func IdleEffect(choice state.IdleChoice, keepWarmFor time.Duration, ending state.IdleChoice) string {
	switch {
	case choice == state.IdleCompact:
		return "compacts the session"
	case choice != state.IdleKeepWarm:
		return "warns you"
	default:
		return "keeps it warm for up to " + Span(keepWarmFor) + ", and then " + IdleEffect(ending, 0, "")
	}
}

// IdleCounts is "14 renewals · 1 compaction · 5 rewrites avoided".
func IdleCounts(o state.IdleOutcome) string {
	return Join(
		When(o.Renewals > 0, Plural(o.Renewals, "renewal")),
		When(o.Compactions > 0, Plural(o.Compactions, "compaction")),
		Plural(o.Resumed, "rewrite")+" avoided",
	)
}

// IdleNet is "$4.10", or "−$0.30" for a loss.
func IdleNet(o state.IdleOutcome) string {
	if o.NetUSD() < 0 {
		return "−" + USD(-o.NetUSD())
	}
	return USD(o.NetUSD())
}

// IdleBalance is "spent $0.90, saved $5.00, net $4.10".
func IdleBalance(o state.IdleOutcome) string {
	return fmt.Sprintf("spent %s, saved %s, net %s", USD(o.SpentUSD), USD(o.SavedUSD), IdleNet(o))
}

// IdleBasis says how the ledger's state.IdleOutcome is counted.
func IdleBasis(o state.IdleOutcome) string {
	return "A saving counts only once a session was resumed after its cache would have gone cold." +
		When(o.Compactions > 0, " Spending includes the rewrite after each compaction.") +
		When(o.Unpriced, " Models with no price are left out.")
}

// IdleNews is what holds a session's choice back, or else what has been done.
func IdleNews(idle state.WhenIdle) string { return cmp.Or(IdleHindered(idle), IdleDone(idle)) }

// IdleNeedsTray is said where a choice is made or shown with no tray.
const IdleNeedsTray = "That needs the tray, which is not running: start it with `pitwall`."
