package github

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/sjson"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func respond(status int, body string, header ...string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "application/json")
		out.Header()["Date"] = nil // The test's clock is not the server's.
		for i := 0; i < len(header); i += 2 {
			out.Header().Set(header[i], header[i+1])
		}
		out.WriteHeader(status)
		fmt.Fprint(out, body)
	}
}

// An error must never read as "no PR", nor take away what was known.
func TestEveryFailureIsOneLineBesideTheLastGoodResult(t *testing.T) {
	answering := func(status int, body string, header ...string) func(*world) {
		return func(w *world) { w.answer(respond(status, body, header...)) }
	}
	for want, fail := range map[string]func(*world){
		"Cannot reach github.com":              func(w *world) { w.stop() },
		"gh was not found":                     func(w *world) { gittest.Must(w, os.Remove(filepath.Join(w.home, "gh/hosts.yml"))) },
		"(401). Run `gh auth login`":           answering(401, `{"message":"Bad credentials"}`),
		"(403): SAML enforcement. Check":       answering(403, `{"message":"SAML\nenforcement."}`),
		"(502). Try again":                     answering(502, `<html>`),
		"(302)":                                answering(302, `{}`, "Location", "https://elsewhere.github.com/"),
		"could not be read":                    answering(200, `<html>Log in to this network`),
		"answer was empty":                     answering(200, `{"data":null}`),
		"could not answer: Something went":     answering(200, `{"data":null,"errors":[{"message":"Something went wrong."}]}`),
		"Could not resolve to a Repository":    func(w *world) { w.github.Edit(func() { w.shop.Name = "acme/secret" }) },
		"GitHub has set a rate limit. Wait un": answering(200, `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`),
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			w.checks("a=SUCCESS")
			w.wantLine("PR #42 · CI 1/1")
			fail(w)
			w.now = w.now.Add(12 * time.Minute)
			for _, line := range []string{"PR #42 · CI 1/1 · read 12m ago", "PR #42 · CI 1/1 · read 12m ago", ""} {
				if line == "" {
					clear(w.notes)
				}
				r := w.poll(Asked)
				if got := words.RepoLine(r, w.now); got != line || !strings.Contains(r.Trouble, want) || strings.Contains(r.Trouble, "\n") {
					t.Errorf("got %q and %q, want %q", got, r.Trouble, line)
				}
				w.restart()
			}
		})
	}
}

func TestPartialAnswerGivesWhatCameAndKeepsTheRest(t *testing.T) {
	w := newWorld(t)
	w.checks("a=FAILURE")
	w.wantLine("PR #42 · CI 0/1 · 1 failed")
	w.answer(func(out http.ResponseWriter, r *http.Request) {
		full := httptest.NewRecorder()
		strict(t, w.github).ServeHTTP(full, r)
		body := full.Body.String()
		if strings.Contains(body, "commits") {
			body, _ = sjson.Set(body, "data.home.pullRequest.commits.nodes.0.commit.statusCheckRollup", nil)
			body, _ = sjson.SetRaw(body, "errors", `[{"type":"FORBIDDEN","message":"Not accessible","path":["home","pullRequest","commits","nodes",0,"commit","statusCheckRollup"]}]`)
		}
		respond(200, body)(out, r)
	})
	w.github.Edit(func() { w.pull.Draft = true })
	w.now = w.now.Add(3 * time.Minute)
	const why = " · GitHub left out the checks: Not accessible. Check your access with `gh auth status`."
	w.wantLine("PR #42 draft · CI 0/1 · 1 failed · read 3m ago" + why)
	clear(w.notes)
	w.restart()
	w.wantLine("PR #42 draft · read just now" + why)
}

func TestNoRequestGoesOutWhileGitHubAsksForQuiet(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		header func(now time.Time) []string
		wait   time.Duration
	}{
		"retry-after": {403, func(time.Time) []string { return []string{"Retry-After", "1200"} }, 20 * time.Minute},
		"retry-after a 503": {503, func(now time.Time) []string {
			return []string{"Retry-After", now.Add(time.Minute).UTC().Format(http.TimeFormat)}
		}, time.Minute},
		"no header": {429, func(time.Time) []string { return nil }, time.Minute},
		"quota used up, by a clock that differs from ours": {403, func(now time.Time) []string {
			there := now.Add(-3 * time.Hour)
			return []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", strconv.FormatInt(there.Unix()+600, 10), "Date", there.UTC().Format(http.TimeFormat)}
		}, 10 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			start := w.now
			w.answer(respond(c.status, `{}`, c.header(start)...))
			w.poll(Watched)
			w.instead.Store(nil)
			w.now = start.Add(c.wait - time.Second)
			w.restart()
			if r := w.poll(Asked); w.requests.Load() != 1 || !strings.Contains(r.Trouble, "rate limit") {
				t.Errorf("%d requests, and %q; want one request and a rate limit", w.requests.Load(), r.Trouble)
			}
			if w.wantLine("PR #42 · no checks"); w.now.Sub(start) != c.wait {
				t.Errorf("waited %s, want %s", w.now.Sub(start), c.wait)
			}
		})
	}
}

func TestTokenGoesOnlyToAHostThatTheUserLoggedInTo(t *testing.T) {
	w := newWorld(t)
	gittest.Setenv(t, "GH_ENTERPRISE_TOKEN="+fakehub.Token, "GH_TOKEN="+fakehub.Token)
	for _, host := range []string{"git.corp.example", "github.com.example", "notgithub.com", "tenant.ghe.com", "github.localhost"} {
		gittest.RunEach(t, w.dir, "remote set-url origin https://user:hunter2@"+host+"/acme/shop")
		w.wantLine("The remote is on " + host + ", not GitHub. If that is GitHub Enterprise, run `gh auth login --hostname " + host + "`.")
	}
	if w.requests.Load() != 0 {
		t.Fatalf("sent %+v, want no request", w.github.Requests())
	}

	gittest.RunEach(t, w.dir, "remote set-url origin git@git.corp.example:acme/shop.git")
	gittest.Write(t, w.home, "gh/hosts.yml", "git.corp.example:\n  user: you\n")
	if !w.hub.LoginsChanged() {
		t.Error("the new login went unnoticed, want LoginsChanged")
	}
	if w.wantLine("PR #42 · no checks"); w.github.Requests()[0].Host != "git.corp.example" {
		t.Errorf("asked %s, want git.corp.example", w.github.Requests()[0].Host)
	}
}

func TestTreeThatLeadsNowhereSaysWhy(t *testing.T) {
	w := newWorld(t)
	for _, step := range [][2]string{
		{"remote set-url origin https://gitlab.com/acme/group/shop", "The remote is not a repository on GitHub. Add one that is to see pull requests."},
		{"remote set-url origin acme/shop", "The remote is not a repository on GitHub. Add one that is to see pull requests."},
		{"remote remove origin", "This repository has no remote. Add one on GitHub to see pull requests."},
		{"checkout --detach", "HEAD is detached. Check out a branch to see its pull request."},
	} {
		gittest.RunEach(t, w.dir, step[0])
		w.wantLine(step[1])
	}
}

func TestLoginIsTriedForTheDoctor(t *testing.T) {
	w := newWorld(t)
	for _, c := range []struct {
		hosts, want string
		ok          bool
	}{
		{"github.com:\n  oauth_token: " + fakehub.Token, "logged in to github.com as you", true},
		{"git.corp.example:\n  oauth_token: " + fakehub.Token, "logged in to git.corp.example as you", true},
		{"github.com:\n  oauth_token: expired", "GitHub refused the token (401)", false},
		{"", "No GitHub login", false},
	} {
		gittest.Write(t, w.home, "gh/hosts.yml", c.hosts)
		if ok, text := Login(t.Context(), ""); ok != c.ok || !strings.HasPrefix(text, c.want) {
			t.Errorf("got %t, %q; want %q", ok, text, c.want)
		}
	}
}

// `ci --watch` must not take the green of an earlier poll for the outcome.
func TestResultIsNotCurrentAfterAPushOrAFailure(t *testing.T) {
	w := newWorld(t)
	want := func(when string, current, stuck bool) {
		t.Helper()
		if isCurrent, isStuck := w.hub.Freshness(w.route()); isCurrent != current || isStuck != stuck {
			t.Errorf("%s: current %t, stuck %t; want %t and %t", when, isCurrent, isStuck, current, stuck)
		}
	}
	w.checks("a=SUCCESS")
	w.poll(Asked)
	want("after a poll", true, false)
	w.push()
	want("after a push", false, false)
	w.answer(respond(502, ""))
	for range maxFailures - 1 {
		w.poll(Watched)
		want("after a failure", false, false)
	}
	w.poll(Watched)
	want("after many", false, true)
}
