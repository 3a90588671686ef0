package window

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func ciSnapshot() *state.Snapshot {
	check := func(label string, bucket state.Bucket, word string, took time.Duration) state.Check {
		c := state.Check{Label: label, Bucket: bucket, State: word, StartedAt: noon.Add(-5 * time.Minute), URL: "https://github.example/log"}
		if took > 0 {
			c.EndedAt, c.Required = c.StartedAt.Add(took), new(took > time.Minute)
		}
		return c
	}
	thread := func(path string, line int, text string) state.Thread {
		return state.Thread{ID: path, Path: path, Line: &line, Comment: state.Comment{Author: "reviewer", Text: text, At: noon.Add(-12 * time.Minute)}}
	}
	return &state.Snapshot{
		Accounts: []state.Account{{Dir: "/claude", Connection: state.Connection{Level: state.ConnectMod}}},
		Sessions: []state.Session{
			{ID: "shop", Project: "shop", Title: "cart tax fix", Git: state.SessionGit{
				Known: true,
				Tree: state.Tree{
					Root: "/src/shop", Branch: "17-cart-tax", Upstream: "origin/17-cart-tax", Ahead: new(2), Behind: new(0),
					Changes: &state.Changes{Files: 4, Staged: 1, Modified: 2, Untracked: 1},
				},
				Also: []state.Tree{{Name: "docs", Branch: "main", Changes: &state.Changes{Files: 3}}},
				Dev:  state.DevServer{Dir: "/src/shop", Command: "pnpm run dev", Script: "dev: vite --port 4321", Approval: "v1"},
			}},
			{ID: "api", Project: "api", Git: state.SessionGit{Known: true, Tree: state.Tree{Root: "/src/api", Branch: "main", Changes: &state.Changes{}}}},
		},
		Repos: []state.Repo{
			{Root: "/src/api", Name: "acme/api", Branch: "main", ReadAt: noon, Commit: "9f8e7d6c5b"},
			{
				Root: "/src/shop", Name: "acme/shop", Branch: "17-cart-tax", ReadAt: noon.Add(-3 * time.Minute), Commit: "1a2b3c4d5e",
				PR:    &state.PullRequest{Number: 42, Title: "Round tax once, on the total", State: "open", Draft: true, Review: "changes_requested", Merge: "behind"},
				Issue: &state.Issue{Number: 17, Title: "Cart tax is a cent off"},
				Checks: []state.Check{
					check("test (node 22)", state.CheckFailed, "failure", 134*time.Second), check("browser", state.CheckPending, "in_progress", 0),
					check("build", state.CheckPassed, "success", 71*time.Second), check("lint", state.CheckPassed, "success", 19*time.Second),
					check("deploy", state.CheckSkipped, "skipped", time.Second),
				},
				Threads: []state.Thread{
					thread("src/cart.ts", 42, "This rounds each line and then the total again. Could we keep the cents unrounded until the very end, as the invoice code does?"),
					thread("src/cart.test.ts", 8, "![x](https://example.com/x.png) <b>Please</b> add a case with a discount."),
				},
			},
		},
	}
}

func ciRig(t *testing.T, snap *state.Snapshot) *rig {
	r := newRig(t)
	reply(r, state.StrayDev, nil)
	r.show(snap)
	r.open(state.View{Tab: state.TabCI, Session: "shop"})
	return r
}

func TestCITabShowsTheBranchItsChecksAndThreads(t *testing.T) {
	r := ciRig(t, ciSnapshot())
	r.sees("17-cart-tax", "4 changed files", "1 staged, 2 modified, 1 untracked · 2 ahead", "also changed: docs main ±3",
		"PR #42 draft", "changes requested", "#17 Cart tax is a cent off", "1 failed, 1 pending, 2 passed, 1 skipped", "2/4",
		"2m 14s", "2 review threads waiting for you", "src/cart.ts:42", "[image: x] <b>Please</b>", "no PR · no checks")
	r.until("the tab to hold its topic", func() bool { return r.holds(state.TopicCI) })
	r.shoot("ci")

	r.press("Copy as prompt")
	if copied := fyne.CurrentApp().Clipboard().Content(); !strings.Contains(copied, "1. src/cart.ts:42") || !strings.Contains(copied, "> This rounds") {
		t.Errorf("clipboard: got %q, want the thread's place and its quoted comment", copied)
	}
	r.press("api · main")
	r.sees("No PR", "No checks")
}

func TestCITabKeepsTheLastResultBesideAnError(t *testing.T) {
	snap := ciSnapshot()
	snap.Repos[1].Trouble = "Cannot reach github.com. Check the network or proxy."
	snap.Repos[0] = state.Repo{Root: "/src/api", Name: "acme/api", Branch: "main", Trouble: "Not logged in to GitHub. Run `gh auth login`."}
	r := ciRig(t, snap)
	r.sees("Cannot reach github.com", "This result is from 3m ago.", "PR #42 draft", "test (node 22)")
	r.shoot("ci-offline")
	reply(r, state.CI, state.RepoReport{})
	r.press("Try again")
	if got := asked(r, state.CI); !slices.Equal(got, []string{"/src/shop"}) {
		t.Errorf("refreshed: got %q, want only /src/shop", got)
	}
	r.open(state.View{Session: "api"})
	r.sees("gh auth login", "Clean")
	r.lacks("No PR", "No checks")
}

func TestDevCommandIsShownBeforeItsFirstRun(t *testing.T) {
	r := ciRig(t, ciSnapshot())
	reply(r, state.StartDev, state.None{})
	r.press("Start")
	r.sees("pnpm run dev", "dev: vite --port 4321")
	r.shoot("ci-start")
	r.press("Cancel")
	if got := asked(r, state.StartDev); len(got) != 0 {
		t.Fatalf("started after Cancel: got %v, want none", got)
	}
	r.press("Start")
	r.press("Run")
	if got := asked(r, state.StartDev); !slices.Equal(got, []state.DevOrder{{Dir: "/src/shop", Approval: "v1"}}) {
		t.Errorf("started: got %v, want only /src/shop with approval v1", got)
	}

	running := ciSnapshot()
	dev := &running.Sessions[0].Git.Dev
	dev.Running, dev.HasOutput, dev.Listeners = true, true, []state.DevListener{{Port: 4321, URL: "http://localhost:4321", Name: "node"}}
	r.show(running)
	r.sees("http://localhost:4321")
	r.shoot("ci-running")
	reply(r, state.DevOutput, "first line\n"+strings.Repeat("GET /cart 200\n", 40)+"ready in 212 ms\n")
	r.press("Output")
	r.sees("ready in 212 ms")
	r.lacks("first line")
	r.shoot("ci-output")
	r.press("Show earlier")
	r.sees("first line")
	r.press("Close")
	reply(r, state.StopDev, state.None{})
	r.press("Stop")
	if got := asked(r, state.StopDev); !slices.Equal(got, []string{"/src/shop"}) {
		t.Errorf("stopped: got %q, want only /src/shop", got)
	}
}

func TestDevServerCanBeStoppedAfterItsSessionHasEnded(t *testing.T) {
	r := newRig(t)
	reply(r, state.StrayDev, []state.DevServer{{Dir: "/src/shop", Command: "npm run dev", Running: true}})
	reply(r, state.StopDev, state.None{})
	r.show(&state.Snapshot{})
	r.open(state.View{Tab: state.TabCI})
	r.sees("No live session is selected", "npm run dev")
	r.shoot("ci-empty")
	r.press("Stop")
	if got := asked(r, state.StopDev); !slices.Equal(got, []string{"/src/shop"}) {
		t.Errorf("stopped: got %q, want only /src/shop", got)
	}
}

func TestGitLineOnACardLeadsToTheBranchsChecks(t *testing.T) {
	r := newRig(t)
	reply(r, state.StrayDev, nil)
	r.show(ciSnapshot())
	r.press("shop")
	r.sees("17-cart-tax", "±4", "2 ahead", "also changed: docs main ±3")
	r.shoot("ci-cards")
	r.press("PR #42 draft · CI 2/4 · 1 failed · 2 threads")
	r.sees("Round tax once, on the total")
}
