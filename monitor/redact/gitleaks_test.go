package redact

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	regexpsyntax "regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/pitwall-tray/pitwall/e2e/wine/winetest"
)

// The rules of gitleaks are the oracle for which vendors to cover. They are read from its module,
// and are no dependency: compiling them takes several times as long as the status line does.
const gitleaksModule = "github.com/zricethezav/gitleaks/v8@v8.30.1"

type gitleaksRule struct {
	ID, Regex string
}

func gitleaksRules(t *testing.T) []gitleaksRule {
	winetest.Skip(t, "there is neither Go for Windows nor a network to download the rules with")
	download := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", gitleaksModule)
	download.Dir = t.TempDir() // Outside this module, so that go.sum stays as it is.
	answer, err := download.Output()
	if err != nil {
		t.Fatalf("downloading gitleaks: %v\n%s", err, answer)
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(answer, &module); err != nil {
		t.Fatal(err)
	}
	var config struct{ Rules []gitleaksRule }
	if err := toml.Unmarshal(must(os.ReadFile(filepath.Join(module.Dir, "config", "gitleaks.toml"))), &config); err != nil {
		t.Fatal(err)
	}
	return config.Rules
}

// sample makes up a text that matches an expression, of printable ASCII as far as it can.
func sample(random *rand.Rand, re *regexpsyntax.Regexp) string {
	switch re.Op {
	case regexpsyntax.OpLiteral:
		return string(re.Rune)
	case regexpsyntax.OpCharClass:
		var choices []rune
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := max(bounds[0], '!'); r <= min(bounds[1], '~'); r++ {
				choices = append(choices, r)
			}
		}
		if len(choices) == 0 {
			return string(re.Rune[0])
		}
		return string(choices[random.IntN(len(choices))])
	case regexpsyntax.OpAnyCharNotNL:
		return "."
	case regexpsyntax.OpAlternate:
		return sample(random, re.Sub[random.IntN(len(re.Sub))])
	}
	times := 1
	switch re.Op {
	case regexpsyntax.OpStar, regexpsyntax.OpPlus:
		times = 12
	case regexpsyntax.OpRepeat:
		times = re.Min + random.IntN(max(re.Max-re.Min, 0)+1)
	}
	var text strings.Builder
	for range times {
		for _, part := range re.Sub {
			text.WriteString(sample(random, part))
		}
	}
	return text.String()
}

func TestVendorsOfGitleaksAreCovered(t *testing.T) {
	// These rules are about a syntax or a standard, which the cases cover, and not about a vendor's form.
	syntaxes := regexp.MustCompile(`^(curl-|generic-|private-key|kubernetes-|nuget-|pkcs12-|freemius-|hashicorp-tf-password|jwt|sidekiq-sensitive)`)
	// Public keys are no secrets. Sourcegraph's oldest tokens are like the id of a commit.
	needsName := regexp.MustCompile(`-public-key$|^sourcegraph-`)
	// A rule that starts like this needs the vendor's name, and has the value in its last group.
	namedRule := regexp.MustCompile(`^(?:\(\?i\))?\[\\w\.-\]`)

	random := rand.New(rand.NewPCG(1, 2))
	mod := loadMod(t)
	tested := 0
	for _, rule := range gitleaksRules(t) {
		if syntaxes.MatchString(rule.ID) {
			continue
		}
		tested++
		// No vendor changes the case of its prefix.
		form := must(regexpsyntax.Parse(strings.TrimPrefix(rule.Regex, "(?i)"), regexpsyntax.Perl))
		format := "found … here"
		if namedRule.MatchString(rule.Regex) || needsName.MatchString(rule.ID) {
			format = `vendor_token = "…"`
		}
		for range 20 {
			secret := sample(random, secretPart(form))
			text := strings.Replace(format, "…", secret, 1)
			got := Secrets(text)
			if strings.Contains(got, secret[len(secret)/2:]) {
				t.Errorf("%s: got %q, want the key masked", rule.ID, got)
			}
			if guard := maskInMod(t, mod, text); guard != got {
				t.Errorf("%s: the guard gives %q, want the display's %q", rule.ID, guard, got)
			}
		}
	}
	if tested < 200 {
		t.Errorf("got %d rules, want at least 200", tested)
	}
}

// secretPart is the first group of a rule, where that is the secret, and otherwise the whole rule.
func secretPart(rule *regexpsyntax.Regexp) *regexpsyntax.Regexp {
	groups := slices.DeleteFunc(slices.Clone(rule.Sub), func(part *regexpsyntax.Regexp) bool { return part.Op != regexpsyntax.OpCapture })
	if rule.Op == regexpsyntax.OpConcat && len(groups) > 0 {
		return groups[len(groups)-1]
	}
	return rule
}
