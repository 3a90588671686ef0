package words

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// CacheAlert words the warning that a cache is about to go cold.
func CacheAlert(s *state.Session, now time.Time) (title, body string) {
	stake := Maybe(s.ContextTokens, Tokens) + " tokens would be written again"
	if s.Cache.RewriteUSD != nil {
		stake += ", " + About(*s.Cache.RewriteUSD)
	}
	return s.Project + ": cache goes cold at " + Clock(s.Cache.ExpiresAt, now), Join(s.Title, stake)
}

// WaitingAlert words a session's wait for its user.
func WaitingAlert(s *state.Session) (title, body string) {
	call := ""
	if len(s.Running) > 0 {
		call = Cut(Call(s.Running[0]), 80)
	}
	return s.Project + " " + SessionState(s), Join(s.Title, call)
}

// LongTurnAlert words the end of a long turn.
func LongTurnAlert(s *state.Session, took time.Duration) (title, body string) {
	return s.Project + " has finished", Join(s.Title, "the turn took "+Timer(took))
}

// ContextAlert words a context that is close to its compaction.
func ContextAlert(s *state.Session) (title, body string) {
	return s.Project + ": context nearly full",
		Join(s.Title, Maybe(s.ContextTokens, Tokens)+" tokens, and it compacts at "+Tokens(s.CompactsAt))
}

// RunawayAlert words a subagent that has used too much.
func RunawayAlert(s *state.Session, agent state.Agent) (title, body string) {
	return s.Project + ": a subagent is running away",
		Join(agent.Type, agent.Task, Cost(agent.CostUSD), Tokens(agent.TokensRead)+" tokens read")
}

// LimitAlert words a window that is filling.
func LimitAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	return Join(AccountName(snap, l.Account), WindowName(l.Window)+": "+Percent(l.UsedPercent)+" used"),
		Capital(Join(Pace(l), Forecast(l, now), Resets(l, now)))
}

// HeavyTurnAlert words a turn that took much of a window.
func HeavyTurnAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	who, name := "One turn", AccountName(snap, l.Account)
	if l.LastTurn.Shared {
		who = "Overlapping turns"
	} else if s := snap.Session(l.LastTurn.Session); s != nil {
		name = SessionName(s)
	}
	return fmt.Sprintf("%s took %s of the %s", who, Percent(l.LastTurn.Percent), WindowName(l.Window)),
		Join(name, Percent(l.UsedPercent)+" used", Resets(l, now))
}

// ResetAlert words the reset of an exhausted window.
func ResetAlert(snap *state.Snapshot, l state.Limit) (title, body string) {
	return Join(AccountName(snap, l.Account), WindowName(l.Window)+": reset"), "You can carry on."
}

// MoreAlerts titles a notification that holds several.
func MoreAlerts(title string, others int) string { return fmt.Sprintf("%s (+%d more)", title, others) }
