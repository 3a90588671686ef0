package config

import (
	"slices"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestEveryGuardIsASwitchThatStartsOff(t *testing.T) {
	settings := Default().Settings()
	for _, name := range state.Guards {
		if !slices.ContainsFunc(settings, func(s state.Setting) bool { return s.Key == "guards."+name && s.Value == "false" }) {
			t.Errorf("guards.%s is missing or on, want it listed and off", name)
		}
	}
}

func TestRewritePatternMustMeanTheSameInJavaScript(t *testing.T) {
	for pattern, good := range map[string]bool{
		`\butili[sz]e(s?)`: true, `(?:a|b)(?<rest>c)`: true, `\\A\(?i`: true, `\x41`: true,
		`(`: false, `a*`: false, `(?i)a`: false, `(?P<n>a)`: false, `\Aa`: false, `\pL`: false, `[[:alpha:]]`: false, `\x{41}`: false,
	} {
		if err := checkPattern(pattern); (err == nil) != good {
			t.Errorf("%s: %v, want accepted: %t", pattern, err, good)
		}
	}
}
