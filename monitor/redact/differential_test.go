package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// generatedTexts splices pieces of the cases with signs, with letters on which the two languages
// might differ, and with runs that cross the edge of a window.
func generatedTexts(t *testing.T) *rapid.Generator[string] {
	var texts []string
	for _, marked := range allCases(t) {
		text, _ := split(marked)
		texts = append(texts, text)
	}
	whole := rapid.SampledFrom(texts)
	piece := rapid.Custom(func(t *rapid.T) string {
		letters := []rune(whole.Draw(t, "case"))
		cut := rapid.IntRange(0, len(letters)).Draw(t, "cut")
		if rapid.Bool().Draw(t, "head") {
			return string(letters[:cut])
		}
		return string(letters[cut:])
	})
	sign := rapid.SampledFrom([]string{"\n", "\r\n", "\r", " ", "\t", `\n`, `\`, `"`, "'", "=", ": ", "-", "+", "\x1b[m", "\v", "\u00a0", "\u2028", "İ", "é", "🙂"})
	run := rapid.Custom(func(t *rapid.T) string {
		unit := rapid.SampledFrom([]string{"a", "é", "🙂", " ", "Zk3v"}).Draw(t, "unit")
		return strings.Repeat(unit, rapid.SampledFrom([]int{16, 100, 190, 390, 400}).Draw(t, "count"))
	})
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(whole, piece, sign, run), 1, 30), func(parts []string) string { return strings.Join(parts, "") })
}

func TestDisplayAndGuardAgreeOnGeneratedTexts(t *testing.T) {
	mod := loadMod(t)
	texts := generatedTexts(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			text := texts.Draw(t, "text")
			display := Secrets(text)
			if guard := maskInMod(t, mod, text); guard != display {
				t.Fatalf("the guard gives %q, want the display's %q", guard, display)
			}
			if got, want := strings.Count(display, "\n"), strings.Count(text, "\n"); got != want {
				t.Fatalf("got %d line breaks in %q, want %d", got, display, want)
			}
		}
	})
}
