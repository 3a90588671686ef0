package monitor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A gitPit has the repository shop, whose branch has PR #42 with one check running.
type gitPit struct {
	*pit
	github *fakehub.Hub
	checks []fakehub.Check
}

func newGitPit(t testing.TB) *gitPit {
	gittest.NeedGit(t)
	p := &gitPit{checks: []fakehub.Check{{Name: "test", State: "IN_PROGRESS"}}}
	p.github = fakehub.New(&fakehub.Repository{
		Name: "acme/shop", Pulls: []*fakehub.Pull{{Number: 42, Branch: "tax", Commit: "c"}}, Checks: map[string][]fakehub.Check{"c": p.checks},
	})
	gh, _ := os.MkdirTemp("", "") //nolint:usetesting // TempDir is too long for a socket's path.
	t.Cleanup(func() { os.RemoveAll(gh) })
	env, stop, err := fakehub.Serve(gh, p.github)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	for _, variable := range append(env, "GIT_CONFIG_GLOBAL="+filepath.Join(gh, "none"), "GIT_CONFIG_NOSYSTEM=1") {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	p.pit = newPit(t)
	p.git("", "init -b tax shop")
	p.git("shop", "commit --allow-empty -m first", "remote add origin https://github.com/acme/shop")
	return p
}

func (p *gitPit) git(project string, lines ...string) {
	p.t.Helper()
	for _, line := range lines {
		cmd := exec.Command("git", strings.Fields("-c user.name=Test -c user.email=test@example.com "+line)...)
		cmd.Dir = filepath.Join(p.home, project)
		if out, err := cmd.CombinedOutput(); err != nil {
			p.t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}

// awaitLine lets time creep on, by less than a poll at rest in all, until a session shows so.
func (p *gitPit) awaitLine(r *racer, want string) {
	p.t.Helper()
	var got string
	for start, deadline := p.clock(), time.Now().Add(time.Minute); got != want; time.Sleep(10 * time.Millisecond) {
		step := 250 * time.Millisecond
		if p.clock().Sub(start) > 20*time.Second {
			step = 0
		}
		if snap := p.pass(step); snap.Session(r.Session) != nil && snap.Session(r.Session).Git.Known {
			git := snap.Session(r.Session).Git
			if got = words.Join(words.TreeLine(git.Tree), words.AlsoChanged(git.Also)); snap.Repo(r.Session) != nil {
				got = words.Join(got, words.RepoLine(snap.Repo(r.Session), p.clock()))
			}
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestTwoClonesOfABranchShareOneRowAndOneAlert(t *testing.T) {
	p := newGitPit(t)
	p.git("", "clone shop copy", "-C copy remote set-url origin git@github.com:Acme/shop.git")
	one, two := p.racer("shop"), p.racer("copy")
	one.is("idle")
	two.is("idle")
	p.awaitLine(one, "tax · clean · no upstream · PR #42 · CI 0/1")
	p.awaitLine(two, "tax · clean · up to date · PR #42 · CI 0/1")
	_, err := state.Mute.Call(t.Context(), p, state.Muting{Session: two.Session, Muted: true})
	p.must(err)

	p.github.Edit(func() { p.checks[0].State = "FAILURE" })
	p.awaitLine(one, "tax · clean · no upstream · PR #42 · CI 0/1 · 1 failed")
	p.heard("CI failed on shop #42")
	if menu := fmt.Sprint(glance.Menu(p.status(), p.clock())); strings.Count(menu, "#42 ·") != 2 {
		t.Errorf("got the menu %s, want the pull request in one row and once in its submenu", menu)
	}

	before := len(p.github.Requests())
	p.set("ci.alert", "false")
	p.github.Edit(func() { p.checks[0].State = "SUCCESS" })
	p.pass(5 * time.Minute)
	p.awaitLine(two, "tax · clean · up to date · PR #42 · CI 1/1")
	if p.heard(); p.shown() != 0 || len(p.github.Requests()) != before+1 {
		t.Errorf("%d notifications stand, after %d requests", p.shown(), len(p.github.Requests())-before)
	}
}

func TestWatchSpeaksWithAlertsOffAndEndsWithTheBranch(t *testing.T) {
	p := newGitPit(t)
	p.set("ci.alert", "false")
	r := p.racer("shop")
	r.is("idle")
	p.awaitLine(r, "tax · clean · no upstream · PR #42 · CI 0/1")
	_, err := state.WatchCI.Call(t.Context(), p, state.Watching{Root: r.Cwd, On: true})
	p.must(err)
	p.github.Edit(func() { p.checks[0].State = "CANCELLED" })
	p.pass(15 * time.Second)
	for deadline := time.Now().Add(time.Minute); p.status().Repos[0].Running() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	p.heard("test cancelled on shop #42")

	p.git("shop", "switch -c next")
	if p.awaitLine(r, "next · clean · no upstream · no PR, not pushed yet"); p.status().Repos[0].Watched {
		t.Error("the new branch is watched too")
	}
}

func TestTreeIsReadAfterACommandAndLetGoWhenItIsRemoved(t *testing.T) {
	p := newGitPit(t)
	p.git("shop", "remote remove origin")
	p.git("", "init -b main docs")
	r := p.racer("shop")
	r.Prompt("write")
	r.is("busy")
	p.awaitLine(r, "tax · clean · no upstream")

	for _, file := range []string{"shop/a", "docs/b"} {
		p.must(os.WriteFile(filepath.Join(p.home, file), nil, 0o600))
	}
	r.Bash("touch a && cd ../docs && echo > b", "", 0)
	r.is("busy")
	const also = " · also changed: docs main ±1"
	p.awaitLine(r, "tax ±1 · 1 untracked · no upstream"+also)

	p.must(os.RemoveAll(filepath.Join(r.Cwd, ".git")))
	p.awaitLine(r, "not a repository"+also)
	r.leave()
	for deadline := time.Now().Add(time.Minute); len(p.pass(time.Second).Sessions) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the session never ended")
		}
	}
	if repos := p.status().Repos; len(repos) != 0 {
		t.Errorf("still following %+v", repos)
	}
}

func TestProjectsOwnDevCommandComesFromTheConfigFile(t *testing.T) {
	p := newGitPit(t)
	p.must(config.WriteFile(p.Paths.Config, []byte("\ufeff[ci]\r\ndev_command = \"make\"\r\n[ci.dev_commands]\r\n\"~/shop\" = \"just café\"\r\n")))
	p.restart()
	r := p.racer("shop")
	r.is("idle")
	p.awaitLine(r, "tax · clean · no upstream · PR #42 · CI 0/1")
	if dev := p.status().Sessions[0].Git.Dev; dev.Command != "just café" || dev.Approved {
		t.Errorf("got %+v, want `just café`, not yet approved", dev)
	}
}
