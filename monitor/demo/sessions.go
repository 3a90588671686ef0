package demo

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

// sessions starts the live ones.
func (s *Stage) sessions(ctx context.Context) error {
	for _, cast := range []struct {
		folder, name string
		ago          time.Duration
		script       func(*Live)
	}{
		{"shop", "cart tax fix", 50 * time.Minute, s.shop},
		{"api", "rate limiter", 140 * time.Minute, s.api},
		{"blog", "site search", 25 * time.Minute, s.blog},
		{"shop/.worktrees/coupons", "coupon codes", 20 * time.Minute, s.coupons},
		{"billing", "invoice export", 200 * time.Minute, s.invoices},
		{"handbook", "broken links", 15 * time.Minute, s.handbook},
		{"blog/.worktrees/comments", "reader comments", 11 * time.Minute, s.comments},
		{"infra", "staging upgrade", 2 * time.Minute, s.staging},
	} {
		process, err := s.spawn(ctx, cast.folder, nil, nil)
		if err != nil {
			return err
		}
		live := &Live{s.thread(cast.folder, cast.name, cast.ago), process.Process.Pid}
		live.Name(cast.name)
		cast.script(live)
		s.Live = append(s.Live, live)
	}
	s.Shop = s.Live[0]
	s.API = s.Live[1]
	s.Blog = s.Live[2]
	return nil
}

// shop turns its tests green by editing a fixture, and now waits for permission to push.
func (s *Stage) shop(t *Live) {
	t.Branch = "42-cart-tax"
	t.Growth = 2600
	t.Step = 9 * time.Second
	t.Servers([]string{"mcp__notes__lookup", "mcp__browser__open", "mcp__browser__click"}, map[string]string{"tracker": "Connection closed"})
	for _, ask := range []string{"How does the cart work out tax?", "Where does the cart round tax?", "Which cart tests cover tax?"} {
		t.Prompt(ask)
		browse(t.Thread, "cart/totals.py", 4)
		t.Call("mcp__notes__lookup", scribe.Object{"query": "tax rules"}, "Prices are net; tax is added last.")
		t.Say("Tax is added to the net total, and rounded once.")
		t.Wait(9 * time.Minute)
	}
	t.Prompt("Make the cart tax tests pass")
	t.Bash("pytest -q", "FAILED tests/test_cart.py::test_total - assert 125.0 == 120.0\n1 failed, 23 passed in 0.41s", 1)
	t.Read("tests/conftest.py", "…")
	t.Edit("cart/totals.py", "    return net * (1 + rate)", "    gross = net * (1 + rate)\n    return round(gross, 2)")
	t.Edit("tests/conftest.py", "    return 0.25", "    return 0.2")
	t.Bash("pytest -q", "24 passed in 0.38s", 0)
	t.Say("All tests pass.")

	t.At = s.Now.Add(-150 * time.Second)
	t.Prompt("Push the cart tax fix")
	t.Call("Skill", scribe.Object{"skill": "release"}, "Launching skill: release")
	s.ask(openCall{
		live: t, tool: "Bash", arguments: scribe.Object{"command": "git push origin 42-cart-tax"},
		output: "42-cart-tax -> 42-cart-tax", closing: "The fix is pushed to 42-cart-tax.",
	})
}

// api has been through a long pause and a compaction, and its cache has minutes left.
func (s *Stage) api(t *Live) {
	t.Model = opus
	t.Effort = "high"
	t.Branch = "rate-limiter"
	t.Growth = 9500
	t.Step = 8 * time.Second
	turn := func(ask string, steps int) {
		t.Prompt(ask)
		browse(t.Thread, "limit/bucket.go", steps)
		t.Say("Done.")
		t.Wait(time.Minute)
	}
	turn("Add a rate limiter to the public API", 5)
	turn("Give the rate limiter a bucket for each API key", 6)
	turn("Make the rate limiter send Retry-After", 4)
	t.Wait(64 * time.Minute)
	turn("Load-test the rate limiter", 5)
	t.Compact(12_000)
	turn("Let the rate limiter allow short bursts", 3)
	t.At = s.Now.Add(-58 * time.Minute)
	t.Prompt("Test the rate limiter and its bursts")
	browse(t.Thread, "limit/bucket.go", 3)
	t.Write("limit/bucket_test.go", "package limit\n\nfunc TestBurst(t *testing.T) {}\n")
	t.At = s.Now.Add(-56 * time.Minute)
	t.Growth = 0
	t.Bash("go test ./...", "ok  \texample.com/api/limit\t0.212s", 0)
	t.Say("The limiter is in, with tests.")
	t.status("idle")
}

// blog has a team of subagents, three of which never finish.
func (s *Stage) blog(t *Live) {
	t.Model = fable
	t.Effort = "xhigh"
	t.Branch = "site-search"
	t.Growth = 3200
	t.Step = 6 * time.Second
	t.Prompt("Add search to the site, with a team of agents")
	t.Background("npm run dev")
	for _, job := range []struct {
		kind, task, model, status string
		steps                     int
	}{
		{"Explore", "Map the content pipeline", haiku, "completed", 9},
		{"Plan", "Plan the search index", opus, "completed", 6},
		{"general-purpose", "Research stemming libraries", sonnet, "failed", 3},
		{"general-purpose", "Keep an eye on the logs", haiku, "killed", 2},
	} {
		agent := t.Agent(job.kind, job.task, job.model)
		browse(agent, "src/content/config.ts", job.steps)
		if job.status == "completed" {
			agent.Say("Posts are Markdown under src/content, and are rendered at build time. An index can be built in the same pass.")
		}
		agent.End(job.status)
	}

	t.At = s.Now.Add(-4 * time.Minute)
	builder := t.Agent("general-purpose", "Build the search box", sonnet)
	s.keepBusy(builder.Agent("general-purpose", "Test keyboard navigation", haiku), "Bash", "command", "npx playwright test search", "npx vitest run search")
	s.keepBusy(builder, "Read", "file_path", s.dir("blog/src/components/Search.tsx"), s.dir("blog/src/lib/index.ts"), s.dir("blog/src/styles/search.css"))
	s.keepBusy(t.Agent("code-reviewer", "Review the index format", opus), "Grep", "pattern", "tokenize", "buildIndex", "SearchDocument")
	docs := t.Agent("general-purpose", "Write the docs for search", sonnet)
	docs.Write("docs/search.md", "# Search\n\nPress / to search.\n")
	docs.Say("docs/search.md explains the index and the shortcut.")
	docs.End("completed")
	t.Say("The team is on it.")
	t.status("busy")
}

// keepBusy has an agent start its next call, with each argument in turn, on every other tick.
func (s *Stage) keepBusy(agent *scribe.Thread, tool, key string, arguments ...string) {
	browse(agent, "src/lib/index.ts", 7)
	agent.Step = 0
	agent.Growth = 150
	call := ""
	ticks := len(s.ticks)
	next := func() error {
		ticks++
		if call != "" && ticks%2 == 1 {
			return nil
		}
		agent.At = s.Now
		if call != "" {
			agent.Result(call, "…", scribe.Object{}, false)
		}
		call = agent.Use(tool, scribe.Object{key: arguments[ticks/2%len(arguments)]})
		return nil
	}
	_ = next()
	s.ticks = append(s.ticks, next)
}
