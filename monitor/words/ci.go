package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// PRName is "PR #42", "PR #42 draft" or "PR #42 merged".
func PRName(pr *state.PullRequest) string {
	name := fmt.Sprint("PR #", pr.Number)
	switch {
	case pr.State != "open":
		return name + " " + pr.State
	case pr.Draft:
		return name + " draft"
	default:
		return name
	}
}

// PRReview is "approved", "changes requested" or "review required" for an open PR, or empty.
func PRReview(pr *state.PullRequest) string {
	if pr.State != "open" {
		return ""
	}
	return strings.ReplaceAll(pr.Review, "_", " ")
}

// PRMerge is "can be merged" or what stands in the way for an open PR, or empty.
func PRMerge(pr *state.PullRequest) string {
	// GitHub calls a draft clean, although it cannot be merged.
	cleanDraft := pr.Draft && pr.Merge == "clean"
	if pr.State != "open" || cleanDraft {
		return ""
	}
	return map[string]string{
		"clean": "can be merged", "conflicts": "has conflicts", "behind": "behind its base branch", "blocked": "merge blocked",
	}[pr.Merge]
}

// NoPR says why a Repo shows no pull request. It is empty while that is unknown.
func NoPR(r *state.Repo) string {
	switch {
	case !r.LacksPR():
		return ""
	case r.Commit == "":
		return "no PR, not pushed yet"
	default:
		return "no PR"
	}
}

// IssueLine is "#17 Tax is rounded twice".
func IssueLine(issue *state.Issue) string { return fmt.Sprintf("#%d %s", issue.Number, issue.Title) }

// CIScore is "4/5": the checks that passed, of those that were not skipped. It is empty with none.
func CIScore(r *state.Repo) string {
	passed, total := r.Score()
	if total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", passed, total)
}

// CILine is "CI 4/5", "CI skipped" or "no checks", or empty when there is nothing to check.
func CILine(r *state.Repo) string {
	switch {
	case r.Commit == "":
		return ""
	case len(r.Checks) == 0:
		return "no checks"
	default:
		return "CI " + cmp.Or(CIScore(r), "skipped")
	}
}

// CheckTally is "1 failed, 2 pending, 4 passed" or "no checks", and says when a PR requires none.
func CheckTally(r *state.Repo) string {
	tallies := make([]tally, len(state.Buckets))
	for i, bucket := range state.Buckets {
		tallies[i] = tally{r.Count(bucket), Bucket(bucket)}
	}
	text := counted("no checks", tallies...)
	switch {
	case r.Expecting && len(r.Checks) == 0:
		return "waiting for checks to start"
	case r.Expecting:
		return Join(text, "more to come")
	case r.NoneRequired():
		return Join(text, "none required")
	default:
		return text
	}
}

// Bucket is "failed", "pending", "cancelled", "passed" or "skipped".
func Bucket(b state.Bucket) string {
	switch b {
	case state.CheckFailed:
		return "failed"
	case state.CheckCancelled:
		return "cancelled"
	case state.CheckPassed:
		return "passed"
	case state.CheckSkipped:
		return "skipped"
	default:
		return "pending"
	}
}

// CheckState is Bucket, or GitHub's word where that says more: "timed out", "queued".
func CheckState(c state.Check) string {
	switch c.State {
	case "", "success", "failure":
		return Bucket(c.Bucket)
	case "in_progress":
		return "running"
	default:
		return strings.ReplaceAll(c.State, "_", " ")
	}
}

// CheckTime is how long a check took or has been running, or empty when that is unknown.
func CheckTime(c state.Check, now time.Time) string {
	d, known := c.Duration(now)
	return When(known, Timer(d))
}

// RepoAge is "read 12m ago" for a result that could not be renewed, and otherwise empty.
func RepoAge(r *state.Repo, now time.Time) string {
	if !r.Stale() {
		return ""
	}
	return "read " + Ago(r.ReadAt, now)
}

// RepoTrouble is a Repo's trouble, with the age of the result that still shows.
func RepoTrouble(r *state.Repo, now time.Time) string {
	if !r.Stale() {
		return r.Trouble
	}
	return r.Trouble + " This result is from " + Ago(r.ReadAt, now) + "."
}

// RepoLine is "PR #42 draft · CI 4/5 · 2 threads", with its age when it could not be renewed.
// It is empty until GitHub has answered.
func RepoLine(r *state.Repo, now time.Time) string {
	var failed, threads string
	name := NoPR(r)
	if r.PR != nil {
		name = PRName(r.PR)
	}
	if n := r.Count(state.CheckFailed); n > 0 {
		failed = Count(n) + " failed"
	}
	if len(r.Threads) > 0 {
		threads = Plural(len(r.Threads), "thread")
	}
	return Join(name, CILine(r), failed, threads, RepoAge(r, now))
}

// RepoName is the repository's name without its owner.
func RepoName(r *state.Repo) string { return r.Name[strings.IndexByte(r.Name, '/')+1:] }
