package github

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// settledGreen is what makes `ci --watch` exit 0.
func (w *world) settledGreen() bool {
	report := state.RepoReport{Repo: w.hub.Result(w.route())}
	report.Current, report.Stuck = w.hub.Freshness(w.route())
	return report.Settled() && !report.Stuck && report.Verdict() == state.CheckPassed
}

func TestAPushIsAwaitedHoweverGitStoresItsRefs(t *testing.T) {
	for name, c := range map[string]struct {
		reftable, noLog bool
		after           string
	}{
		"a file":             {},
		"packed":             {after: "pack-refs --all"},
		"packed, no log":     {after: "pack-refs --all", noLog: true},
		"a reftable":         {reftable: true},
		"a reftable, no log": {reftable: true, noLog: true},
	} {
		t.Run(name, func(t *testing.T) {
			if c.reftable {
				needReftable(t)
				t.Setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
			}
			w := newWorld(t)
			if c.noLog {
				gittest.RunEach(t, w.dir, "config core.logAllRefUpdates false")
				gittest.RunEach(t, w.dir, "update-ref -d refs/remotes/origin/17-tax", "update-ref refs/remotes/origin/17-tax HEAD")
			}
			w.checks("a=SUCCESS")
			w.now = time.Now()
			if w.poll(Asked); !w.settledGreen() {
				t.Fatal("before the push, got no green, want green")
			}

			time.Sleep(20 * time.Millisecond) // File times are coarse.
			gittest.RunEach(t, w.dir, "commit --allow-empty -m next", "update-ref refs/remotes/origin/17-tax HEAD")
			if c.after != "" {
				gittest.RunEach(t, w.dir, c.after)
			}
			w.now = time.Now()
			if w.settledGreen() {
				t.Error("the poll from before the push counts as green, want another poll")
			}
			w.restart()
			if r := w.poll(Asked); w.settledGreen() || r.Green() {
				t.Error("got green on the previous commit, want to wait")
			}
			commit := gittest.Run(t, w.dir, "rev-parse", "HEAD")
			w.github.Edit(func() { w.pull.Commit = commit })
			w.checks("a=SUCCESS")
			if w.poll(Watched); !w.settledGreen() {
				t.Error("once the new commit has passed, got no green, want green")
			}
		})
	}
}

func needReftable(t *testing.T) {
	if exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() != nil {
		t.Skip("reftable needs git 2.45 or later")
	}
}

func TestAnOldPushIsNotAwaitedBecauseAnotherRefMoved(t *testing.T) {
	for _, format := range []string{"files", "reftable"} {
		t.Run(format, func(t *testing.T) {
			if format == "reftable" {
				needReftable(t)
			}
			gittest.Setenv(t, "GIT_DEFAULT_REF_FORMAT="+format, "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
			w := newWorld(t)
			gittest.RunEach(t, w.dir, "branch other", "pack-refs --all")
			w.now = time.Now()
			w.wantLine("PR #42 · no checks")
		})
	}
}

func TestGitHubThatStaysOnAnOlderCommitIsNeverGreen(t *testing.T) {
	w := newWorld(t)
	w.checks("a=SUCCESS")
	w.push()
	for range 20 {
		if r := w.poll(Watched); r.Green() || w.settledGreen() {
			t.Fatalf("got green %s after the push, want none", w.now.Sub(w.route().pushedAt))
		}
	}
	if _, stuck := w.hub.Freshness(w.route()); !stuck || !strings.Contains(w.poll(Watched).Trouble, "older commit") {
		t.Errorf("got stuck: %t and %q, want the watch to end and say why", stuck, w.poll(Watched).Trouble)
	}

	w.github.Edit(func() { w.pull.Commit = "a teammate's" })
	w.checks("a=SUCCESS")
	if w.poll(Watched); !w.settledGreen() {
		t.Error("got no green for a commit that someone pushed on top, want green")
	}
}

func TestAPushThatGitDidNotNoteIsAwaited(t *testing.T) {
	w := newWorld(t)
	w.checks("a=SUCCESS")
	gittest.RunEach(t, w.dir, "config branch.17-tax.remote https://github.com/acme/shop", "commit --allow-empty -m next")
	if w.poll(Asked); !w.settledGreen() {
		t.Error("before the push, got no green, want green")
	}
	commit := gittest.Run(t, w.dir, "rev-parse", "HEAD")
	w.github.Edit(func() { w.shop.Branches["17-tax"] = commit })
	if w.poll(Asked); w.settledGreen() {
		t.Error("got green while the pull request has the previous commit, want to wait")
	}
}

func TestReadingTheLogOfPushesRunsNoSignatureProgram(t *testing.T) {
	w := newWorld(t)
	sprung := filepath.Join(w.home, "sprung")
	trap := gittest.Write(t, w.home, "trap", "#!/bin/sh\ntouch '"+sprung+"'\n")
	const person = " Test <test@example.com> 1 +0000\n"
	signed := gittest.Write(t, w.home, "signed", "tree "+gittest.Run(t, w.dir, "rev-parse", "HEAD^{tree}")+"\nauthor"+person+"committer"+person+
		"gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\nSigned\n")
	commit := gittest.Run(t, w.dir, "hash-object", "-t", "commit", "-w", signed)
	gittest.RunEach(t, w.dir, "update-ref refs/remotes/origin/17-tax "+commit, "config log.showSignature true")
	gittest.Run(t, w.dir, "config", "gpg.program", trap)
	if got := w.route().earlier; !slices.Equal(got, []string{w.commit}) {
		t.Errorf("got the earlier commits %q, want %s", got, w.commit)
	}
	if _, err := os.Stat(sprung); err == nil {
		t.Error("the repository's gpg.program ran, want it left alone")
	}
}

func TestAPassHidesAFailureOnlyAsItsRerun(t *testing.T) {
	w := newWorld(t)
	run := func(word string, from, to, number, attempt int) fakehub.Check {
		second := func(n int) time.Time { return time.Unix(int64(1_800_000_000+n), 0) }
		return fakehub.Check{Name: "test", Workflow: "CI", State: word, Started: second(from), Ended: second(to), Run: number, Attempt: attempt}
	}
	status := func(word string) fakehub.Check {
		return fakehub.Check{Name: "test", Status: true, State: word, Started: w.now}
	}
	for name, c := range map[string]struct {
		first, second fakehub.Check
		want          state.Bucket
	}{
		"one start time":               {run("FAILURE", 0, 0, 1, 0), run("SUCCESS", 0, 9, 1, 0), state.CheckFailed},
		"one start time, in two runs":  {run("FAILURE", 0, 5, 1, 1), run("SUCCESS", 0, 9, 2, 1), state.CheckFailed},
		"two statuses of one time":     {status("FAILURE"), status("SUCCESS"), state.CheckFailed},
		"two jobs that overlap":        {run("FAILURE", 0, 5, 1, 2), run("SUCCESS", 1, 9, 1, 2), state.CheckFailed},
		"two jobs of a first attempt":  {run("FAILURE", 0, 5, 1, 1), run("SUCCESS", 6, 9, 1, 1), state.CheckFailed},
		"a twin that is still running": {run("IN_PROGRESS", 0, 0, 1, 1), run("SUCCESS", 1, 9, 1, 1), state.CheckPending},
		"a second attempt":             {run("FAILURE", 0, 5, 1, 2), run("SUCCESS", 6, 9, 1, 2), state.CheckPassed},
		"a later run of the workflow":  {run("CANCELLED", 0, 5, 1, 1), run("SUCCESS", 1, 9, 2, 1), state.CheckPassed},
	} {
		for _, checks := range [][]fakehub.Check{{c.first, c.second}, {c.second, c.first}} {
			w.github.Edit(func() { w.shop.Checks[w.commit] = checks })
			if got := w.poll(Asked).Verdict(); got != c.want {
				t.Errorf("%s, with %s first: got %s, want %s", name, checks[0].State, got, c.want)
			}
		}
	}
}

func TestTwoWorkflowsOfOneNameBothCount(t *testing.T) {
	var nodes []checkNode
	for i, word := range []string{"FAILURE", "SUCCESS"} {
		n := checkNode{Name: "test", Status: "COMPLETED", Conclusion: word, StartedAt: time.Unix(int64(i+1), 0)}
		n.CheckSuite.ID = word
		n.CheckSuite.WorkflowRun.Workflow.ID = word
		n.CheckSuite.WorkflowRun.Workflow.Name = "CI"
		nodes = append(nodes, n)
	}
	if checks, _ := latestChecks(nodes); len(checks) != 2 {
		t.Errorf("got %+v, want both checks", checks)
	}
}

// listed is each check as "label=state".
func listed(r *state.Repo) string {
	var checks []string
	for _, c := range r.Checks {
		checks = append(checks, fmt.Sprint(c.Label, "=", c.State))
	}
	return strings.Join(checks, ", ")
}

func TestAWorkflowWithNoCheckToShowForItCounts(t *testing.T) {
	w := newWorld(t)
	w.shop.Checks[w.commit] = []fakehub.Check{{Name: "cla", Status: true, State: "SUCCESS"}, {Name: "lint", Workflow: "Lint", State: "SUCCESS"}}
	type suites = []fakehub.Suite
	for _, pulls := range [][]*fakehub.Pull{w.shop.Pulls, nil} {
		for name, c := range map[string]struct {
			suites suites
			added  string
			want   state.Bucket
		}{
			"awaiting approval":     {suites{{Workflow: "CI", State: "ACTION_REQUIRED"}}, "CI=awaiting_approval, ", state.CheckPending},
			"unreadable, awaiting":  {suites{{State: "ACTION_REQUIRED"}}, "Workflow=awaiting_approval, ", state.CheckPending},
			"queued":                {suites{{Workflow: "CI", State: "QUEUED"}}, "CI=queued, ", state.CheckPending},
			"queued again":          {suites{{Workflow: "Lint", State: "SUCCESS"}, {Workflow: "Lint", State: "PENDING", Run: 1}}, "Lint=pending, ", state.CheckPending},
			"of an unknown event":   {suites{{Workflow: "CI", Event: "new", State: "WAITING"}}, "CI=waiting, ", state.CheckPending},
			"unable to start":       {suites{{Workflow: "CI", State: "STARTUP_FAILURE"}}, "CI=startup_failure, ", state.CheckFailed},
			"failed after its jobs": {suites{{Workflow: "Lint", State: "FAILURE"}}, "Lint=failure, ", state.CheckFailed},
			"run again since":       {suites{{Workflow: "CI", State: "ACTION_REQUIRED"}, {Workflow: "CI", State: "SUCCESS", Run: 1}}, "", state.CheckPassed},
			"an app's, never used":  {suites{{State: "QUEUED"}}, "", state.CheckPassed},
			"a nightly job":         {suites{{Workflow: "Stale", Event: "schedule", State: "FAILURE"}}, "", state.CheckPassed},
		} {
			w.github.Edit(func() {
				w.shop.Pulls = pulls
				w.shop.Suites = map[string]suites{w.commit: c.suites}
			})
			r := w.poll(Asked)
			if want := c.added + "cla=success, lint=success"; listed(r) != want || r.Verdict() != c.want {
				t.Errorf("%s: got %s with %q, want %s with %q", name, r.Verdict(), listed(r), c.want, want)
			}
		}
	}
}
