package github

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/sjson"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// spoil has every answer lose what lies at a path, with an error of that kind further down.
func (w *world) spoil(kind, lost, path string) {
	w.answer(func(out http.ResponseWriter, r *http.Request) {
		full := httptest.NewRecorder()
		strict(w, w.github).ServeHTTP(full, r)
		body, _ := sjson.Set(full.Body.String(), lost, nil)
		body, _ = sjson.SetRaw(body, "errors", fmt.Sprintf(`[{"type":%q,"message":"Not now.","path":[%s]}]`, kind, path))
		respond(200, body)(out, r)
	})
}

func TestAnErrorThatIsNotAboutAccessIsRetried(t *testing.T) {
	const commit, commitPath = "data.home.pullRequest.commits.nodes.0.commit", `"home","pullRequest","commits","nodes",0,"commit"`
	for _, kind := range []string{"RESOURCE_LIMITS_EXCEEDED", "SERVICE_UNAVAILABLE", "SOMETHING_NEW"} {
		w := newWorld(t)
		w.checks("a=SUCCESS")
		for lost, path := range map[string]string{
			"data":                        "",
			"data.head":                   `"head"`,
			"data.home.pullRequest":       `"home","pullRequest","reviewThreads"`,
			commit + ".statusCheckRollup": commitPath + `,"statusCheckRollup","contexts"`,
			commit + ".checkSuites":       commitPath + `,"checkSuites"`,
		} {
			w.instead.Store(nil)
			w.wantLine("PR #42 · CI 1/1")
			w.spoil(kind, lost, path)
			r := w.poll(Asked)
			current, stuck := w.hub.Freshness(w.route())
			wait := w.hub.Due(w.route(), Resting, w.now).Sub(w.now)
			if !strings.HasSuffix(r.Trouble, "Not now. Try again in a few minutes.") || r.PR == nil || current || stuck || wait != fastPoll {
				t.Errorf("%s at %s: got %q, a PR: %t, current: %t, stuck: %t, a retry in %s; want the PR kept and a retry in %s",
					kind, lost, r.Trouble, r.PR != nil, current, stuck, wait, fastPoll)
			}
		}
	}
}

func TestATokenThatCannotReadCheckRunsGetsTheOverallState(t *testing.T) {
	w := newWorld(t)
	w.shop.HidesRuns = true
	w.shop.Suites = map[string][]fakehub.Suite{w.commit: {{Workflow: "CI", State: "SUCCESS"}}}
	for word, want := range map[string]state.Bucket{"SUCCESS": state.CheckPassed, "IN_PROGRESS": state.CheckPending, "FAILURE": state.CheckFailed} {
		w.github.Edit(func() {
			w.shop.Checks[w.commit] = []fakehub.Check{{Name: "cla", Status: true, State: "SUCCESS"}, {Name: "test", Workflow: "CI", State: word}}
		})
		r := w.poll(Asked)
		if r.Verdict() != want || len(r.Checks) != 2 || r.Checks[0].Name != rollupName || r.Trouble != "" {
			t.Errorf("%s: got %s with %q and %q, want %s with the overall state and the status", word, r.Verdict(), listed(r), r.Trouble, want)
		}
	}

	w.spoil("FORBIDDEN", "data.home.pullRequest.commits.nodes.0.commit.statusCheckRollup", `"statusCheckRollup","contexts"`)
	r := w.poll(Asked)
	if _, stuck := w.hub.Freshness(w.route()); !stuck || !strings.Contains(r.Trouble, "left out the checks") {
		t.Errorf("with no overall state either, got %q and stuck: %t, want the checks reported as left out", r.Trouble, stuck)
	}
}

func TestAPullRequestOutlivesItsFork(t *testing.T) {
	withUpstream := []string{"remote set-url origin https://github.com/you/shop", "remote add upstream https://github.com/acme/shop"}
	for name, c := range map[string]struct {
		git                     []string
		seenBefore, ownerHidden bool
		commit, want            string
	}{
		"its owner is still named":      {git: withUpstream, commit: "other", want: "#42"},
		"it has our commit":             {git: withUpstream, ownerHidden: true, want: "#42"},
		"it was ours before":            {git: withUpstream, ownerHidden: true, seenBefore: true, commit: "other", want: "#42"},
		"the fork was the only remote":  {git: withUpstream[:1], ownerHidden: true, seenBefore: true, want: "#42"},
		"it may have been a stranger's": {git: withUpstream, ownerHidden: true, commit: "other", want: "Could not resolve to a Repository"},
	} {
		t.Run(name, func(t *testing.T) {
			fork := &fakehub.Repository{Name: "you/shop", Parent: "acme/shop"}
			w := newWorld(t, fork)
			fork.Branches = w.shop.Branches
			w.pull.From = fork.Name
			gittest.RunEach(t, w.dir, c.git...)
			if c.seenBefore {
				w.wantLine("PR #42 · no checks")
			}
			w.github.Edit(func() {
				fork.Name = "deleted/shop"
				w.pull.State = "MERGED"
				w.pull.ForkDeleted = c.ownerHidden
				if c.commit != "" {
					w.pull.Commit = c.commit
				}
			})
			r := w.poll(Asked)
			got := r.Trouble
			if got == "" && r.PR != nil && r.PR.State == "merged" {
				got = fmt.Sprint("#", r.PR.Number)
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %q with %+v, want %q", got, r.PR, c.want)
			}
		})
	}
}
