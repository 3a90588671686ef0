package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func TestPullRequestComesWithItsStandingAndIssue(t *testing.T) {
	w := newWorld(t)
	w.github.Edit(func() { w.pull.Draft, w.pull.Review, w.pull.Merge = true, "CHANGES_REQUESTED", "DIRTY" })
	w.checks("a=SUCCESS", "b=SUCCESS", "c=SKIPPED", "d=QUEUED")
	r := w.wantLine("PR #42 draft · CI 2/3")
	if got := words.Join(r.PR.Title, words.PRReview(r.PR), words.PRMerge(r.PR), words.IssueLine(r.Issue)); got != "Round tax once · changes requested · has conflicts · #17 Tax is a cent off" {
		t.Errorf("got %q, want the title, the review, the conflicts and issue 17", got)
	}
	w.github.Edit(func() { w.shop.Issues = nil })
	if r := w.wantLine("PR #42 draft · CI 2/3"); r.Issue != nil {
		t.Errorf("got %+v for a number that is no issue, want none", r.Issue)
	}
}

func TestLatestRunOfEachCheckCounts(t *testing.T) {
	w := newWorld(t)
	at := func(minute int) time.Time { return w.now.Add(time.Duration(minute-60) * time.Minute) }
	w.github.Edit(func() {
		w.shop.Checks[w.commit] = []fakehub.Check{
			{Name: "rerun", Workflow: "CI", State: "SUCCESS", Started: at(10), Ended: at(12)},
			{Name: "rerun", Workflow: "CI", State: "FAILURE", Started: at(1), Ended: at(2)},
			{Name: "waiting", Workflow: "CI", State: "QUEUED"},
			{Name: "waiting", Workflow: "CI", State: "SUCCESS", Started: at(1), Ended: at(2)},
			{Name: "test", Workflow: "CI", Event: "push", State: "TIMED_OUT", Started: at(1), Ended: at(31)},
			{Name: "test", Workflow: "CI", Event: "pull_request", State: "IN_PROGRESS", Started: at(55)},
			{Name: "test", Workflow: "Nightly", State: "STARTUP_FAILURE"},
			{Name: "deploy", State: "STALE", Started: at(3)},
			{Name: "deploy", Status: true, State: "SUCCESS", Started: at(5)},
			{Name: "deploy", Status: true, State: "ERROR", Started: at(4)},
			{Name: "legal", Status: true, State: "EXPECTED", Started: at(4)},
			{Name: "docs", State: "NEUTRAL"},
		}
	})
	var got []string
	for _, c := range w.poll(Asked).Checks {
		got = append(got, words.Join(c.Label, string(c.Bucket), words.CheckTime(c, w.now)))
	}
	if diff := cmp.Diff([]string{
		"CI / test (push) · fail · 30m", "Nightly / test · fail", "CI / test (pull_request) · pending · 5m", "legal · pending",
		"waiting · pending", "deploy · cancel", "deploy · pass", "rerun · pass · 2m", "docs · skipping",
	}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSecondPagesAreReadBeforeRerunsAreMerged(t *testing.T) {
	w := newWorld(t)
	w.github.Edit(func() {
		checks := []fakehub.Check{{Name: "flaky", State: "FAILURE", Started: w.now.Add(-time.Hour)}}
		for i := range 230 {
			checks = append(checks, fakehub.Check{Name: fmt.Sprint("shard ", i), State: "SUCCESS"})
			w.pull.Threads = append(w.pull.Threads, fakehub.Thread{Resolved: i < 229, Comments: []fakehub.Comment{{Author: "reviewer"}}})
		}
		w.shop.Checks[w.commit] = append(checks, fakehub.Check{Name: "flaky", State: "SUCCESS", Started: w.now}, fakehub.Check{Name: "last", State: "FAILURE"})
	})
	w.wantLine("PR #42 · CI 231/232 · 1 failed · 1 thread")
	w.github.Edit(func() { w.shop.Pulls = nil })
	w.wantLine("no PR · CI 231/232 · 1 failed")
}

func TestNothingToShowIsNeverGreen(t *testing.T) {
	w := newWorld(t)
	for _, step := range []struct {
		change      func()
		line, tally string
		green       bool
	}{
		{func() {}, "PR #42 · no checks", "no checks", false},
		{func() { w.checks("a=SKIPPED") }, "PR #42 · CI skipped", "1 skipped · none required", false},
		{func() { w.checks("a=CANCELLED", "b=SUCCESS") }, "PR #42 · CI 1/2", "1 cancelled, 1 passed · none required", false},
		{func() {
			w.shop.Checks[w.commit] = []fakehub.Check{{Name: "build", Workflow: "CI", State: "SUCCESS", Required: true, MoreJobs: true}}
		}, "PR #42 · CI 1/1", "1 passed · more to come", false},
		{func() { w.shop.Pulls = nil; w.checks("a=SUCCESS") }, "no PR · CI 1/1", "1 passed", true},
		{func() { w.shop.Branches = nil }, "no PR, not pushed yet", "no checks", false},
	} {
		step.change()
		if r := w.wantLine(step.line); words.CheckTally(r) != step.tally || r.Green() != step.green {
			t.Errorf("%s: got %q, green %t; want %q and %t", step.line, words.CheckTally(r), r.Green(), step.tally, step.green)
		}
	}
}

func TestWhichPullRequestIsTheBranchs(t *testing.T) {
	pull := func(number int, from, branch, state string) *fakehub.Pull {
		return &fakehub.Pull{Number: number, From: from, Branch: branch, State: state, Commit: "old"}
	}
	strangers := slices.Repeat([]*fakehub.Pull{pull(99, "stranger/shop", "17-tax", "")}, 40)
	fork := []string{"remote rename origin upstream", "remote add origin https://github.com/You/shop"}
	for name, c := range map[string]struct {
		git   []string
		pulls []*fakehub.Pull
		gone  bool
		want  string
	}{
		"a stranger's branch of the same name": {pulls: strangers, want: "no PR"},
		"ours behind forty strangers'":         {pulls: append(slices.Clone(strangers), pull(7, "", "17-tax", "")), want: "PR #7"},
		"open before newer closed":             {pulls: []*fakehub.Pull{pull(9, "", "17-tax", "CLOSED"), pull(7, "", "17-tax", "")}, want: "PR #7"},
		"merged, and the branch deleted":       {pulls: []*fakehub.Pull{pull(9, "", "17-tax", "MERGED")}, gone: true, want: "PR #9 merged"},
		"merged, and the branch used again":    {pulls: []*fakehub.Pull{pull(9, "", "17-tax", "MERGED")}, want: "no PR"},
		"closed from the default branch":       {git: []string{"switch main"}, pulls: []*fakehub.Pull{pull(9, "", "main", "CLOSED")}, want: "no PR, not pushed yet"},
		"another name on the remote":           {git: []string{"branch -m mine"}, want: "PR #42"},
		"another name by push.default":         {git: []string{"branch -m mine", "update-ref refs/remotes/origin/mine HEAD", "config push.default upstream"}, want: "PR #42"},
		"a new branch that tracks main": {
			git: []string{"update-ref refs/remotes/origin/main HEAD", "switch -c new origin/main"}, pulls: []*fakehub.Pull{pull(9, "", "main", "")}, want: "no PR, not pushed yet",
		},
		"a pull request's own ref":     {git: []string{"switch -c review", "config branch.review.remote origin", "config branch.review.merge refs/pull/99/head"}, pulls: strangers, want: "PR #99"},
		"a fork by pushDefault":        {git: append(fork, "config remote.pushDefault origin"), pulls: []*fakehub.Pull{pull(9, "", "17-tax", ""), pull(8, "you/shop", "17-tax", "")}, want: "PR #8"},
		"a fork by pushRemote":         {git: append(fork, "config branch.17-tax.pushRemote origin"), pulls: []*fakehub.Pull{pull(8, "you/shop", "17-tax", "")}, want: "PR #8"},
		"a fork with no other remote":  {git: []string{"remote set-url origin https://github.com/you/shop"}, pulls: []*fakehub.Pull{pull(8, "you/shop", "17-tax", "")}, want: "PR #8"},
		"a fork named by its address":  {git: []string{"config branch.17-tax.remote https://github.com/you/shop.git"}, pulls: []*fakehub.Pull{pull(8, "you/shop", "17-tax", "")}, want: "PR #8"},
		"an address that git rewrites": {git: []string{"config url.https://github.com/.insteadOf hub/", "remote set-url origin hub/acme/shop"}, want: "PR #42"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t,
				&fakehub.Repository{Name: "you/shop", Parent: "acme/shop", Branches: map[string]string{"17-tax": "old"}},
				&fakehub.Repository{Name: "copier/shop", Pulls: []*fakehub.Pull{pull(1, "acme/shop", "17-tax", "")}})
			gittest.RunEach(t, w.dir, c.git...)
			w.github.Edit(func() {
				if c.pulls != nil {
					w.shop.Pulls = c.pulls
				}
				if c.gone {
					w.shop.Branches = nil
				}
			})
			r := w.poll(Asked)
			if got, _, _ := strings.Cut(words.RepoLine(r, w.now), " · "); got != c.want || r.Trouble != "" {
				t.Errorf("got %q %s, want %q", got, r.Trouble, c.want)
			}
		})
	}
}

func TestIssueNumber(t *testing.T) {
	for branch, want := range map[string]int{
		"17": 17, "17-tax": 17, "fix/17_tax": 17, "issue-17": 17, "17-2fa": 17,
		"tax-17": 0, "3d-view": 0, "1.2.x": 0, "2026-03-10-notes": 0, "release/12": 0, "99999999999-x": 0,
	} {
		if got := issueNumber(branch); got != want {
			t.Errorf("%s: got %d, want %d", branch, got, want)
		}
	}
}

func TestThreadsAreThoseThatWaitForTheUser(t *testing.T) {
	w := newWorld(t)
	theirs, mine := fakehub.Comment{Author: "reviewer", Text: "Why?\r\nSay more."}, fakehub.Comment{Author: fakehub.Viewer, Text: "Because."}
	w.github.Edit(func() {
		w.pull.Threads = []fakehub.Thread{
			{Path: "resolved", Resolved: true, Comments: []fakehub.Comment{theirs}},
			{Path: "answered", Comments: []fakehub.Comment{theirs, mine}},
			{Path: "a.ts", Line: 4, Outdated: true, Comments: []fakehub.Comment{mine, theirs}},
			{Path: "b.ts", Comments: []fakehub.Comment{{Text: "From a deleted account."}, {Author: fakehub.Viewer, Unsent: true}}},
		}
	})
	got := words.ThreadList(w.wantLine("PR #42 · no checks · 2 threads").Threads)
	if diff := cmp.Diff(`1. a.ts:4 (outdated)
   https://github.example/acme/shop/pull/42#discussion_r301
   you:
   > Because.
   reviewer:
   > Why?
   > Say more.

2. b.ts
   https://github.example/acme/shop/pull/42#discussion_r400
   ghost:
   > From a deleted account.
`, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestHostileTextFromGitHubStaysTextAndSecretsAreMasked(t *testing.T) {
	w := newWorld(t)
	secret := "ghp_" + strings.Repeat("s", 36)
	hostile := "\x1b]0;title\a\x1b[2J\u009b31m\u202e\n" + secret
	gittest.RunEach(t, w.dir, "remote set-url origin https://user:hunter2@github.com/acme/shop")
	w.github.Edit(func() {
		w.pull.Title, w.shop.Issues[17] = hostile, hostile
		w.pull.Threads = []fakehub.Thread{{Path: hostile, Comments: []fakehub.Comment{{Author: hostile, Text: hostile}}}}
		w.shop.Checks[w.commit] = []fakehub.Check{
			{Name: hostile, Workflow: hostile, State: "FAILURE", URL: "https://user:hunter2@ci.example/log"},
			{Name: "status", Status: true, State: "FAILURE", URL: "file:///etc/passwd"},
		}
	})
	r := w.wantLine("PR #42 · CI 0/2 · 2 failed · 1 thread")
	shown, _ := json.Marshal(r)
	for name, note := range w.notes {
		shown = slices.Concat(shown, []byte(name), note)
	}
	for _, bad := range []string{`\u001b`, `\u0007`, "\u009b", "\u202e", secret, "hunter2", "file:", fakehub.Token} {
		if bytes.Contains(shown, []byte(bad)) {
			t.Errorf("%q is in %s, want it removed", bad, shown)
		}
	}
	if strings.Contains(r.PR.Title+r.Checks[0].Label+r.Threads[0].Path, "\n") {
		t.Error("a line break is in a one-line text, want none")
	}
}

func TestOldServerIsAskedWithoutTheEventForADay(t *testing.T) {
	w := newWorld(t)
	w.checks("a=SUCCESS")
	refusals := 0
	w.answer(func(out http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("event")) {
			refusals++
			fmt.Fprint(out, `{"errors":[{"message":"Field 'event' doesn't exist on type 'WorkflowRun'"}]}`)
			return
		}
		strict(t, w.github).ServeHTTP(out, r)
	})
	for _, want := range []int{1, 1, 2} {
		if w.wantLine("PR #42 · CI 1/1"); refusals != want {
			t.Errorf("asked for the event %d times, want %d", refusals, want)
		}
		w.now = w.now.Add(13 * time.Hour)
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"commits":{"nodes":[{"commit":{"statusCheckRollup":{"contexts":{"nodes":[null,{"name":"\u001b[2J"}]}}}}]},"reviewThreads":{"nodes":[{"comments":{"nodes":[null]}}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var node pullNode
		_ = json.Unmarshal([]byte(text), &node)
		r := state.Repo{PR: node.pullRequest(), Threads: openThreads(node.ReviewThreads.Nodes)}
		for _, last := range node.Commits.Nodes {
			r.Checks, _ = latestChecks(last.Commit.StatusCheckRollup.Contexts.Nodes)
		}
		if shown := fmt.Sprint(r.PR, r.Checks, r.Threads); strings.ContainsAny(shown, "\x1b\r\a") {
			t.Errorf("got %q, want no control characters", shown)
		}
	})
}
