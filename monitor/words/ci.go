package words

import (
	"cmp"
	"fmt"
	"slices"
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
	if pr.State != "open" || pr.Draft && pr.Merge == "clean" {
		return ""
	}
	return map[string]string{
		"clean": "can be merged", "conflicts": "has conflicts", "behind": "behind its base", "blocked": "merge blocked",
	}[pr.Merge]
}

// NoPR says why a Repo shows no pull request. It is empty while that is unknown.
func NoPR(r *state.Repo) string {
	switch {
	case r.PR != nil || r.ReadAt.IsZero() || r.Trouble != "":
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
	total := len(r.Checks) - r.Count(state.CheckSkipped)
	if total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", r.Count(state.CheckPassed), total)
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
	switch text := counted("no checks", tallies...); {
	case r.Expecting && len(r.Checks) == 0:
		return "waiting for checks to start"
	case r.Expecting:
		return Join(text, "more to come")
	case len(r.Checks) > 0 && !slices.ContainsFunc(r.Checks, func(c state.Check) bool { return c.Required == nil || *c.Required }):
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
	switch {
	case c.StartedAt.IsZero() || c.Bucket == state.CheckSkipped:
		return ""
	case !c.EndedAt.IsZero():
		return Timer(c.EndedAt.Sub(c.StartedAt))
	case c.State == "in_progress":
		return Timer(now.Sub(c.StartedAt))
	default:
		return ""
	}
}

// RepoAge is "read 12m ago" for a result that could not be renewed, and otherwise empty.
func RepoAge(r *state.Repo, now time.Time) string {
	if r.Trouble == "" || r.ReadAt.IsZero() {
		return ""
	}
	return "read " + Ago(r.ReadAt, now)
}

// RepoLine is "PR #42 draft · CI 4/5 · 2 threads", with its age when it could not be renewed.
// It is empty until GitHub has answered.
func RepoLine(r *state.Repo, now time.Time) string {
	name, failed, threads := NoPR(r), "", ""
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

// RepoView is the CI tab for a session that works on the Repo.
func RepoView(snap *state.Snapshot, r *state.Repo) state.View {
	view := state.View{Tab: state.TabCI}
	if at := slices.IndexFunc(snap.Sessions, func(s state.Session) bool { return s.Git.Root == r.Root }); at >= 0 {
		view.Session = snap.Sessions[at].ID
	}
	return view
}

// LeadingRepo is the Repo that the CI tab's one number is about: that of the live session with that
// id, or else the most pressing. It may be nil.
func LeadingRepo(snap *state.Snapshot, session string) *state.Repo {
	if snap.Session(session) == nil && len(snap.Repos) > 0 {
		return Pressing(snap)[0]
	}
	return snap.Repo(session)
}

// Pressing orders the Repos by their verdicts, those with no checks last.
func Pressing(snap *state.Snapshot) []*state.Repo {
	repos := make([]*state.Repo, len(snap.Repos))
	for i := range repos {
		repos[i] = &snap.Repos[i]
	}
	rank := func(r *state.Repo) uint { return uint(slices.Index(state.Buckets, r.Verdict())) }
	slices.SortStableFunc(repos, func(a, b *state.Repo) int { return cmp.Compare(rank(a), rank(b)) })
	return repos
}
