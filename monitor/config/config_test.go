package config

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func saved(t *testing.T, text string) Paths {
	t.Helper()
	paths := PathsUnder(t.TempDir())
	if err := WriteFile(paths.Config, []byte(text)); err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const clean = "[alerts]\nwaiting_after = \"1m\" # é\nlimit_percents = [50, 80.5]\n[prices.\"my.model\"]\ninput = 1\noutput = 2.5\n[actions]\nhandoff_rules = '''a\nb'''\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), utf16} {
		c, err := Load(saved(t, text))
		if err != nil || c.Alerts.WaitingAfter.Duration != time.Minute || !slices.Equal(c.Alerts.LimitPercents, []float64{50, 80.5}) ||
			*c.Prices["my.model"].Output != 2.5 || !c.Cache.Alert || c.Actions.HandoffRules != "a\nb" {
			t.Errorf("%q: %+v, %v; want the file's values, and the defaults for the rest", text, c, err)
		}
	}
}

func TestMistakeIsReportedWithItsLineAndTheLastGoodSettingsStay(t *testing.T) {
	for text, want := range map[string]string{
		"[alerts]\n\nwaiting = maybe":                "line 3: ",
		"[alerts]\nwaitng = true":                    "line 2: there is no setting alerts.waitng",
		"[alerts]\nwaiting = 'yes'":                  "line 2: this setting takes no string",
		"\n[alerts]\nwaiting_after = 'soon'":         "line 3: alerts.waiting_after must be a length of time",
		"[alerts]\nwaiting_after = 10":               `line 2: `,
		"[alerts]\nlimit_percents = [75, 900]":       "line 2: alerts.limit_percents must be at most 100",
		"alerts.runaway_tokens = 3,000,000":          "line 1: write the number with no unit or comma",
		"alerts.runaway_usd = '2.5'":                 "line 1: this setting takes no string; leave the quotes out",
		"general.theme =\u00a0'dark'":                "line 1: there is a no-break space",
		"general.theme = “dark”":                     "line 1: the quotes are curly",
		"cache.from_usd_1h = -1":                     "line 1: cache.from_usd_1h must be at least 0",
		"cache.from_usd_1h = nan":                    "line 1: cache.from_usd_1h must be a number",
		"[general]\ntheme = 'pink'":                  "line 2: general.theme must be one of system, light, dark",
		"[general]\nfolders = ['claude']":            "line 2: general.folders needs a full path",
		"[alerts]\n[prices.claude-new-9]\ninput = 1": "line 2: prices.claude-new-9 needs both input and output",
		strings.Repeat("#\n", maxFile):               "over the limit",
	} {
		paths := saved(t, "general.daily_budget_usd = 20")
		if _, err := Load(paths); err != nil {
			t.Fatal(err)
		}
		if err := WriteFile(paths.Config, []byte(text)); err != nil {
			t.Fatal(err)
		}
		if c, err := Load(paths); err == nil || !strings.Contains(err.Error(), want) || c.General.DailyBudget != 20 {
			t.Errorf("%.50q: budget %v and %v, want %q", text, c.General.DailyBudget, err, want)
		}
	}
}

func TestAnEmptyFileNeverBecomesTheLastGoodOne(t *testing.T) {
	paths := saved(t, "general.daily_budget_usd = 20")
	var c *Config
	for _, text := range []string{"general.daily_budget_usd = 20", "", "general.daily_budget_usd = 2O"} {
		if err := WriteFile(paths.Config, []byte(text)); err != nil {
			t.Fatal(err)
		}
		c, _ = Load(paths)
	}
	if c.General.DailyBudget != 20 {
		t.Errorf("the budget is %v, want the last good 20", c.General.DailyBudget)
	}
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "cache.lead_1h", "10 m", "[cache]\nlead_1h = '10m'\n"},
		{"# mine\n[cache]\nalert=true # keep\n", "cache.alert", "false", "# mine\n[cache]\nalert = false # keep\n"},
		{"[cache] # c\r\n\r\n[alerts]\r\n", "cache.from_usd_1h", "$0.5", "[cache] # c\r\nfrom_usd_1h = 0.5\r\n\r\n[alerts]\r\n"},
		{"context.alert = true", "context.compacts_at_tokens", "260k", "context.alert = true\ncontext.compacts_at_tokens = 260000"},
		{"[alerts]\nlimit_percents = [\n 1,\n 2,\n]\nreset = true\n", "alerts.limit_percents", "60%\n95", "[alerts]\nlimit_percents = [60.0, 95.0]\nreset = true\n"},
		{"[cache]\n", "general.folders", "~/my \"work\"\n", "[cache]\n\n[general]\nfolders = ['~/my \"work\"']\n"},
	} {
		paths := saved(t, c.before)
		err := Set(paths, c.key, c.value)
		if after, _ := os.ReadFile(paths.Config); err != nil || string(after) != c.after {
			t.Errorf("%q: got %q, %v; want %q", c.before, after, err, c.after)
		}
	}
}

func TestSetRefusesWhatItCannotDoCleanly(t *testing.T) {
	for _, c := range []struct{ before, key, value string }{
		{"", "cache.nothing", "1"}, {"", "cache.from_usd_1h", "1,250"}, {"", "cache.lead_5m", "6m"}, {"[broken", "cache.alert", "false"},
	} {
		paths := saved(t, c.before)
		err := Set(paths, c.key, c.value)
		if after, _ := os.ReadFile(paths.Config); err == nil || string(after) != c.before {
			t.Errorf("%+v: left %q, %v; want an error and the file unchanged", c, after, err)
		}
	}
}

func TestEverySettingTakesTheValueThatItShows(t *testing.T) {
	paths := saved(t, "")
	for _, setting := range Default().Settings() {
		if err := errors.Join(Set(paths, setting.Key, setting.Value), Set(paths, setting.Key, setting.Shown)); err != nil {
			t.Errorf("%s: %v, want its default to be accepted", setting.Key, err)
		}
	}
	if c, err := Load(paths); err != nil || !reflect.DeepEqual(c.Settings(), Default().Settings()) {
		t.Errorf("got %+v, %v; want the defaults", c, err)
	}
}

func FuzzSettings(f *testing.F) {
	f.Add("[cache] # c\r\nalert = true\n[prices.x]\ninput = 1\noutput = 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		before, err := decode(text)
		if err != nil {
			return
		}
		for _, f := range Default().fields() {
			if f.key() != "memory.threads_heading" {
				continue
			}
			if after, err := decode(outline(text).assign(f.section, f.name, "'x'")); err == nil {
				if before.Memory.Heading = "x"; !reflect.DeepEqual(before, after) {
					t.Fatalf("setting one key changed others: %+v, %+v; want them equal", before, after)
				}
			}
		}
	})
}
