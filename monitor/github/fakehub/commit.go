package fakehub

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

func (r *reply) commit(repo *Repository, id string) object {
	var nodes, suites []object
	for i, c := range repo.Checks[id] {
		if repo.HidesRuns && !c.Status {
			r.forbid("statusCheckRollup", "contexts", "nodes", i)
			nodes = append(nodes, nil)
		} else {
			nodes = append(nodes, r.check(repo, c, i+1))
		}
	}
	for i, s := range repo.Suites[id] {
		if repo.HidesRuns {
			r.forbid("checkSuites", "nodes", i)
			suites = append(suites, nil)
		} else {
			suites = append(suites, r.suite(repo, s, 0))
		}
	}
	rollup := object{"state": overall(repo.Checks[id]), "contexts": r.page(nodes)}
	return object{
		"__typename": "Commit", "oid": id, "statusCheckRollup": either(nodes == nil, nil, rollup),
		"checkSuites": object{"nodes": suites[max(len(suites)-100, 0):]},
	}
}

// forbid adds an error whose path starts at the commit.
func (r *reply) forbid(path ...any) {
	r.errors = append(r.errors, object{"type": "FORBIDDEN", "path": path, "message": "Resource not accessible by personal access token"})
}

func (r *reply) check(repo *Repository, c Check, number int) object {
	page := r.link(repo, "runs", number)
	url := cmp.Or(c.URL, page)
	required := either(r.number("number") != 0, c.Required, nil)
	if c.Status {
		return object{
			"__typename": "StatusContext", "context": c.Name, "state": c.State, "createdAt": c.Started, "targetUrl": url, "isRequired": required,
		}
	}
	running := isRunning(c.State)
	suite := Suite{Workflow: c.Workflow, Event: c.Event, Run: c.Run, State: "SUCCESS"}
	if running || c.MoreJobs {
		suite.State = "IN_PROGRESS"
	}
	return object{
		"__typename": "CheckRun", "name": c.Name, "detailsUrl": url, "url": page, "isRequired": required,
		"status": either(running, c.State, "COMPLETED"), "conclusion": either(running, nil, c.State),
		"startedAt": orNull(c.Started), "completedAt": orNull(c.Ended), "checkSuite": r.suite(repo, suite, c.Attempt),
	}
}

func (r *reply) suite(repo *Repository, s Suite, attempt int) object {
	event := cmp.Or(s.Event, "pull_request")
	url := r.link(repo, "actions/runs", s.Run)
	running := isRunning(s.State)
	run := object{"event": event, "runAttempt": attempt, "url": url, "workflow": object{"id": s.Workflow, "name": s.Workflow}}
	return object{
		"id": fmt.Sprint(s.Workflow, "/", event, "/", s.Run), "url": url, "createdAt": time.Unix(int64(s.Run), 0).UTC(),
		"status": either(running, s.State, "COMPLETED"), "conclusion": either(running, nil, s.State),
		"workflowRun": either(s.Workflow == "", nil, run),
	}
}

func isRunning(state string) bool {
	return slices.Contains([]string{"QUEUED", "WAITING", "IN_PROGRESS", "PENDING", "REQUESTED"}, state)
}

// overall is the state of all checks together.
func overall(checks []Check) string {
	state := "SUCCESS"
	for _, c := range checks {
		switch {
		case isRunning(c.State):
			state = "PENDING"
		case !slices.Contains([]string{"SUCCESS", "SKIPPED", "NEUTRAL"}, c.State):
			return "FAILURE"
		}
	}
	return state
}
