//go:build e2e

package e2e

import (
	"bytes"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// pullRequest is PR #42 for the project's branch, on a made-up GitHub.
type pullRequest struct {
	*fakehub.Hub
	repo *fakehub.Repository
	pull *fakehub.Pull
	stop func()
}

func (w *world) pullRequest() *pullRequest {
	w.write("cart.txt", "cart\n")
	w.run("sh", "-c", `git init -q -b 17-tax && git add . && git commit -qm first && git init -q --bare ~/remote &&
		git remote add origin https://github.com/acme/shop && git config "url.$HOME/remote.pushInsteadOf" https://github.com/acme/shop &&
		git push -qu origin HEAD && touch -d '1 hour ago' .git/refs/remotes/origin/17-tax`)
	p := &pullRequest{pull: &fakehub.Pull{Number: 42, Title: "Round <b>tax</b> once", Branch: "17-tax", Draft: true, Commit: w.head()}}
	p.repo = &fakehub.Repository{Name: "acme/shop", Pulls: []*fakehub.Pull{p.pull}, Issues: map[int]string{17: "Tax is off"}}
	p.Hub = fakehub.New(p.repo)
	env, stop, err := fakehub.Serve(w.path("~/gh"), p.Hub)
	must(w.t, err)
	w.t.Cleanup(stop)
	w.env, p.stop = append(w.env, env...), stop
	return p
}

func (w *world) head() string { return strings.TrimSpace(w.run("git", "rev-parse", "HEAD")) }

// checks sets how lint and test stand.
func (p *pullRequest) checks(lint, test string) {
	p.Edit(func() {
		p.repo.Checks = map[string][]fakehub.Check{p.pull.Commit: {{Name: "lint", State: lint}, {Name: "test", State: test}}}
	})
}

// sessionGit waits until the first session's Git passes a test.
func (w *world) sessionGit(what string, holds func(state.SessionGit) bool) (git state.SessionGit) {
	w.t.Helper()
	eventually(w.t, what, func() bool {
		snap, err := state.Status.Call(w.t.Context(), w.backend(), state.None{})
		if err == nil && len(snap.Sessions) > 0 {
			git = snap.Sessions[0].Git
		}
		return holds(git)
	})
	return git
}

func (w *world) awaitGitLine(want string) {
	w.t.Helper()
	w.sessionGit(want, func(git state.SessionGit) bool {
		return git.Known && words.Join(words.TreeLine(git.Tree), words.AlsoChanged(git.Also)) == want
	})
}

func TestPullRequestGoesFromPendingToFailedToGreen(t *testing.T) {
	w := newWorld(t)
	w.write("~/.config/pitwall/config.toml", "[alerts]\nmerge_within = \"0s\"\n")
	p := w.pullRequest()
	p.checks("IN_PROGRESS", "QUEUED")
	s := w.screen()
	w.tray()
	term := w.terminal()
	w.terminal()
	s.row("PR #42 draft · CI 0/2")

	p.checks("IN_PROGRESS", "FAILURE")
	s.notified("CI failed")
	s.row("PR #42 draft · CI 0/2 · 1 failed")
	if asked := len(p.Requests()); asked > 4 {
		t.Errorf("two sessions on one branch made %d requests", asked)
	}
	s.shoot("ci-failed")

	w.api.On("push a fix", fakeapi.Use(fakeapi.Bash("git commit -q --allow-empty -m fix && git push -q")), fakeapi.Say("Pushed."))
	term.turn("push a fix")
	head := w.head()
	p.Edit(func() { p.pull.Commit = head })
	p.checks("SUCCESS", "IN_PROGRESS")
	s.row("CI 1/2")
	eventually(t, "the failure to be withdrawn", func() bool { return s.notified("CI failed").Withdrawn })

	p.checks("SUCCESS", "SUCCESS")
	s.notified("green")
	p.Edit(func() {
		p.pull.Threads = []fakehub.Thread{{Path: "cart.txt", Line: 1, Comments: []fakehub.Comment{{Author: "reviewer", Text: "Why?"}}}}
	})
	eventually(t, "ci to show the thread", func() bool { return w.json("ci").Get("threads.0.text").Str == "Why?" })
	s.notified("replied")
	s.row("PR #42 draft · CI 2/2 · 1 thread")

	var got []string
	for _, n := range s.notifications("") {
		got = append(got, n.Title+": "+n.Body)
	}
	const title = "Round &lt;b&gt;tax&lt;/b&gt; once"
	if want := []string{
		"CI failed on shop #42: test · " + title, "CI is green on shop #42: 2 checks passed · " + title, "reviewer replied on shop #42: cart.txt:1: Why?",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestCIWatchEndsWithTheChecks(t *testing.T) {
	for name, withTray := range map[string]bool{"failing, with no tray": false, "passing, with a tray and no session": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			p := w.pullRequest()
			p.checks("SUCCESS", "IN_PROGRESS")
			end, line, complaint := "FAILURE", "✗ test · failed\n", "pitwall: 1 failed, 1 passed · none required\n"
			var s *screen
			if withTray {
				end, line, complaint, s = "SUCCESS", "✓ test · passed\n", "", w.screen()
				w.tray()
			}
			var out, errs bytes.Buffer
			watch := w.command("pitwall", "ci", "--watch")
			watch.Stdout, watch.Stderr = &out, &errs
			must(t, watch.Start())
			defer time.AfterFunc(patience, func() { _ = watch.Process.Kill() }).Stop()
			eventually(t, "the first poll", func() bool { return len(p.Requests()) >= 2 })
			p.checks("SUCCESS", end)
			if err := watch.Wait(); (err == nil) != withTray || !strings.Contains(out.String(), line) || errs.String() != complaint {
				t.Errorf("%v:\n%s%s", err, &out, &errs)
			}
			if withTray {
				s.notified("test passed on shop #42")
				s.notified("CI is green")
			}
		})
	}
}

func TestCISaysWhatItKnowsWhenGitHubIsAway(t *testing.T) {
	w := newWorld(t)
	if got := w.json("ci").Get("[branch,pr,checks,threads]|@ugly").Raw; got != "[null,null,[],[]]" || w.pitwall("ci") != "not a repository\n" {
		t.Errorf("outside a repository: %s", got)
	}
	p := w.pullRequest()
	if _, errs, err := w.try("pitwall", "ci", "--watch"); err == nil || errs != "pitwall: no checks\n" {
		t.Errorf("watching no checks: %v, %s", err, errs)
	}
	p.checks("SUCCESS", "FAILURE")
	const fields = "[branch,pr.number,issue.title,checks.#.name,checks.#.bucket,git.changes.files]|@ugly"
	const want = `["17-tax",42,"Tax is off",["test","lint"],["fail","pass"],0]`
	if got := w.json("ci"); got.Get(fields).Raw != want || got.Get("trouble").Raw != "null" {
		t.Errorf("got %s", got)
	}
	t.Log(w.pitwall("ci"))

	p.stop()
	if got := w.json("ci"); got.Get(fields).Raw != want || !strings.HasPrefix(got.Get("trouble").Str, "Cannot reach") || got.Get("read_at").Time().IsZero() {
		t.Errorf("offline, got %s", got)
	}
	if out, _, err := w.try("pitwall", "ci", "--watch"); err == nil || !strings.Contains(out, "This result is from") || strings.Contains(out, "o PR") {
		t.Errorf("offline, %v:\n%s", err, out)
	}
}

func TestEnterpriseHostIsReachedThroughAProxyOnlyWithATrustedCertificate(t *testing.T) {
	w := newWorld(t)
	p := w.pullRequest()
	server := httptest.NewTLSServer(p.Hub) // Its certificate is for example.com.
	defer server.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		if near, _, err := http.NewResponseController(out).Hijack(); err == nil {
			defer near.Close()
			_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
		}
	}))
	defer proxy.Close()
	w.write("~/gh/config.yml", "")
	w.write("~/gh/hosts.yml", "example.com:\r\n  oauth_token: "+fakehub.Token+"\r\n")
	w.run("git", "remote", "set-url", "origin", "https://example.com/acme/shop")
	w.env = append(w.env, "HTTPS_PROXY="+proxy.URL)
	if got := w.json("ci").Get("trouble").Str; !strings.Contains(got, "not trusted") || len(p.Requests()) > 0 {
		t.Errorf("got %q after %d requests", got, len(p.Requests()))
	}
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	w.env = append(w.env, "SSL_CERT_FILE="+w.write("~/authority.pem", string(certificate)))
	if got := w.json("ci"); got.Get("pr.number").Int() != 42 {
		t.Errorf("got %s", got)
	}
}

func TestGitLineFollowsTheSessionAndTheUserAndRestsBetween(t *testing.T) {
	w := newWorld(t)
	git := strings.TrimSpace(w.run("sh", "-c", "command -v git"))
	must(t, os.Chmod(w.write("~/bin/git", "#!/bin/sh\necho >>~/git-runs\nexec "+git+` "$@"`), 0o700))
	plain := w.env
	w.env = append(slices.Clone(w.env), "PATH="+w.path("~/bin")+":"+os.Getenv("PATH"))
	w.tray()
	w.env = plain
	term := w.terminal()
	w.awaitGitLine("not a repository")

	w.run("sh", "-c", "git init -q && git commit -q --allow-empty -m first && git init -q ~/docs")
	w.awaitGitLine("main · clean · no upstream")
	w.api.On("write things", fakeapi.Use(fakeapi.Bash("echo a > a")), fakeapi.Use(fakeapi.Bash("cd ~/docs && echo b > b")), fakeapi.Say("Done."))
	term.turn("write things")
	const also = " · no upstream · also changed: docs main ±1"
	w.awaitGitLine("main ±1 · 1 untracked" + also)
	for _, step := range [][2]string{{"git add a", "main ±1 · 1 staged"}, {"git commit -qm a", "main · clean"}, {"git switch -qc fix", "fix · clean"}} {
		began := time.Now()
		w.run("sh", "-c", step[0])
		w.awaitGitLine(step[1] + also)
		t.Logf("%s showed after %s", step[0], time.Since(began))
	}

	// Two sweeps of the stamps fit in this time.
	const quiet = 13 * time.Second
	runs, since := "", time.Now()
	eventually(t, "git to rest", func() bool {
		if now := w.read("~/git-runs"); now != runs {
			runs, since = now, time.Now()
		}
		return time.Since(since) > quiet
	})
	t.Logf("git ran %d times", len(runs))
}

func TestDevServerIsStartedFoundAndEndedWithTheTray(t *testing.T) {
	w := newWorld(t)
	w.write("package.json", `{"scripts": {"dev": "node serve.js"}}`)
	w.write("serve.js", `require("http").createServer((_, r) => r.end()).listen(4655, () => console.log("ready"))`)
	w.tray()
	term := w.terminal()
	dev := w.sessionGit("the dev script", func(git state.SessionGit) bool { return git.Dev.Command == "npm run dev" && !git.Dev.Approved }).Dev
	answers := func() bool {
		response, err := http.Get("http://localhost:4655")
		if err == nil {
			response.Body.Close()
		}
		return err == nil
	}
	start := func(approval string) error {
		_, err := state.StartDev.Call(t.Context(), w.backend(), state.DevOrder{Dir: dev.Dir, Approval: approval})
		return err
	}
	if start("what was shown before the script changed") == nil {
		t.Fatal("it ran a command that was not the one shown")
	}

	must(t, start(dev.Approval))
	w.sessionGit("its port", func(git state.SessionGit) bool {
		return git.Dev.Approved && len(git.Dev.Listeners) == 1 && git.Dev.Listeners[0].Port == 4655
	})
	eventually(t, "its output", func() bool {
		output, _ := state.DevOutput.Call(t.Context(), w.backend(), dev.Dir)
		return strings.Contains(output, "ready")
	})
	_, err := state.StopDev.Call(t.Context(), w.backend(), dev.Dir)
	if must(t, err); answers() {
		t.Fatal("it answers after Stop")
	}

	own := w.start("node", "serve.js")
	eventually(t, "the user's own server", answers)
	term.turn("hello")
	w.sessionGit("the user's own port", func(git state.SessionGit) bool { return len(git.Dev.Listeners) == 1 && !git.Dev.Running })
	must(t, own.Kill())
	w.sessionGit("its end", func(git state.SessionGit) bool { return len(git.Dev.Listeners) == 0 })

	must(t, start(dev.Approval))
	eventually(t, "the server", answers)
	term.kill()
	eventually(t, "it to be listed with no session", func() bool {
		strays, _ := state.StrayDev.Call(t.Context(), w.backend(), state.None{})
		return len(strays) == 1
	})
	w.pitwall("quit")
	eventually(t, "it to end with the tray", func() bool { return !answers() })
}

func TestCIWatchWaitsForThePushedCommit(t *testing.T) {
	for _, format := range []string{"files", "reftable"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			p := w.pullRequest()
			p.checks("SUCCESS", "SUCCESS")
			if format == "reftable" {
				if _, errs, err := w.try("git", "refs", "migrate", "--ref-format=reftable"); err != nil {
					t.Skip("this git cannot move to a reftable: " + errs)
				}
			}
			w.run("sh", "-c", "git commit -q --allow-empty -m next && git push -q && git pack-refs --all")
			var out bytes.Buffer
			watch := w.command("pitwall", "ci", "--watch")
			watch.Stdout = &out
			must(t, watch.Start())
			defer time.AfterFunc(patience, func() { _ = watch.Process.Kill() }).Stop()
			eventually(t, "the first poll", func() bool { return len(p.Requests()) >= 2 })
			head := w.head()
			p.Edit(func() { p.pull.Commit = head })
			p.checks("SUCCESS", "FAILURE")
			if err := watch.Wait(); err == nil || !strings.Contains(out.String(), "✗ test · failed") {
				t.Errorf("got %v, want the new commit's failure:\n%s", err, &out)
			}
		})
	}
}
