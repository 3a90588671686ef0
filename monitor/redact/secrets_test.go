package redact

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/assets/modtest"
)

const modMask = "[masked-by-pitwall]"

// readCases gives the lines of a file in testdata/cases. In them «» marks what has to be masked,
// ⏎ is a line break and ⇥ a tab. A ¦ stands for nothing, and keeps secret scanners from matching.
func readCases(t testing.TB, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var cases []string
	signs := strings.NewReplacer("⏎", "\n", "⇥", "\t")
	for line := range strings.Lines(string(content)) {
		cases = append(cases, signs.Replace(strings.TrimRight(line, "\r\n")))
	}
	return cases
}

func allCases(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/cases/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("got %d files of cases and error %v, want some files", len(paths), err)
	}
	var cases []string
	for _, path := range paths {
		cases = append(cases, readCases(t, path)...)
	}
	return cases
}

// split gives the text of a case, and the same with its secrets masked.
func split(marked string) (text, masked string) {
	marked = strings.ReplaceAll(marked, "¦", "")
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		text += part
		masked += []string{part, mask}[i%2]
	}
	return text, masked
}

func loadMod(t testing.TB) *modtest.Module {
	t.Helper()
	return modtest.Load(t, "mask.ts", map[string]any{"masking": Definition()})
}

// maskInMod is the guard's answer, with the display's mask in place of its own.
func maskInMod(t modtest.T, mod *modtest.Module, text string) string {
	t.Helper()
	return strings.ReplaceAll(modtest.Call[string](t, mod, "mask", text), modMask, mask)
}

// check wants the display and the guard to mask just what is marked, and to leave a mask alone.
func check(t *testing.T, mod *modtest.Module, marked string) {
	t.Helper()
	text, want := split(marked)
	if got := Secrets(text); got != want {
		t.Errorf("the display masks %q\n  as %q\nwant %q", text, got, want)
	} else if got := maskInMod(t, mod, text); got != want {
		t.Errorf("the guard masks %q\n  as %q\nwant %q", text, got, want)
	}
	if got := Secrets(want); got != want {
		t.Errorf("the display masks %q again, as %q", want, got)
	}
	if got := maskInMod(t, mod, strings.ReplaceAll(want, mask, modMask)); got != want {
		t.Errorf("the guard masks %q again, as %q", want, got)
	}
}

func TestSecretsAreMaskedAndNothingElse(t *testing.T) {
	mod := loadMod(t)
	for _, marked := range allCases(t) {
		check(t, mod, marked)
	}
}

func TestCasesHoldAmongOtherLines(t *testing.T) {
	mod := loadMod(t)
	for _, marked := range allCases(t) {
		check(t, mod, "É, İ and 🙂 come first.\r\n"+marked+"\r\n\r\nThe end.\r\n")
	}
}

func TestLongValuesAreMaskedToTheirEnd(t *testing.T) {
	mod := loadMod(t)
	long := strings.Repeat("Zk3vQ9xW2m", 500)
	check(t, mod, "AWS_SESSION_TOKEN=«"+long+"» aws s3 ls")
	check(t, mod, `{"password": "«`+long+` and more»", "user": "bob"}`)
	check(t, mod, "Cookie: «a="+long+"; b=2»\nHost: example.com")
	check(t, mod, "«ey¦JhbGciOiJSUzI1NiJ9"+long+".ey¦J"+long+"."+long+"» ends")
}

func TestColourCodesHideNoSecret(t *testing.T) {
	const text = "DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K=swordfish"
	const want = "DB_PASSWORD=" + mask
	if display, guard := Secrets(text), maskInMod(t, loadMod(t), text); display != want || guard != want {
		t.Errorf("the display gives %q and the guard %q, want %q", display, guard, want)
	}
}
