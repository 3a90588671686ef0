//go:build linux

package demo

import (
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// The made-up GitHub refuses any token but its own, so an answer shows that the user's was not sent.
func TestDemoHasPullRequestsWithoutTheUsersLogin(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("GH_TOKEN", "the-users-own")
	stage, err := Set(t.Context(), home, []string{"sh", "-c", "read line"}, time.Now())
	t.Cleanup(stage.Close)
	if err != nil {
		t.Fatal(err)
	}
	m := monitor.Start(monitor.Options{Paths: stage.Paths, Home: home, Demo: true})
	defer m.Close()
	for project, want := range map[string]string{
		"shop": "42-cart-tax ±3 · PR #57 draft · CI 4/5 · 1 failed · 2 threads",
		"api":  "rate-limiter ±1 · PR #118 · CI 2/2",
		"blog": "site-search ±2 · PR #9 · CI 3/4 · 1 thread",
	} {
		report, err := state.CI.Call(t.Context(), m, stage.dir(project))
		if got := words.Join(words.BranchMarked(report.Git), words.RepoLine(&report.Repo, time.Now()), report.Trouble); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
