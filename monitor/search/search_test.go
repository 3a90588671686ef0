package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

// token is made up, and in two parts so that no scanner takes it for a real one.
const token = "ghp_" + "k3Jd8sLq0Zx7Vb2Nm5Tg9Hy4Rf6Ew1Uc8PaQ"

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func sessionsOf(tb testing.TB, account string) []client.File {
	files, _ := new(claude.Client).List(tb.Context(), account)
	slices.SortFunc(files, func(a, b client.File) int { return strings.Compare(a.Agent, b.Agent) })
	return files
}

// found gives the matching line with its words in brackets, or nothing.
func found(tb testing.TB, files []client.File, text string) string {
	query, err := Parse(text)
	must(tb, err)
	match, err := query.Find(tb.Context(), files)
	must(tb, err)
	if match == nil {
		return ""
	}
	shown := string(match.In) + ": "
	done := 0
	for _, mark := range match.Marks {
		shown += match.Line[done:mark[0]] + "«" + match.Line[mark[0]:mark[1]] + "»"
		done = mark[1]
	}
	return shown + match.Line[done:]
}

func TestWhatIsFoundAndWhatIsNot(t *testing.T) {
	account := t.TempDir()
	s := scribe.New(account, "/home/dev/shop", "one", time.Now())
	s.Name("first name")
	s.Prompt("Fix the cart.\nThe tax is wrong for Zürich and ΟΔΟΣ, in der Straße.")
	s.Prompt(`Say "hello" to C:\temp\new & <b>friends</b> 🎉`)
	s.Prompt("Deploy with " + token + " today")
	s.Prompt("<system-reminder>reminded</system-reminder>\ntyped")
	s.Record("user", scribe.Object{"isMeta": true, "message": scribe.Object{"role": "user", "content": "injected"}})
	s.Record("user", scribe.Object{"gitBranch": "fix/rounding", "message": scribe.Object{"role": "user", "content": "go on"}})
	s.Raw(scribe.Object{"type": "last-prompt", "lastPrompt": "bookkeeping"})
	s.Respond("tool_use", scribe.Object{"type": "thinking", "thinking": "pondered"})
	s.Read("docs/opened.md", "returned")
	s.Bash("echo commanded", "printed", 0)
	s.Edit("/home/dev/shop/cart/levy.py", "before", "rewritten")
	agent := s.Agent("Explore", "look", "claude-haiku-4-5")
	agent.Write("/home/dev/shop/cart/delegated.py", "x")
	agent.Say("whispered")
	agent.End("completed")
	s.Say("The cart now rounds the tax once. It doesn’t round each line.")
	s.Say(strings.Repeat("padding ", 80_000) + "needle " + strings.Repeat("more ", 100))
	s.Say("It is no k3Jd of mine")
	s.Name("Checkout repair")
	must(t, s.Flush())
	files := sessionsOf(t, account)

	const taxLine = "prompt: The tax is wrong for "
	for text, want := range map[string]string{
		"CART":                "prompt: Fix the «cart».",
		"tax cart":            "answer: The «cart» now rounds the «tax» once. It doesn’t round each line.",
		"doesn't":             "answer: The cart now rounds the tax once. It «doesn’t» round each line.",
		"ZÜRICH":              taxLine + "«Zürich» and ΟΔΟΣ, in der Straße.",
		"zu\u0308rich οδος":   taxLine + "«Zürich» and «ΟΔΟΣ», in der Straße.",
		"strasse":             taxLine + "Zürich and ΟΔΟΣ, in der «Straße».",
		`"hello" c:\temp <b>`: `prompt: Say «"hello"» to «C:\temp»\new & «<b>»friends</b> 🎉`,
		"deploy":              "prompt: «Deploy» with [masked] today",
		"k3jd":                "answer: It is no «k3Jd» of mine",
		"typed":               "prompt: «typed»",
		"rounding":            "branch: fix/«rounding»",
		"levy":                "file: cart/«levy».py",
		"shop/cart/levy":      "file: /home/dev/«shop/cart/levy».py",
		"delegated":           "file: cart/«delegated».py",
		"repair":              "title: Checkout «repair»",
		"repair levy":         "file: cart/«levy».py",
		"needle":              "answer: …padding padding padding «needle» " + strings.Repeat("more ", 25) + "mo…",
	} {
		if got := found(t, files, text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{
		"cart zebra", token, token[8:20], "reminded", "injected", "bookkeeping", "pondered", "opened", "returned", "commanded",
		"printed", "rewritten", "whispered", "first", "assistant", "input_tokens", "home", "nthe",
	} {
		if got := found(t, files, text); got != "" {
			t.Errorf("%s: got %q, want no match", text, got)
		}
	}
}

// The quick look at a line's JSON must never hide a word, however the JSON spells it.
func FuzzNoWordIsHiddenByItsSpelling(f *testing.F) {
	f.Add("Plain ASCII Text, @AZ[`az{ and long enough", "text")
	f.Add("a \"quote\", C:\\new\ttab <é> 🎉 ẞ İ \u212a", "🎉 é")
	f.Fuzz(func(t *testing.T, text, typed string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		usual, err := json.Marshal(text)
		must(t, err)
		escaped := []byte{'"'}
		for _, unit := range utf16.Encode([]rune(text)) {
			escaped = fmt.Appendf(escaped, `\u%04X`, unit)
		}
		want := foldText(nil, `"`+text+`"`)
		for _, line := range [][]byte{usual, append(escaped, '"')} {
			if got := foldJSON(nil, line); !bytes.Equal(got, want) {
				t.Errorf("%s folds to %q, want %q", line, got, want)
			}
		}
		foldJSON(nil, []byte(text)) // A damaged line must not panic.

		query, _ := Parse(typed) // Too many words give an empty query.
		match := query.excerpt("", text)
		for _, mark := range match.Marks {
			if part := match.Line[mark[0]:mark[1]]; part == "" || !utf8.ValidString(part) {
				t.Errorf("got the mark %q in %q, want whole characters", part, match.Line)
			}
		}
	})
}

// BenchmarkSearch reads the config folder in PITWALL_BENCH_DIR, or a made-up one, on one core.
func BenchmarkSearch(b *testing.B) {
	account := os.Getenv("PITWALL_BENCH_DIR")
	if account == "" {
		account = b.TempDir()
		s := scribe.New(account, "/home/dev/shop", "long", time.Now())
		for range 2000 {
			s.Prompt("Run the tests of the cart")
			s.Read("cart.py", strings.Repeat("return total\n", 200))
			s.Edit("cart.py", "before", "after")
			s.Say(strings.Repeat("The usage of each token is counted. ", 10))
		}
		must(b, s.Flush())
	}
	files := sessionsOf(b, account)
	var size int64
	for _, file := range files {
		size += file.Size
	}
	// The last has words that the JSON of every reply has among its keys.
	for _, text := range []string{"zebrafish", "test", "usage token input"} {
		b.Run(text, func(b *testing.B) {
			query, err := Parse(text)
			must(b, err)
			b.SetBytes(size)
			for b.Loop() {
				for i := range files {
					_, err := query.Find(b.Context(), files[i:i+1])
					must(b, err)
				}
			}
		})
	}
}
