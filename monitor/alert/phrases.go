package alert

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// quoteLength bounds what an alert quotes of a session.
const quoteLength = 160

// sessionName is short enough for a title, and tells a session from the others of its project.
func sessionName(snap *state.Snapshot, s *state.Session) string {
	const titleLength = 28
	short := func(s *state.Session) string {
		return words.Join(words.SessionProject(s), words.Cut(s.Title, titleLength))
	}
	name := short(s)
	for i := range snap.Sessions {
		if other := &snap.Sessions[i]; other.ID != s.ID && other.Project == s.Project && short(other) == name {
			return words.Join(name, words.ShortID(s.ID))
		}
	}
	return name
}

// cacheAlert words the warning that a cache is about to go cold.
func cacheAlert(snap *state.Snapshot, s *state.Session, now time.Time) (title, body string) {
	stake := words.Maybe(s.ContextTokens, words.Tokens) + " tokens would be written again"
	if s.Cache.RewriteUSD != nil {
		stake += ", " + words.About(*s.Cache.RewriteUSD)
	}
	if hindered := words.IdleHindered(s.WhenIdle); hindered != "" {
		stake += "\n" + hindered
	}
	return sessionName(snap, s) + ": cache goes cold at " + words.Clock(s.Cache.ExpiresAt, now), stake
}

// waitingAlert words what a session asks of its user.
func waitingAlert(snap *state.Snapshot, s *state.Session) (title, body string) {
	body = words.Cut(s.Says, quoteLength)
	namesACall := !s.Question && s.Says != words.WaitingFor(s.WaitingFor)
	if namesACall {
		body = "Allow this? " + body
	}
	return sessionName(snap, s) + " needs you", words.Capital(body)
}

// failedAlert words a turn that ended in an error.
func failedAlert(snap *state.Snapshot, s *state.Session) (title, body string) {
	return sessionName(snap, s) + " stopped on an error", words.Cut(s.Says, quoteLength)
}

// longTurnAlert words the end of a long turn, with its last words.
func longTurnAlert(snap *state.Snapshot, s *state.Session, took time.Duration) (title, body string) {
	return sessionName(snap, s) + " has finished", strings.TrimSpace(words.Cut(s.Says, quoteLength) + "\nThe turn took " + words.Timer(took) + ".")
}

// contextAlert words a context that is close to its compaction.
func contextAlert(snap *state.Snapshot, s *state.Session) (title, body string) {
	return sessionName(snap, s) + ": context nearly full",
		words.Maybe(s.ContextTokens, words.Tokens) + " tokens, and it compacts at " + words.Tokens(s.CompactsAt)
}

// runawayAlert words a subagent that has used too much.
func runawayAlert(snap *state.Snapshot, s *state.Session, agent state.Agent) (title, body string) {
	return sessionName(snap, s) + ": a subagent is running away",
		words.Join(agent.Type, agent.Task, words.Cost(agent.CostUSD), words.Tokens(agent.TokensRead)+" tokens read")
}

// windowTitle is "5-hour window: 76% used", after the account's name if there are several.
func windowTitle(snap *state.Snapshot, l state.Limit, news string) string {
	return words.Join(words.PlanName(snap, l.Account), cmp.Or(words.PlanWindowName(l.Window), "Your plan")+": "+news)
}

// fillingAlert words a window that has passed a threshold.
func fillingAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	return windowTitle(snap, l, words.Percent(l.UsedPercent)+" used"), words.Capital(words.Join(words.Outlook(l, now), words.Reset(l, now)))
}

// forecastAlert words a limit that is near, and names the session to slow down.
func forecastAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	standing := words.Join(words.Percent(l.UsedPercent)+" used", words.BurnRate(l), words.Reset(l, now))
	return windowTitle(snap, l, words.Outlook(l, now)), strings.TrimSpace(words.Burner(snap, l) + "\n" + standing)
}

// reachedAlert words a limit that is reached, with the sessions that it has stopped.
func reachedAlert(snap *state.Snapshot, l state.Limit, stopped []*state.Session, now time.Time) (title, body string) {
	var lines, names []string
	if !l.ResetsAt.IsZero() {
		lines = append(lines, "It resets at "+words.Clock(l.ResetsAt, now)+".")
	}
	for _, s := range stopped {
		names = append(names, sessionName(snap, s))
	}
	if len(names) > 0 {
		lines = append(lines, "Stopped: "+words.Some(names))
	}
	return windowTitle(snap, l, "limit reached"), strings.Join(lines, "\n")
}

// heavyTurnAlert words a turn that took much of a window.
func heavyTurnAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	who := "One turn"
	name := words.PlanName(snap, l.Account)
	if l.LastTurn.Shared {
		who = "Overlapping turns"
	} else if s := snap.Session(l.LastTurn.Session); s != nil {
		name = sessionName(snap, s)
	}
	return fmt.Sprintf("%s took %s of the %s", who, words.Percent(l.LastTurn.Percent), words.PlanWindowName(l.Window)),
		words.Join(name, words.Percent(l.UsedPercent)+" used", words.Reset(l, now))
}

// resetAlert words the reset of an exhausted window. It promises nothing while another is still full.
func resetAlert(snap *state.Snapshot, l state.Limit, now time.Time) (title, body string) {
	title = windowTitle(snap, l, "reset")
	for _, other := range state.LimitsByUrgency(snap.Limits) {
		if other.Account == l.Account && other.Reached() {
			return title, words.Join(words.PlanWindowName(other.Window)+": still at its limit", words.Reset(other, now))
		}
	}
	return title, "You can carry on."
}

// moreAlerts titles a notification that holds several.
func moreAlerts(title string, others int) string { return fmt.Sprintf("%s (+%d more)", title, others) }

// CINews words a notification: "CI failed on shop #42", with the checks that failed.
func CINews(r *state.Repo, news state.CINews) (title, body string) {
	subject := words.RepoName(r) + " " + words.Cut(r.Branch, 40)
	prTitle := ""
	if r.PR != nil {
		subject = fmt.Sprintf("%s #%d", words.RepoName(r), r.PR.Number)
		prTitle = r.PR.Title
	}
	switch news.Kind {
	case state.NewsFailed:
		labels := make([]string, len(news.Checks))
		for i, c := range news.Checks {
			labels[i] = c.Label
		}
		return "CI failed on " + subject, words.Join(words.Cut(strings.Join(labels, ", "), 120), prTitle)
	case state.NewsFinished:
		c := news.Checks[0]
		return fmt.Sprintf("%s %s on %s", words.Cut(c.Label, 60), words.Bucket(c.Bucket), subject), words.Join(words.CheckTime(c, news.At), prTitle)
	case state.NewsReply:
		t := news.Threads[0]
		title = t.Author + " replied on " + subject
		if len(news.Threads) > 1 {
			title = words.Plural(len(news.Threads), "thread") + " got replies on " + subject
		}
		return title, words.ThreadPlace(t) + ": " + words.Excerpt(t.Text, 160)
	default:
		return "CI is green on " + subject, words.Join(words.Plural(r.Count(state.CheckPassed), "check")+" passed", prTitle)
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
