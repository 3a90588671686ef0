package monitor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/client/codex/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// codexThread starts a thread an hour ago, and has the Monitor find Codex's folder.
func (p *pit) codexThread(name, version string) *scribe.Thread {
	t := scribe.New(codex.UsualAccount(p.home), filepath.Join(p.home, "shop"), name, p.clock().Add(-time.Hour))
	t.Version = version
	t.Limits = []scribe.Window{{Minutes: 300, Used: 20, ResetsAt: p.clock().Add(2 * time.Hour)}}
	p.must(os.MkdirAll(filepath.Dir(codex.LockPath(t.Account, t.ID)), 0o700))
	p.restart()
	return t
}

// loadedThread starts a thread whose lock the test's own process holds, as Codex would.
func (p *pit) loadedThread() *scribe.Thread {
	if runtime.GOOS != "linux" {
		p.t.Skip("only Linux lists its locks")
	}
	p.pass(time.Since(p.clock()) + 2*time.Hour) // A session is no older than its lock, which has the real time.
	t := p.codexThread("cart", codex.Newest)
	t.At = p.clock()
	t.Step = time.Millisecond
	lock := flock.New(codex.LockPath(t.Account, t.ID))
	p.must(lock.Lock())
	p.t.Cleanup(func() { p.must(lock.Close()) })
	return t
}

// after writes a thread's lines, and gives its session.
func (p *pit) after(t *scribe.Thread) *state.Session {
	p.t.Helper()
	p.must(t.Flush())
	session := p.pass(time.Second).Session(t.ID)
	if session == nil {
		p.t.Fatalf("got no session %s, want it live", t.ID)
	}
	t.At = p.clock()
	return session
}

func TestEachResponseOfCodexCountsOnce(t *testing.T) {
	for _, version := range []string{codex.Newest, scribe.Legacy} {
		p := newPit(t)
		main := p.codexThread("main", version)
		main.Prompt("Split the work")
		main.Run("ls", "cart.js", 0)
		agent := main.Agent("reader", "gpt-6-luna")
		agent.Say("It adds.")
		main.Interrupt()
		fork := main.Fork("fork")
		fork.Prompt("Say hello")
		fork.Say("Hello.")
		again := fork.Fork("again")
		again.Prompt("Say it again")
		again.Say("Hello.")
		// A script's two runs can have the same counts, and are still two.
		twins := []*scribe.Thread{p.codexThread("one", version), p.codexThread("other", version)}
		for _, twin := range twins {
			twin.Prompt("Say hello")
			twin.Say("Hello.")
			p.must(twin.Flush())
		}
		check := func(when string) {
			t.Helper()
			p.must(main.Flush())
			want := map[string]int64{main.ID: main.Billed.Total() + agent.Billed.Total()}
			for _, thread := range append(twins, fork, again) {
				want[thread.ID] = thread.Billed.Total()
			}
			report, err := state.Usage.Call(t.Context(), p, state.UsageQuery{By: state.BySession})
			p.must(err)
			for _, row := range report.Rows {
				if got := row.Total(); got != want[row.Key] || len(report.Rows) != len(want) {
					t.Errorf("%s, %s: got %d tokens for %s, of %d sessions; want %d, of %d", version, when, got, row.Label, len(report.Rows), want[row.Key], len(want))
				}
			}
			if len(report.Rows) == 0 || len(report.Unpriced) > 0 {
				t.Errorf("%s, %s: got %+v, want priced rows", version, when, report)
			}
		}
		check("at first")

		p.restart()
		main.Count()
		main.Say("Resumed.")
		if version == codex.Newest {
			main.Compact(4000, "the history")
			p.must(main.Rewind())
			main.Count()
			main.Prompt("Try another way")
			main.Say("Done.")
		}
		check("after more work")

		archive := filepath.Join(main.Account, "archived_sessions")
		p.must(os.Mkdir(archive, 0o700))
		p.must(os.Rename(fork.Path, filepath.Join(archive, filepath.Base(fork.Path))))
		text, err := os.ReadFile(agent.Path)
		p.must(err)
		p.must(os.WriteFile(agent.Path+".zst", zstd.EncodeTo(nil, text), 0o600))
		p.must(os.Remove(agent.Path))
		check("archived and compressed")
		p.Close()
		p.must(os.RemoveAll(p.Paths.Data))
		p.start()
		check("with a new ledger")
	}
}

func TestACodexSessionIsFollowedThroughItsTurns(t *testing.T) {
	p := newPit(t)
	thread := p.loadedThread()
	thread.Prompt("Mend the test")
	thread.Run("go test ./...", "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\tshop\t0.1s", 1)
	agent := thread.Agent("find_the_sign", "gpt-6-luna")
	s := p.after(thread)
	if s.State != state.Busy || s.Title != "Mend the test" || len(s.RunningAgents()) != 1 || s.Agents[0].Role != state.Explorer || *s.ContextWindow != 258_400 {
		t.Errorf("got %+v, want it busy with one explorer, and its window", s)
	}

	agent.Say("It is in cart.go.")
	thread.Edit("cart.go", "a - b", "a + b")
	thread.Run("go test ./...", "ok  \tshop\t0.1s", 0)
	thread.Say("The test passes.")
	thread.Exit("npm run dev", "", 0)
	p.must(thread.Name("cart sign"))
	s = p.after(thread)
	if s.State != state.Idle || s.Attention != state.Finished || s.Says != "The test passes." || s.Title != "cart sign" || s.Agents[0].State != state.AgentDone {
		t.Errorf("got %+v, want it finished under its title, although a command has ended since", s)
	}
	if s.Cache.Phase != state.CacheNone || s.WhenIdle.Choice != "" || s.Review.Last.Verdict != state.VerdictPassed {
		t.Errorf("got %+v, %+v and %+v; want no countdown, no choice for it, and passing tests", s.Cache, s.WhenIdle, s.Review.Last)
	}

	thread.Compact(4000, "the history")
	if s = p.after(thread); s.Attention != "" || *s.ContextTokens != 4000 || s.Partial {
		t.Errorf("after a compaction got %+v, want 4000 tokens, a whole cost and no attention", s)
	}

	p.must(thread.Rewind())
	thread.Prompt("Try again")
	thread.Limits[0].Used = 100
	thread.Fail("usage_limit_exceeded", "You have hit your limit.")
	s = p.after(thread)
	if s.Turn.Number != 2 || s.Attention != state.Limited || !strings.HasPrefix(s.Says, "Stopped by the 5-hour limit until") {
		t.Errorf("after a rewind got %+v, want its second turn stopped by the 5-hour limit", s)
	}
	snap := p.status()
	if len(snap.Limits) != 1 || !snap.Limits[0].Reached() || words.AccountName(snap, snap.Limits[0].Account) != "Codex" {
		t.Errorf("got %+v, want Codex's window, reached", snap.Limits)
	}
	calls, err := state.TurnCalls.Call(t.Context(), p, state.TurnRef{Session: state.SessionRef{Name: thread.ID}, Number: 1})
	if err != nil || !slices.ContainsFunc(calls, func(c state.TurnCall) bool { return strings.Contains(c.Diff, "+a + b") }) {
		t.Errorf("got %+v, %v; want the diff from before the rewind", calls, err)
	}

	thread.Prompt("And again")
	thread.Fail("other", "The stream was cut.")
	if s = p.after(thread); s.Attention != state.Failed || s.Says != "The stream was cut." {
		t.Errorf("got %+v, want it failed", s.Need)
	}
}

func TestACallOfCodexThatStaysOpenMayNeedYou(t *testing.T) {
	p := newPit(t)
	thread := p.loadedThread()
	thread.Prompt("Push it")
	call := thread.Start("git push")
	if s := p.after(thread); s.Attention != "" {
		t.Errorf("at first got %+v, want no need", s.Need)
	}
	s := p.pass(5 * time.Minute).Session(thread.ID)
	if s.State != state.Busy || words.SessionState(s) != "may need you" || s.Says != "shell: git push" || !s.Dismissible() {
		t.Errorf("later got %s, %+v; want it busy, and that it may need the user for the push", s.State, s.Need)
	}
	p.heard("may need you")

	thread.End(call, "git push", "", 0)
	thread.Say("Pushed.")
	thread.Approvals = "never"
	thread.Prompt("Build it")
	thread.Start("make")
	p.after(thread)
	if s = p.pass(time.Hour).Session(thread.ID); s.Attention != "" || p.shown() != 0 {
		t.Errorf("with approvals off got %+v and %d alerts, want none", s.Need, p.shown())
	}
}

func TestWhatNeedsTheModLeavesCodexAlone(t *testing.T) {
	p := newPit(t)
	thread := p.loadedThread()
	thread.Prompt("Say hello")
	thread.Say("Hello.")
	p.after(thread)
	files := func() (names []string) {
		p.must(filepath.WalkDir(thread.Account, func(path string, _ os.DirEntry, err error) error {
			names = append(names, path)
			return err
		}))
		return names
	}
	before := files()

	ctx, ref := t.Context(), state.SessionRef{Name: words.ShortID(thread.ID)}
	_, err := state.Connect.Call(ctx, p, state.ConnectOrder{Level: state.ConnectMod})
	p.must(err)
	p.set("guards.secrets", "true")
	_, compact := state.Compact.Call(ctx, p, ref)
	_, warm := state.Warm.Call(ctx, p, ref)
	_, model := state.SetModel.Call(ctx, p, state.Choice{Session: ref, Value: "opus"})
	_, idle := state.SetWhenIdle.Call(ctx, p, state.IdleOrder{Session: &ref, Choice: state.IdleWarn})
	for i, err := range []error{compact, warm, model, idle} {
		if want := "that works only in a session of Claude Code"; err == nil || err.Error() != want {
			t.Errorf("action %d: got %v, want %q", i, err, want)
		}
	}
	if _, err = state.Connect.Call(ctx, p, state.ConnectOrder{Level: state.ConnectMod, Dirs: []string{thread.Account}}); err == nil {
		t.Error("connecting Codex's folder gave no error, want one")
	}
	audit, err := state.Audit.Call(ctx, p, state.AuditQuery{Sessions: 10})
	snap := p.status()
	if link := snap.Session(thread.ID).Link; err != nil || audit.Found != 0 || link.Unprotected != "" || link.NeedsReload || len(snap.Memory) != 0 {
		t.Errorf("got %v, %d sessions to audit, %+v and the memory %+v; want none of them", err, audit.Found, link, snap.Memory)
	}
	if after := files(); !slices.Equal(after, before) {
		t.Errorf("got the files %q, want still %q", after, before)
	}
}
