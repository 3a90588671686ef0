package github

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// An identity is what two runs of one check have in common.
type identity struct {
	context, name string
	origin        origin
}

// An origin is what two runs of one workflow have in common. Two workflows can have one name.
type origin struct{ workflowID, workflow, event, suite string }

func (s suiteNode) origin() origin {
	run := s.WorkflowRun
	if run.Workflow.Name == "" { // Nothing shows that another suite is a later run of this one.
		return origin{suite: s.ID}
	}
	return origin{workflowID: run.Workflow.ID, workflow: run.Workflow.Name, event: run.Event}
}

// latestRuns gives one run of each check: the worst of those that no other has replaced.
func latestRuns(nodes []checkNode) (latest []checkNode) {
	var order []identity
	runs := map[identity][]checkNode{}
	for _, n := range nodes {
		id := identity{n.Context, n.Name, n.CheckSuite.origin()}
		if runs[id] == nil {
			order = append(order, id)
		}
		runs[id] = append(runs[id], n)
	}
	for _, id := range order {
		standing := slices.DeleteFunc(slices.Clone(runs[id]), func(n checkNode) bool {
			return slices.ContainsFunc(runs[id], func(other checkNode) bool { return other.replaces(n) })
		})
		latest = append(latest, slices.MinFunc(standing, func(a, b checkNode) int { return a.rank() - b.rank() }))
	}
	return latest
}

// rank is lower for a more pressing run.
func (n checkNode) rank() int { return slices.Index(state.Buckets, n.check().Bucket) }

// replaces reports whether n is known to be a re-run of other. Two jobs of one workflow can have one
// name too, and then neither may hide the other.
func (n checkNode) replaces(other checkNode) bool {
	sameSuite := n.Context == "" && n.CheckSuite.ID == other.CheckSuite.ID
	switch {
	case sameSuite && n.CheckSuite.WorkflowRun.RunAttempt == 1, other.waits():
		return false
	case n.waits():
		return true
	case !n.began().After(other.began()):
		return false
	case sameSuite && other.Status != "COMPLETED":
		return n.CheckSuite.Status == "COMPLETED" // An app has left the other unfinished.
	case sameSuite:
		return !n.began().Before(other.CompletedAt)
	default:
		return true
	}
}

// waits reports whether a check run has yet to start.
func (n checkNode) waits() bool {
	return n.Context == "" && n.Status != "COMPLETED" && n.StartedAt.IsZero()
}

func (n checkNode) began() time.Time { return cmp.Or(n.StartedAt, n.CreatedAt, n.CompletedAt) }
