package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// CINews words a notification: "CI failed on shop #42", with the checks that failed.
func CINews(r *state.Repo, news state.CINews) (title, body string) {
	subject, about := RepoName(r)+" "+Cut(r.Branch, 40), ""
	if r.PR != nil {
		subject, about = fmt.Sprintf("%s #%d", RepoName(r), r.PR.Number), r.PR.Title
	}
	switch news.Kind {
	case state.NewsFailed:
		labels := make([]string, len(news.Checks))
		for i, c := range news.Checks {
			labels[i] = c.Label
		}
		return "CI failed on " + subject, Join(Cut(strings.Join(labels, ", "), 120), about)
	case state.NewsFinished:
		c := news.Checks[0]
		return fmt.Sprintf("%s %s on %s", Cut(c.Label, 60), Bucket(c.Bucket), subject), Join(CheckTime(c, news.At), about)
	case state.NewsReply:
		t := news.Threads[0]
		title = t.Author + " replied on " + subject
		if len(news.Threads) > 1 {
			title = Plural(len(news.Threads), "thread") + " got replies on " + subject
		}
		return title, ThreadPlace(t) + ": " + Excerpt(t.Text, 160)
	default:
		return "CI is green on " + subject, Join(Plural(r.Count(state.CheckPassed), "check")+" passed", about)
	}
}

// Excerpt puts text that is already masked on one short line.
func Excerpt(text string, length int) string {
	return Cut(strings.Join(strings.Fields(text), " "), length)
}

// RepoTrouble is a Repo's trouble, with the age of the result that still shows.
func RepoTrouble(r *state.Repo, now time.Time) string {
	if r.Trouble == "" || r.ReadAt.IsZero() {
		return r.Trouble
	}
	return r.Trouble + " This result is from " + Ago(r.ReadAt, now) + "."
}

// NotGreen says why a watch that has ended is no success, or is empty when it is one.
func NotGreen(r *state.RepoReport) string {
	switch {
	case r.Stuck:
		return cmp.Or(r.Trouble, r.Git.Trouble, Branch(r.Git))
	case r.Commit == "":
		return "the branch is not pushed, so it has no checks"
	case r.Verdict() == state.CheckPassed || r.Verdict() == state.CheckSkipped:
		return ""
	default:
		return CheckTally(&r.Repo)
	}
}
