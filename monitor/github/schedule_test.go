package github

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// wantWaits polls once for each wait, and checks that it came that long after the last.
func (w *world) wantWaits(pace Pace, waits ...time.Duration) {
	w.Helper()
	for i, want := range waits {
		before := w.now
		if w.poll(pace); w.now.Sub(before) != want {
			w.Errorf("poll %d came after %s, want %s", i+1, w.now.Sub(before), want)
		}
	}
}

func TestPollsAreFastOnlyWhileThereIsSomethingToWaitFor(t *testing.T) {
	w := newWorld(t)
	w.checks("a=SUCCESS")
	w.wantWaits(Resting, 0, restPoll, restPoll)
	if w.requests.Load() != 4 || w.writes != 1 {
		t.Errorf("%d requests and %d writes at rest, want one request more than polls, and one write", w.requests.Load(), w.writes)
	}
	w.wantWaits(Watched, fastPoll, fastPoll)

	commit := w.push()
	w.wantWaits(Resting, 0, fastPoll)
	w.github.Edit(func() { w.pull.Commit = commit })
	w.checks("a=IN_PROGRESS")
	w.wantWaits(Resting, slices.Repeat([]time.Duration{fastPoll}, 12)...)
	w.checks("a=SUCCESS")
	w.wantWaits(Resting, fastPoll, restPoll)

	w.checks("a=WAITING")
	w.wantWaits(Resting, restPoll, fastPoll)
	w.now = w.now.Add(runFor)
	w.wantWaits(Resting, 0, restPoll)

	w.answer(respond(502, ""))
	w.wantWaits(Watched, fastPoll, fastPoll, 2*fastPoll, 4*fastPoll, 8*fastPoll, 16*fastPoll, restPoll)
	w.now = w.now.Add(-24 * time.Hour)
	w.wantWaits(Resting, 0)
}

func TestPullRequestOpenedByATurnIsFoundSoon(t *testing.T) {
	w := newWorld(t)
	commit := w.push()
	w.github.Edit(func() {
		w.shop.Pulls = nil
		w.shop.Branches["17-tax"] = commit
	})
	w.now = w.now.Add(lookFor)
	w.wantWaits(Resting, 0, restPoll)
	w.hub.Nudge(w.route())
	w.wantWaits(Resting, fastPoll, restPoll)
}

// Polling for each session has used up people's whole quota in minutes.
func TestTwentyBusyBranchesStayUnderATenthOfTheQuota(t *testing.T) {
	w := newWorld(t)
	w.answer(w.github.ServeHTTP) // The queries are those that the other tests validate.
	w.checks("a=IN_PROGRESS")
	var routes []Route
	for i := range 20 {
		route := w.route()
		route.Branch = fmt.Sprint("branch-", i)
		w.shop.Pulls = append(w.shop.Pulls, &fakehub.Pull{Number: 100 + i, Branch: route.Branch, Commit: w.commit})
		routes = append(routes, route, route) // Two clones of each.
	}
	var spent []int64
	for second := 0; second < 2*3600; second += 5 {
		spent = append(spent, w.requests.Load())
		w.now = w.now.Add(5 * time.Second)
		for _, route := range routes {
			w.hub.Poll(t.Context(), route, Watched)
			if age := w.now.Sub(w.hub.Result(route).ReadAt); age > restPoll {
				t.Fatalf("%s was left for %s, want at most %s", route.Branch, age, restPoll)
			}
		}
	}
	var most int64
	for i := 720; i < len(spent); i++ {
		most = max(most, spent[i]-spent[i-720])
	}
	if t.Logf("%d points in the busiest hour", most); most >= usualQuota/10 {
		t.Errorf("spent %d points in an hour, want under %d", most, usualQuota/10)
	}
}

// wantNews polls, and checks the titles of the news that this poll brought and how much stands in all.
func (w *world) wantNews(pace Pace, standing int, want ...string) {
	w.Helper()
	r := w.poll(pace)
	r.Branch = "17-tax"
	var got []string
	for _, news := range r.News {
		if title, _ := alert.CINews(r, news); news.At.Equal(w.now) {
			got = append(got, title)
		}
	}
	if !slices.Equal(got, want) || len(r.News) != standing {
		w.Errorf("got %q with %d standing, want %q with %d", got, len(r.News), want, standing)
	}
}

func TestNewsIsTheFirstFailureAllGreenAndEachReply(t *testing.T) {
	w := newWorld(t)
	w.checks("a=FAILURE")
	w.wantNews(Resting, 0)
	w.checks("a=QUEUED", "b=QUEUED", "c=QUEUED")
	w.wantNews(Resting, 0)
	w.checks("a=FAILURE", "b=SUCCESS", "c=QUEUED")
	w.wantNews(Resting, 1, "CI failed on shop #42")
	w.checks("a=FAILURE", "b=SUCCESS", "c=FAILURE")
	w.wantNews(Resting, 1)
	w.answer(respond(502, ""))
	w.wantNews(Resting, 1)
	w.instead.Store(nil)
	w.wantNews(Resting, 1)
	w.checks("a=QUEUED", "b=SUCCESS", "c=QUEUED")
	w.wantNews(Resting, 0)
	w.checks("a=SUCCESS", "b=SUCCESS", "c=SKIPPED")
	w.wantNews(Resting, 1, "CI is green on shop #42")
	w.wantNews(Resting, 1)

	say := func(author string) {
		w.github.Edit(func() {
			w.pull.Threads[0].Comments = append(w.pull.Threads[0].Comments, fakehub.Comment{Author: author})
		})
	}
	w.github.Edit(func() { w.pull.Threads = []fakehub.Thread{{Path: "a.ts"}} })
	say("reviewer")
	w.wantNews(Resting, 2, "reviewer replied on shop #42")
	w.wantNews(Resting, 2)
	say("other")
	w.wantNews(Resting, 2, "other replied on shop #42")
	say(fakehub.Viewer)
	w.wantNews(Resting, 1)

	commit := w.push()
	w.wantNews(Resting, 0)
	w.github.Edit(func() { w.pull.Commit = commit })
	w.wantNews(Resting, 0)
	w.checks("a=SUCCESS")
	w.wantNews(Resting, 1, "CI is green on shop #42")
}

func TestWatchTellsOfEachCheckOnce(t *testing.T) {
	w := newWorld(t)
	w.checks("a=QUEUED", "b=QUEUED", "c=QUEUED", "d=SUCCESS")
	w.wantNews(Watched, 0)
	w.checks("a=SUCCESS", "b=QUEUED", "c=QUEUED", "d=SUCCESS")
	w.wantNews(Watched, 1, "a passed on shop #42")
	w.checks("a=SUCCESS", "b=FAILURE", "c=QUEUED", "d=SUCCESS")
	w.wantNews(Watched, 2, "CI failed on shop #42")
	w.checks("a=SUCCESS", "b=FAILURE", "c=FAILURE", "d=SUCCESS")
	w.wantNews(Watched, 3, "c failed on shop #42")
	w.wantNews(Watched, 3)
}

func TestWithNoPullRequestOnlyTheUsersOwnPushIsNews(t *testing.T) {
	w := newWorld(t)
	land := func(commit string, ended time.Time) {
		w.github.Edit(func() {
			w.shop.Pulls, w.shop.Branches["17-tax"] = nil, commit
			w.shop.Checks[commit] = []fakehub.Check{{Name: "a", State: "FAILURE", Ended: ended}}
		})
	}
	land(w.commit, w.now)
	w.wantNews(Resting, 0)
	land("a teammate's", w.now)
	w.wantNews(Resting, 0)
	pulledAt := w.now
	land(w.push(), pulledAt)
	w.wantNews(Resting, 0)
	commit := w.push()
	land(commit, w.now.Add(time.Second))
	w.wantNews(Resting, 1, "CI failed on shop 17-tax")
	if r := w.poll(Resting); r.Verdict() != state.CheckFailed || r.Commit != commit {
		t.Errorf("got %+v, want the commit %s to have failed", r, commit)
	}
}
