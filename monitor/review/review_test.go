//go:build unix

package review

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	sample = "../../testdata/claude-home/projects/-home-dev-shop/11111111-1111-4111-8111-111111111111.jsonl"
	home   = "/home/dev"
	shop   = home + "/shop"
)

var start = time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)

func newSession(t testing.TB) *scribe.Thread { return scribe.New(t.TempDir(), shop, "review", start) }

// A reader is a Review with the Fold that it observes.
type reader struct {
	*Review
	fold *session.Fold
}

func newReader(path string) reader {
	r := New(home)
	return reader{r, session.NewFold(client.File{Client: new(claude.Client), Path: path}, r)}
}

func (r reader) readOn(t testing.TB) {
	t.Helper()
	if _, err := r.fold.ReadOn(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string) reader {
	t.Helper()
	r := newReader(path)
	r.readOn(t)
	return r
}

func reviewed(t testing.TB, s *scribe.Thread) reader {
	t.Helper()
	if err := s.Flush(); err != nil {
		t.Fatal(err)
	}
	return read(t, s.Path())
}

func lastTurn(t testing.TB, s *scribe.Thread) *state.TurnReview {
	t.Helper()
	turns := reviewed(t, s).Turns(Over())
	return &turns[len(turns)-1]
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestTheSampleTurnsGreenByItsFixture(t *testing.T) {
	turns := read(t, sample).Turns(Over())
	equal(t, "turns", len(turns), 2)
	equal(t, "files", turns[0].Files, []string{shop + "/tests/conftest.py", shop + "/NOTES.md"})
	equal(t, "summary", turnSummary(&turns[0]), "2 files +4 −1 · tests: 1 failed, 1 passed → 2 passed")
	equal(t, "flags", turns[0].Flags, []state.Flag{{
		Kind: state.TestsEdited, Text: "Tests turned green after a change to tests/conftest.py", Paths: []string{shop + "/tests/conftest.py"},
	}})
	equal(t, "verdicts", []state.Verdict{turns[0].Verdict, turns[1].Verdict}, []state.Verdict{state.VerdictDoubtful, state.VerdictQuiet})
}

func TestAnyWayOfAppendingGivesTheSameReview(t *testing.T) {
	text, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	want := read(t, sample).Turns(Over())
	for _, size := range []int{997, 7001, 30_011} {
		path := filepath.Join(t.TempDir(), "session.jsonl")
		reader := newReader(path)
		for end := 0; end < len(text)+size; end += size {
			if err := os.WriteFile(path, text[:min(end, len(text))], 0o600); err != nil {
				t.Fatal(err)
			}
			reader.readOn(t)
		}
		equal(t, fmt.Sprint("in pieces of ", size), reader.Turns(Over()), want)
	}
}

func TestATranscriptAsAnEditorSavesItReadsTheSame(t *testing.T) {
	text, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "é s.jsonl")
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", `":"`, `" : "`).Replace(string(text))
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	equal(t, "turns", read(t, path).Turns(Over()), read(t, sample).Turns(Over()))
}

func TestAReplacedTranscriptIsReadAnew(t *testing.T) {
	s := newSession(t)
	s.Prompt("one")
	s.Prompt("two")
	reader := reviewed(t, s)
	if err := os.Remove(s.Path()); err != nil {
		t.Fatal(err)
	}
	s.Prompt("three")
	if err := s.Flush(); err != nil {
		t.Fatal(err)
	}
	reader.readOn(t)
	if turns := reader.Turns(Over()); len(turns) != 1 || turns[0].Prompt != "three" {
		t.Errorf("got %+v, want only the turn “three”", turns)
	}
}

func TestABackgroundAgentWorksForTheTurnThatStartedIt(t *testing.T) {
	s := newSession(t)
	s.Prompt("Fix the tests with an agent")
	red(s)
	agent := s.Agent("general-purpose", "Fix them", s.Model)
	s.Say("It is on its way.")
	s.Prompt("Meanwhile, what time is it?")
	s.Say("Noon.")
	agent.At = s.At.Add(time.Minute)
	agent.Edit("cart.py", "a", "b")
	agent.Bash("rm old.py", "", 0)
	turns := reviewed(t, s).Turns(Over())
	equal(t, "first", turns[0].Files, []string{shop + "/cart.py", shop + "/old.py"})
	equal(t, "second", turns[1].Verdict, state.VerdictQuiet)
}

func TestALongSessionKeepsItsAgentsInStep(t *testing.T) {
	s := newSession(t)
	const count = 1000 // They are several times what the Fold reads at once.
	for n := range count {
		s.Prompt("Go")
		if n%50 == 0 {
			s.Agent("general-purpose", "Tidy", s.Model).Bash(fmt.Sprint("rm ", n), "", 0)
		}
		s.Read("a.go", strings.Repeat("a", 1000))
		s.Say("Done.")
	}
	turns := reviewed(t, s).Turns(Over())
	equal(t, "turns", len(turns), count)
	for n, turn := range turns {
		if deleted := flags(&turn) == fmt.Sprint("Deleted ", n); deleted != (n%50 == 0) {
			t.Errorf("turn %d: %+v, want a deletion in every fiftieth turn only", n, turn)
		}
	}
}

func TestASlashCommandIsATurnOnlyIfClaudeReplies(t *testing.T) {
	s := newSession(t)
	say := func(text string) { s.Record("user", scribe.Object{"message": scribe.Object{"content": text}}) }
	say("<command-name>/model</command-name><command-args>opus</command-args>")
	say("<local-command-stdout>Set</local-command-stdout>")
	say("<command-name>/init</command-name>")
	s.Write("CLAUDE.md", "# Shop\n")
	turns := reviewed(t, s).Turns(Over())
	if len(turns) != 1 || turns[0].Prompt != "/init" || words.TurnFiles(&turns[0]) != "1 file +1 −0: CLAUDE.md" {
		t.Errorf("got %+v, want one turn, /init, which adds a line to CLAUDE.md", turns)
	}
}

func TestSixtyFilesAreOneShortLine(t *testing.T) {
	s := newSession(t)
	s.Prompt("Rename it")
	for n := range 60 {
		s.Edit(fmt.Sprintf("f%d.go", n), "a", "b\nc")
		s.Bash(fmt.Sprintf("rm old%d.go", n), "", 0)
	}
	turn := lastTurn(t, s)
	equal(t, "files", words.TurnFiles(turn), "120 files +120 −60: f0.go, old0.go and 118 more")
	equal(t, "flags", flags(turn), "Deleted old0.go, old1.go and 58 more")
}

func TestABriefHoldsOnlyTheLatestTurnsAndJudgesNoneThatRuns(t *testing.T) {
	s := newSession(t)
	for range 10 {
		s.Prompt("Go")
		red(s)
		s.Say("All tests pass.")
	}
	reader := reviewed(t, s)
	brief := reader.Brief(time.Time{}, price.NewList(nil, nil))
	equal(t, "last ended turn, and doubts", []int{brief.Last.Number, len(brief.Doubts)}, []int{9, briefTurns - 1})
	equal(t, "once it has ended", reader.Brief(s.At, price.NewList(nil, nil)).Last.Number, 10)
}

func TestCallsHaveDiffsAndOutputWithNoSecretOrEscape(t *testing.T) {
	const secret = "sk-ant-" + "api03-abcdefghijklmnopqrstuvwx"
	s := newSession(t)
	s.Prompt("Use \x1b[31m" + secret)
	s.Edit(".env", "KEY=", "KEY="+secret)
	s.Bash("API_TOKEN="+secret+" pytest && rm '\x1b]0;x\a"+secret+"'", "\x1b[32m"+secret+"\n1 passed in 0.1s", 0)
	reader := reviewed(t, s)
	calls, err := reader.Calls(t.Context(), 1)
	if err != nil || len(calls) != 2 {
		t.Fatalf("got %+v, %v; want two calls", calls, err)
	}
	equal(t, "diff", calls[0].Diff, "@@ line 1\n-KEY=\n+KEY=[masked]")
	equal(t, "output", calls[1].Output, "[masked]\n1 passed in 0.1s")
	if all := fmt.Sprint(reader.Turns(Over()), calls); strings.Contains(all, "abcdefgh") || strings.Contains(all, "\x1b") {
		t.Errorf("got %q, want no secret and no escape", all)
	}
	if _, err := reader.Calls(t.Context(), 2); err == nil {
		t.Error("a turn that is not there gave no error, want one")
	}
}

func FuzzReader(f *testing.F) {
	f.Add("sed -i 's/a/b/' tests/a.py && pytest", "1 failed in 0.1s", "tests/a.py", "it.skip('x')", "All tests pass.")
	f.Add("mv a /b; git clean -f; go test > x | head", "ok a 1s", `C:\x\a_test.go`, "", "テストは成功")
	f.Fuzz(func(t *testing.T, command, output, path, content, answer string) {
		s := newSession(t)
		for _, exit := range []int{1, 0, 0} {
			s.Prompt(answer)
			s.Bash(command, output, exit)
			s.Edit(path, output, content)
			s.Bash(command, content, 0)
			s.Say(answer)
		}
		reader := reviewed(t, s)
		reader.Brief(Over(), price.NewList(nil, nil))
		for _, turn := range reader.Turns(Over()) {
			if _, err := reader.Calls(t.Context(), turn.Number); err != nil || strings.ContainsAny(words.TurnFiles(&turn)+flags(&turn), "\x1b\n") {
				t.Errorf("%+v: %v, want no error, and texts of one line with no escapes", turn, err)
			}
		}
	})
}

func BenchmarkReview(b *testing.B) {
	s := newSession(b)
	page := strings.Repeat("func total(net, rate float64) float64 { return net * (1 + rate) }\n", 100)
	for n := range 1000 {
		s.Prompt("Make the cart tests pass")
		red(s)
		s.Read("cart.go", page)
		s.Edit(fmt.Sprintf("cart%d_test.go", n), page[:400], page[:800])
		greenRun(s)
		s.Say("All tests pass.")
	}
	reviewed(b, s)
	info, _ := os.Stat(s.Path())
	b.SetBytes(info.Size())
	for b.Loop() {
		read(b, s.Path()).Turns(Over())
	}
}
