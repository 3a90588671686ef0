package github

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	maxTitle   = 300
	maxComment = 4000
)

// bucket sorts a finished run's conclusion, or a status's state. What is unknown is pending.
func bucket(word string) state.Bucket {
	switch word {
	case "SUCCESS":
		return state.CheckPassed
	case "SKIPPED", "NEUTRAL":
		return state.CheckSkipped
	case "ERROR", "FAILURE", "TIMED_OUT", "ACTION_REQUIRED", "STARTUP_FAILURE":
		return state.CheckFailed
	case "CANCELLED", "STALE":
		return state.CheckCancelled
	default:
		return state.CheckPending
	}
}

func (n checkNode) check() state.Check {
	run := n.CheckSuite.WorkflowRun
	c := state.Check{
		Name: redact.Line(cmp.Or(n.Context, n.Name), maxName), Workflow: redact.Line(run.Workflow.Name, maxName),
		Event: redact.Line(run.Event, maxName), Bucket: state.CheckPending, Required: n.IsRequired,
		StartedAt: n.StartedAt, URL: cmp.Or(link(n.TargetURL), link(n.DetailsURL), link(n.URL)),
	}
	word := n.Status
	if n.Context != "" || n.Status == "COMPLETED" {
		word = cmp.Or(n.State, n.Conclusion)
		c.Bucket = bucket(word)
	}
	if c.Bucket != state.CheckPending {
		c.EndedAt = cmp.Or(n.CompletedAt, n.CreatedAt)
	}
	c.State = redact.Line(strings.ToLower(word), maxName)
	return c
}

// latestChecks keeps the latest run of each check, failures first. more is set while a workflow is
// still going: a job that needs others has no check until they are done.
func latestChecks(nodes []checkNode) (checks []state.Check, more bool) {
	named := map[string]int{}
	inWorkflow := map[[2]string]int{}
	for _, n := range latestRuns(nodes) {
		c := n.check()
		checks = append(checks, c)
		named[c.Name]++
		inWorkflow[[2]string{c.Name, c.Workflow}]++
		workflowRuns := c.Workflow != "" && n.CheckSuite.Status != "" && n.CheckSuite.Status != "COMPLETED"
		more = more || workflowRuns
	}
	for i := range checks {
		c := &checks[i]
		c.Label = c.Name
		if named[c.Name] > 1 && c.Workflow != "" {
			c.Label = c.Workflow + " / " + c.Name
		}
		if inWorkflow[[2]string{c.Name, c.Workflow}] > 1 && c.Event != "" {
			c.Label += " (" + c.Event + ")"
		}
	}
	slices.SortStableFunc(checks, func(a, b state.Check) int {
		return cmp.Or(slices.Index(state.Buckets, a.Bucket)-slices.Index(state.Buckets, b.Bucket), cmp.Compare(a.Label, b.Label))
	})
	return checks, more
}

// openThreads keeps the unresolved threads in which someone else has the last word.
func openThreads(nodes []threadNode) (threads []state.Thread) {
	for _, n := range nodes {
		// A review that the user has not sent yet is no reply.
		sent := slices.DeleteFunc(slices.Clone(n.Comments.Nodes), func(c commentNode) bool { return c.State == "PENDING" })
		if n.IsResolved || len(sent) == 0 || sent[len(sent)-1].ViewerDidAuthor {
			continue
		}
		comments := make([]state.Comment, len(sent))
		for i, c := range sent {
			comments[i] = state.Comment{
				Author: redact.Line(cmp.Or(c.Author.Login, "ghost"), maxName), URL: link(c.URL), At: c.CreatedAt,
				Text: redact.Cut(strings.TrimSpace(redact.Text(c.Body)), maxComment),
			}
		}
		threads = append(threads, state.Thread{
			ID: redact.Line(n.ID, maxName), Path: redact.Line(n.Path, maxTitle), Line: cmp.Or(n.Line, n.OriginalLine), Outdated: n.IsOutdated,
			Comment: comments[len(sent)-1], Earlier: comments[:len(sent)-1], Omitted: max(n.Comments.TotalCount-len(n.Comments.Nodes), 0),
		})
	}
	return threads
}

func (n *pullNode) pullRequest() *state.PullRequest {
	merge := map[string]string{
		"CLEAN": "clean", "HAS_HOOKS": "clean", "UNSTABLE": "clean", "DIRTY": "conflicts", "BEHIND": "behind", "BLOCKED": "blocked",
	}[n.MergeStateStatus]
	if n.Mergeable == "CONFLICTING" {
		merge = "conflicts"
	}
	return &state.PullRequest{
		Number: n.Number, Title: redact.Line(n.Title, maxTitle), URL: link(n.URL), Draft: n.IsDraft, Merge: merge,
		State: redact.Line(strings.ToLower(n.State), maxName), Review: redact.Line(strings.ToLower(n.ReviewDecision), maxName),
	}
}

// link lets through only a web address, without a password: whoever reports a check chooses its link.
func link(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	isWeb := u.Scheme == "https" || u.Scheme == "http"
	if !isWeb || u.Host == "" {
		return ""
	}
	u.User = nil
	return redact.Line(u.String(), 2000)
}
