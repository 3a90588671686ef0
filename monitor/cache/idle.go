package cache

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Margin is how long before a cache goes cold the last request for it may be sent.
const Margin = 10 * time.Second

// A Situation is all that decides what is done about one session's cache while its user is away. The
// tray fills it in from a live session, and the audit from a pause in a past one.
type Situation struct {
	Now      time.Time
	Choice   state.IdleChoice
	Settings config.Cache
	Cache    state.Cache
	State    state.SessionState
	Headless bool
	// Connected is set when the session takes orders.
	Connected bool
	// SpentUSD is what keeping warm has cost since the session's last request, and LastUSD the latest renewal.
	SpentUSD, LastUSD float64
	// Tried is set once this deadline has had its attempt.
	Tried bool
	// Missed is set while a renewal that did not hold has stopped keeping warm for the account.
	Missed bool
	Plan   Plan
}

// A Decision is what to do now. With state.IdleWarn nothing is spent, and a Hindrance says why the choice was another.
type Decision struct {
	Do        state.IdleChoice
	Hindrance state.Hindrance
}

// Decide says what to do in a Situation. It acts only when the warning would be due, and whatever is
// unknown counts against acting.
func Decide(s Situation) Decision {
	isDue := s.Cache.Phase == state.CacheExpiring && s.Cache.WorthAlert && !s.Cache.Renewing
	wantsAction := s.Choice == state.IdleKeepWarm || s.Choice == state.IdleCompact
	if !isDue || !wantsAction {
		return Decision{Do: state.IdleWarn}
	}
	if hindrance := s.hindersAny(); hindrance != "" {
		return Decision{Do: state.IdleWarn, Hindrance: hindrance}
	}
	if s.Choice == state.IdleCompact {
		return decide(state.IdleCompact, s.hindersCompaction())
	}

	hindrance := s.hindersKeepingWarm()
	hasRunItsCourse := hindrance == state.HindranceTimeUp || hindrance == state.HindranceCostly
	if hasRunItsCourse && state.IdleChoice(s.Settings.AfterKeepWarm) == state.IdleCompact {
		return decide(state.IdleCompact, s.hindersCompaction())
	}
	return decide(state.IdleKeepWarm, hindrance)
}

func decide(do state.IdleChoice, hindrance state.Hindrance) Decision {
	if hindrance != "" {
		return Decision{Do: state.IdleWarn, Hindrance: hindrance}
	}
	return Decision{Do: do}
}

// HindersRenewal says why a renewal would be useless, even one that the user asks for, or is empty.
func (s Situation) HindersRenewal() state.Hindrance {
	hindrance := s.hindersRequest()
	if hindrance == "" && s.Missed {
		return state.HindranceMissed
	}
	return hindrance
}

// hindersRequest says why a request on the side would not find the cache.
func (s Situation) hindersRequest() state.Hindrance {
	switch {
	case s.Headless:
		return state.HindranceHeadless
	case !s.Connected:
		return state.HindranceNotConnected
	case s.Cache.SideUSD != nil || s.Cache.SideWarm:
		return state.HindranceOtherModel
	case !s.Cache.Warm():
		return state.HindranceCold
	case s.Cache.Renewing:
		return state.HindranceRenewing
	case s.Cache.ExpiresAt.Sub(s.Now) <= Margin:
		return state.HindranceTooLate
	default:
		return ""
	}
}

// hindersAny says why Pitwall may spend nothing by itself.
func (s Situation) hindersAny() state.Hindrance {
	if hindrance := s.hindersRequest(); hindrance != "" {
		return hindrance
	}
	switch {
	case s.Tried:
		return state.HindranceTried
	case s.Cache.RewriteUSD == nil || s.Cache.WarmUSD == nil || s.Cache.CompactUSD == nil:
		return state.HindranceUnpriced
	default:
		return s.Plan.hinders(s.Cache, s.Now)
	}
}

func (s Situation) hindersKeepingWarm() state.Hindrance {
	idleFor := s.Now.Sub(s.Cache.RequestedAt)
	nextUSD := max(*s.Cache.WarmUSD, s.LastUSD)
	switch {
	case s.Missed:
		return state.HindranceMissed
	case idleFor >= s.Settings.KeepWarmFor.Duration:
		return state.HindranceTimeUp
	case s.SpentUSD+nextUSD > *s.Cache.RewriteUSD/2:
		return state.HindranceCostly
	default:
		return ""
	}
}

// hindersCompaction need not look for an earlier one, which has left the cache cold until the next turn.
func (s Situation) hindersCompaction() state.Hindrance {
	switch {
	case s.State != state.Idle:
		return state.HindranceInTurn
	case *s.Cache.CompactUSD >= *s.Cache.RewriteUSD:
		return state.HindranceNoGain
	default:
		return ""
	}
}
