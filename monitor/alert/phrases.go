package alert

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// cacheAlert words the warning that a cache is about to go cold.
func cacheAlert(s *state.Session, now time.Time) (title, body string) {
	stake := words.Maybe(s.ContextTokens, words.Tokens) + " tokens would be written again"
	if s.Cache.RewriteUSD != nil {
		stake += ", " + words.About(*s.Cache.RewriteUSD)
	}
	return s.Project + ": cache goes cold at " + words.Clock(s.Cache.ExpiresAt, now), words.Join(s.Title, stake)
}

// waitingAlert words a session's wait for its user.
func waitingAlert(s *state.Session) (title, body string) {
	call := ""
	if len(s.Running) > 0 {
		call = words.Cut(words.Call(s.Running[0]), 80)
	}
	return s.Project + " " + words.SessionState(s), words.Join(s.Title, call)
}

// longTurnAlert words the end of a long turn.
func longTurnAlert(s *state.Session, took time.Duration) (title, body string) {
	return s.Project + " has finished", words.Join(s.Title, "the turn took "+words.Timer(took))
}

// contextAlert words a context that is close to its compaction.
func contextAlert(s *state.Session) (title, body string) {
	return s.Project + ": context nearly full",
		words.Join(s.Title, words.Maybe(s.ContextTokens, words.Tokens)+" tokens, and it compacts at "+words.Tokens(s.CompactsAt))
}

// runawayAlert words a subagent that has used too much.
func runawayAlert(s *state.Session, agent state.Agent) (title, body string) {
	return s.Project + ": a subagent is running away",
		words.Join(agent.Type, agent.Task, words.Cost(agent.CostUSD), words.Tokens(agent.TokensRead)+" tokens read")
}

// limitAlert words a window that is filling.
func limitAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	return words.Join(words.AccountName(snap, l.Account), words.PlanWindowName(l.Window)+": "+words.Percent(l.UsedPercent)+" used"),
		words.Capital(words.Join(words.Pace(l), words.Forecast(l, now), words.Resets(l, now)))
}

// heavyTurnAlert words a turn that took much of a window.
func heavyTurnAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	who := "One turn"
	name := words.AccountName(snap, l.Account)
	if l.LastTurn.Shared {
		who = "Overlapping turns"
	} else if s := snap.Session(l.LastTurn.Session); s != nil {
		name = words.SessionName(s)
	}
	return fmt.Sprintf("%s took %s of the %s", who, words.Percent(l.LastTurn.Percent), words.PlanWindowName(l.Window)),
		words.Join(name, words.Percent(l.UsedPercent)+" used", words.Resets(l, now))
}

// resetAlert words the reset of an exhausted window.
func resetAlert(snap *state.Snapshot, l state.Limit) (title, body string) {
	return words.Join(words.AccountName(snap, l.Account), words.PlanWindowName(l.Window)+": reset"), "You can carry on."
}

// moreAlerts titles a notification that holds several.
func moreAlerts(title string, others int) string { return fmt.Sprintf("%s (+%d more)", title, others) }

// CINews words a notification: "CI failed on shop #42", with the checks that failed.
func CINews(r *state.Repo, news state.CINews) (title, body string) {
	subject := words.RepoName(r) + " " + words.Cut(r.Branch, 40)
	newSessionAlert := ""
	if r.PR != nil {
		subject = fmt.Sprintf("%s #%d", words.RepoName(r), r.PR.Number)
		newSessionAlert = r.PR.Title
	}
	switch news.Kind {
	case state.NewsFailed:
		labels := make([]string, len(news.Checks))
		for i, c := range news.Checks {
			labels[i] = c.Label
		}
		return "CI failed on " + subject, words.Join(words.Cut(strings.Join(labels, ", "), 120), newSessionAlert)
	case state.NewsFinished:
		c := news.Checks[0]
		return fmt.Sprintf("%s %s on %s", words.Cut(c.Label, 60), words.Bucket(c.Bucket), subject), words.Join(words.CheckTime(c, news.At), newSessionAlert)
	case state.NewsReply:
		t := news.Threads[0]
		title = t.Author + " replied on " + subject
		if len(news.Threads) > 1 {
			title = words.Plural(len(news.Threads), "thread") + " got replies on " + subject
		}
		return title, words.ThreadPlace(t) + ": " + words.Excerpt(t.Text, 160)
	default:
		return "CI is green on " + subject, words.Join(words.Plural(r.Count(state.CheckPassed), "check")+" passed", newSessionAlert)
	}
}

// memoryAlert words the alert for an index that is nearly full or cut.
func memoryAlert(m *state.MemorySummary) (title, body string) {
	if m.Cut() > 0 {
		return "Memory index cut in " + m.Project, words.MemoryVerdict(m) + " (" + words.MemoryNearer(m) + "). " + words.MemoryRemedy
	}
	return "Memory index " + words.Percent(m.Percent) + " full in " + m.Project, words.MemoryNearer(m) + "; what passes the limit is not loaded. " + words.MemoryRemedy
}

// doubtAlert is the notification for a turn whose tests are in doubt.
func doubtAlert(session string, turn state.TurnVerdict) (title, body string) {
	var lines []string
	for _, flag := range turn.Flags {
		if flag.Kind.Doubtful() {
			lines = append(lines, flag.Text+".")
		}
	}
	return "Check the tests: " + session, strings.Join(append(lines, words.Capital(turn.Summary)), "\n")
}
