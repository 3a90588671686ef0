package session

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const samples = "../../testdata/claude-home"

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func liveInputs() Inputs {
	return Inputs{Live: true, Settings: config.Default(), Prices: price.NewList(nil, nil)}
}

// play is a session on Opus with 109k tokens of context, and its reader.
type play struct {
	*scribe.Thread
	Inputs
	t      *testing.T
	reader *Reader
}

func newPlay(t *testing.T) *play {
	s := scribe.New(t.TempDir(), "/home/dev/shop", "s", noon)
	s.Model, s.Context, s.Growth = "claude-opus-5-5", 109_000, 0
	return &play{s, liveInputs(), t, NewReader(client.File{Client: new(claude.Client), Path: s.Path(), Account: s.Account, Session: s.Session})}
}

func (p *play) now() state.Session {
	p.t.Helper()
	if err := p.Flush(); err != nil {
		p.t.Fatal(err)
	}
	view, err := p.reader.Read(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	s, _ := view.Present(p.Inputs, p.At)
	return s
}

func (p *play) cache(phase state.CachePhase, expires time.Time) state.Cache {
	p.t.Helper()
	c := p.now().Cache
	if c.Phase != phase || !c.ExpiresAt.Equal(expires) {
		p.t.Fatalf("the cache is %s until %v, want %s until %v", c.Phase, c.ExpiresAt, phase, expires)
	}
	return c
}

func (p *play) agents(want string) {
	p.t.Helper()
	var got []string
	for _, a := range p.now().Agents {
		got = append(got, fmt.Sprint(strings.Repeat(">", a.Depth), a.Task, " ", a.State))
	}
	if strings.Join(got, ", ") != want {
		p.t.Fatalf("agents: %q, want %q", got, want)
	}
}

func TestCountdownRunsFromTheRequestWithItsOwnLifetime(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	p.cache(state.CacheNone, time.Time{})
	p.Step = 4 * time.Minute // A slow reply does not lengthen it.
	p.Say("done")
	if c := p.cache(state.CacheWarm, noon.Add(time.Hour)); math.Abs(*c.RewriteUSD-0.872) > 1e-9 || !c.WorthAlert {
		t.Errorf("got %+v at $%v, want $0.872 and an alert", c, *c.RewriteUSD)
	}
	p.At = noon.Add(55 * time.Minute)
	p.cache(state.CacheExpiring, noon.Add(time.Hour))

	p.Lifetime, p.Step = 5*time.Minute, time.Second // As when extra usage begins.
	p.Say("again")
	if c := p.cache(state.CacheWarm, noon.Add(time.Hour)); c.WorthAlert || !c.WarnAt.Equal(noon.Add(59*time.Minute)) {
		t.Errorf("got %+v at $%v, want no alert, and a warning a minute ahead", c, *c.RewriteUSD)
	}
}

func TestALargeCacheOfAModelWithNoPriceIsWorthAnAlert(t *testing.T) {
	for tokens, want := range map[int64]bool{109_000: true, 5000: false} {
		p := newPlay(t)
		p.Model = "claude-unheard-of-9"
		p.Context = tokens
		p.Prompt("go")
		p.Say("done")
		if c := p.now().Cache; c.WorthAlert != want || c.RewriteUSD != nil {
			t.Errorf("with %d tokens: got %+v, want no price and worth an alert: %t", tokens, c, want)
		}
	}
}

func TestOnlyAnAnsweredMainRequestWarmsTheCache(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	agent := p.Agent("Explore", "look", "claude-haiku-5-5")
	agent.Wait(30 * time.Minute)
	agent.Say("seen")
	p.Wait(3 * time.Hour)
	p.Prompt("typed after a resume")
	p.Ask()
	p.Refuse(p.At.Add(time.Hour))
	if c := p.cache(state.CacheCold, noon.Add(time.Hour)); c.Cause != state.CausePause {
		t.Error(c.Cause)
	}
}

func TestOldVersionCountsFromThePrecedingUserRecord(t *testing.T) {
	p := newPlay(t)
	respond := func(id string, usage scribe.Object) {
		p.Wait(time.Minute)
		p.Record("assistant", scribe.Object{"message": scribe.Object{"id": id, "model": p.Model, "usage": usage, "content": "text"}})
	}
	p.Prompt("go")
	respond("a", scribe.Object{"cache_creation_input_tokens": 9000, "cache_creation": scribe.Object{"ephemeral_1h_input_tokens": 9000}})
	p.Prompt("more")
	respond("b", scribe.Object{"cache_read_input_tokens": 9000})
	p.cache(state.CacheWarm, noon.Add(61*time.Minute))
	if s := p.now(); s.State != state.Idle || s.Turn.Number != 2 {
		t.Errorf("got %s in turn %d, want idle in 2", s.State, s.Turn.Number)
	}
}

func TestCompactionShowsAtOnce(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	p.Say("done")
	p.Compact(3000)
	c, s := p.cache(state.CacheCold, p.At), p.now()
	trend := []state.ContextPoint{{Tokens: 109_000}, {Tokens: 3000, Compacted: true}}
	if *s.ContextTokens != 3000 || c.Cause != state.CauseCompaction || c.WorthAlert || *c.RewriteUSD != 0.024 || !slices.Equal(s.ContextTrend, trend) {
		t.Errorf("got %+v and %+v, want 3,000 tokens, cold after the compaction, at $0.024", s.Context, c)
	}
}

func TestEachModelHasItsOwnCache(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	p.Say("done")
	choose := func(name string) {
		p.Record("system", scribe.Object{"subtype": "local_command", "content": "<local-command-stdout>Set model to " + name + "</local-command-stdout>"})
	}
	choose("Sonnet 5.5")
	if c := p.cache(state.CacheCold, p.At); c.Cause != state.CauseModel || *c.RewriteUSD != 0.436 || *p.now().Model != "claude-sonnet-5-5" {
		t.Errorf("%+v at $%v", c, *c.RewriteUSD)
	}
	choose("Opus 5.5")
	p.cache(state.CacheWarm, noon.Add(time.Hour))
}

func TestContextAgainstItsWindow(t *testing.T) {
	for _, c := range []struct {
		model              string
		tokens, own        int64
		window, compactsAt int64
		level              state.Level
	}{
		{"claude-opus-5-5", 499_999, 0, 1_000_000, 967_000, state.Fine},
		{"claude-opus-5-5", 800_000, 260_000, 1_000_000, 260_000, state.Caution},
		{"claude-haiku-4-5-20251001", 160_001, 260_000, 200_000, 167_000, state.Critical},
		{"claude-sonnet-4-5[1m]", 10_000, 0, 1_000_000, 967_000, state.Fine},
		{"claude-sonnet-4-5", 300_000, 0, 1_000_000, 967_000, state.Fine},
	} {
		p := newPlay(t)
		p.Model, p.Context, p.Settings.Context.CompactsAt = c.model, c.tokens, c.own
		p.Say("done")
		if s := p.now(); *s.ContextWindow != c.window || s.CompactsAt != c.compactsAt || s.ContextLevel != c.level {
			t.Errorf("%+v: got %d, %d, %s", c, *s.ContextWindow, s.CompactsAt, s.ContextLevel)
		}
	}
}

func TestBackgroundAgentsStayUntilTheyReallyEnd(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	first := p.Agent("general-purpose", "first", p.Model)
	second := p.Agent("Explore", "second", p.Model)
	nested := first.Agent("Plan", "nested", p.Model)
	first.Say("waiting on my own agent")
	p.Say("started")
	p.Prompt("something else")
	p.Say("done")
	p.agents("first running, >nested running, second running")

	nested.End("failed")
	second.End("killed")
	p.agents("first running, >nested failed, second stopped")

	second.At = p.At.Add(time.Second)
	second.Prompt("carry on")
	first.End("completed")
	p.agents("first done, >nested failed, second running")

	p.Entry = client.Entry{PID: 1, StartedAt: second.At.Add(time.Minute)} // A new process resumed the session.
	p.agents("first done, >nested failed, second stopped")
}

func TestAgentsWorkDoesNotClearTheParentsWait(t *testing.T) {
	p := newPlay(t)
	p.Prompt("go")
	agent := p.Agent("Explore", "look", p.Model)
	shell := p.Background("npm run dev")
	p.Use("Bash", scribe.Object{"command": "deploy --key \x1b[31msk-ant-api03-" + strings.Repeat("a1B2", 10)})
	p.Entry = client.Entry{PID: 1, State: state.Waiting, StateSince: p.At}
	agent.Wait(time.Minute)
	agent.Use("Grep", scribe.Object{"pattern": "tax"})

	s := p.now()
	if s.State != state.Waiting || len(s.Running) != 1 || s.Agents[0].Doing.Summary != "tax" || s.Shells[0].Command != "npm run dev" {
		t.Fatalf("got %+v, want it waiting, with a call, an agent and a shell", s)
	}
	if shown := s.Running[0].Summary; strings.Contains(shown, "a1B2a1B2") || strings.Contains(shown, "\x1b") {
		t.Errorf("shows %q", shown)
	}
	if p.Notify(shell, "completed"); len(p.now().Shells) != 0 {
		t.Error("the shell outlived its end")
	}
}

func TestRoles(t *testing.T) {
	for text, want := range map[string]state.Role{
		"Explore:Fix the tests": state.Explorer, "code-reviewer:": state.Reviewer, "Plan:": state.Planner,
		"general-purpose:Write tests for tax": state.Tester, "general-purpose:Write the docs": state.Writer,
		"general-purpose:Add a search box": state.Builder, "general-purpose:Fix the tests": state.Builder,
		"general-purpose:Compare libraries": state.Researcher, "general-purpose:Watch the logs": state.General,
	} {
		kind, task, _ := strings.Cut(text, ":")
		if got := roleOf(kind, task); got != want {
			t.Errorf("%s is a %s, want %s", text, got, want)
		}
	}
}

func sample(t *testing.T, account string, n byte) client.File {
	files, _ := new(claude.Client).List(t.Context(), account)
	return files[slices.IndexFunc(files, func(f client.File) bool { return f.Session[0] == n && f.Agent == "" })]
}

func TestSampleSessionUsesAndFailedServers(t *testing.T) {
	view, err := NewReader(sample(t, samples, '1')).Read(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s, _ := view.Present(liveInputs(), noon)
	tools, skills, servers := view.Usage()
	// The expiry is the one that Claude Code's own status line gave, to the second.
	got := fmt.Sprintln(s.Title, *s.ContextTokens, s.Cache.ExpiresAt.Add(time.Second-1).Unix(), tools[:2], skills, servers)
	if want := "cart tax fix 14988 1798869439 [{Bash 2} {Read 2}] [{release 1}] [{notes 1 } {tracker 0 Connection closed}]\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestWorkOfAnAgent(t *testing.T) {
	files := new(claude.Client).AgentFiles(t.Context(), sample(t, samples, '2'))
	work, err := Work(t.Context(), files[slices.IndexFunc(files, func(f client.File) bool { return strings.HasPrefix(f.Agent, "aea7") })])
	if err != nil || work.Prompt != "List the modules in this project." || work.Result != "One module: cart.py." || len(work.Calls) != 1 || work.Calls[0].EndedAt.IsZero() {
		t.Fatalf("got %+v, %v; want the prompt, one finished call and the result", work, err)
	}
}

func TestAnyCutIntoAppendsAndRestartsGivesTheSameSession(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		source := sample(t, samples, rapid.ByteRange('1', '7').Draw(rt, "session"))
		copied := client.File{Client: new(claude.Client), Path: filepath.Join(t.TempDir(), filepath.Base(source.Path)), Account: t.TempDir(), Session: source.Session}
		present := func(reader *Reader) state.Session {
			view, err := reader.Read(rt.Context())
			if err != nil {
				rt.Fatal(err)
			}
			s, _ := view.Present(liveInputs(), noon)
			s.Transcript, s.Account = "", ""
			return s
		}
		paths := []string{source.Path}
		for _, file := range new(claude.Client).AgentFiles(rt.Context(), source) {
			paths = append(paths, file.Path, claude.MetaPath(file.Path))
		}
		written := map[string]int{}
		grow := func(path string, thousandths int) {
			text, _ := os.ReadFile(path)
			written[path] += (len(text) - written[path]) * thousandths / 1000
			to := filepath.Join(filepath.Dir(copied.Path), strings.TrimPrefix(path, filepath.Dir(source.Path)))
			if err := config.WriteFile(to, text[:written[path]]); err != nil {
				rt.Fatal(err)
			}
		}

		reader := NewReader(copied)
		for range rapid.IntRange(1, 8).Draw(rt, "appends") {
			grow(rapid.SampledFrom(paths).Draw(rt, "file"), rapid.IntRange(0, 1000).Draw(rt, "thousandths"))
			if present(reader); rapid.IntRange(0, 5).Draw(rt, "restart") == 5 {
				reader = NewReader(copied)
			}
		}
		for _, path := range paths {
			grow(path, 1000)
		}
		if diff := cmp.Diff(present(NewReader(source)), present(reader)); diff != "" {
			rt.Fatal(diff)
		}
	})
}
