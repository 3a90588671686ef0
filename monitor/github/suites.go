package github

import (
	"cmp"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// unrelatedEvents start workflows that run on a branch's latest commit, but are no checks of it.
var unrelatedEvents = []string{
	"branch_protection_rule", "check_run", "check_suite", "create", "delete", "discussion", "discussion_comment", "dynamic", "fork",
	"gollum", "issue_comment", "issues", "label", "milestone", "page_build", "public", "registry_package", "release",
	"repository_dispatch", "schedule", "status", "watch", "workflow_dispatch", "workflow_run",
}

// standIns gives a check for each workflow whose own checks do not tell how it stands. One that is
// queued, awaits approval or could not start has none, and one can fail after its jobs have passed.
func standIns(suites []suiteNode, checks []checkNode) (added []checkNode) {
	listed := map[string]bool{}
	unfavourable := map[string]bool{}
	for _, n := range checks {
		listed[n.CheckSuite.ID] = true
		if !isFavourable(n.check().Bucket) {
			unfavourable[n.CheckSuite.ID] = true
		}
	}
	for _, s := range suites {
		replaced := slices.ContainsFunc(suites, func(other suiteNode) bool {
			return other.origin() == s.origin() && other.CreatedAt.After(s.CreatedAt)
		})
		betweenJobs := listed[s.ID] && s.Status != "COMPLETED"
		if !s.isCheck() || replaced || betweenJobs || unfavourable[s.ID] {
			continue
		}
		if n := s.standIn(); !isFavourable(n.check().Bucket) {
			added = append(added, n)
		}
	}
	return added
}

func isFavourable(b state.Bucket) bool { return b == state.CheckPassed || b == state.CheckSkipped }

// isCheck reports whether the suite bears on the commit. GitHub queues one for every installed app,
// and it stays queued for ever if the app has nothing to say.
func (s suiteNode) isCheck() bool {
	if s.WorkflowRun.Workflow.Name == "" {
		return s.Status == "WAITING" || s.Conclusion == "ACTION_REQUIRED" || s.Conclusion == "STARTUP_FAILURE"
	}
	return !slices.Contains(unrelatedEvents, s.WorkflowRun.Event)
}

func (s suiteNode) standIn() checkNode {
	n := checkNode{
		Name: cmp.Or(s.WorkflowRun.Workflow.Name, "Workflow"), Status: s.Status, Conclusion: s.Conclusion,
		DetailsURL: s.WorkflowRun.URL, URL: s.URL, CheckSuite: s,
	}
	if s.Conclusion == "ACTION_REQUIRED" { // GitHub calls it completed, though it has not begun.
		n.Status = "AWAITING_APPROVAL"
	}
	return n
}
