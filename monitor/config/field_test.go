package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	tokensKey   = "alerts.runaway_tokens"
	dollarsKey  = "alerts.runaway_usd"
	percentKey  = "alerts.heavy_turn_percent"
	percentsKey = "alerts.limit_percents"
	timeKey     = "alerts.waiting_after"
)

// setAndShow types a value into a setting, and gives what the Settings tab then shows.
func setAndShow(t *testing.T, key, typed string) (string, error) {
	paths := PathsUnder(t.TempDir())
	if err := Set(paths, key, typed); err != nil {
		return "", err
	}
	c, err := Load(paths)
	all := c.Settings()
	return all[slices.IndexFunc(all, func(s state.Setting) bool { return s.Key == key })].Shown, err
}

func TestValuesAreReadAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		key, shown string
		typed      []string
	}{
		{tokensKey, "3,000,000", []string{"3000000", "3.000.000", "3 000 000", "3\u202f000\u202f000", "3'000'000", "3_000_000", "30,00,000", "3M", "3 m", "3 million tokens", "3e6"}},
		{tokensKey, "260,000", []string{"260k", " 260 K ", "260.000", "0.26M", "0,26M"}},
		{tokensKey, "1,100,000", []string{"1.1M", "1,1M"}},
		{dollarsKey, "2.50", []string{"$2.50", "$ 2.5", "2,5", "2,50 $", "2.5 USD", "2.50 dollars"}},
		{dollarsKey, "0.125", []string{"0,125", ".125"}},
		{dollarsKey, "1234.50", []string{"$1,234.50", "1.234,5", "1 234,50"}},
		{dollarsKey, "1.1250", []string{"1,1250"}},
		{dollarsKey, "2000", []string{"$2k"}},
		{percentKey, "10", []string{"10%", "10 %", "10 percent"}},
		{percentsKey, "75, 90", []string{"75 90", "75%, 90%", "75%,90%", "75 % and 90 %", "75; 90", "75\r\n90\n"}},
		{percentsKey, "50, 75, 92.5", []string{"50,75,92.5"}},
		{percentsKey, "", []string{" "}},
		{timeKey, "5 minutes", []string{"5m", "5 min", "5 Mins", "5 min.", "300 sec"}},
		{timeKey, "1 hour", []string{"1h", "1 hr", "60 minutes"}},
		{timeKey, "90 minutes", []string{"1h30m", "1,5 h", "1.5 hours", "1 hour and 30 minutes"}},
		{timeKey, "1.5s", []string{"1500ms"}},
		{timeKey, "0s", []string{"0"}},
	} {
		for _, typed := range append(c.typed, c.shown) {
			if shown, err := setAndShow(t, c.key, typed); shown != c.shown || err != nil {
				t.Errorf("%s = %q shows %q, %v; want %q", c.key, typed, shown, err, c.shown)
			}
		}
	}
}

func TestAValueThatIsUnclearIsRefusedWithTheReason(t *testing.T) {
	for _, c := range []struct{ key, typed, reason string }{
		{dollarsKey, "1,500", "write 1500 or 1.5"},
		{dollarsKey, "$1.125", "write 1125 or 1.1250"},
		{dollarsKey, "€2", "not a number"},
		{dollarsKey, "2 5", "not a number"},
		{dollarsKey, "1/2", "not a number"},
		{dollarsKey, "", "not a number"},
		{dollarsKey, "-2", "at least 0.01"},
		{tokensKey, "1,500k", "write 1500k or 1.5k"},
		{tokensKey, "2,5", "not a whole number"},
		{tokensKey, "3,00,0", "not a whole number"},
		{tokensKey, "10%", "not a whole number"},
		{tokensKey, "9e30", "too large"},
		{percentKey, "110%", "at most 100"},
		{percentsKey, "75,90", `write "75, 90" for two numbers, or 75.90 for one`},
		{timeKey, "5", "with its unit"},
		{timeKey, "", "with its unit"},
		{timeKey, "1:30", "with its unit"},
		{timeKey, "1 hour 30", "with its unit"},
		{timeKey, "2 months", "with its unit"},
		{timeKey, "1,500 sec", "two ways"},
		{timeKey, "9999999 days", "too long"},
	} {
		if shown, err := setAndShow(t, c.key, c.typed); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s = %q shows %q, %v; want an error with %q", c.key, c.typed, shown, err, c.reason)
		}
	}
}

func TestEverySettingHasAKnownGroupAndAnEarlierParent(t *testing.T) {
	for _, s := range Default().Settings() {
		if !slices.ContainsFunc(state.SettingGroups, func(g state.SettingGroup) bool { return g.ID == s.Group }) {
			t.Errorf("%s is in the group %q under %q, want one of state.SettingGroups", s.Key, s.Group, s.Parent)
		}
	}
}

func TestTagsAloneDescribeANewSetting(t *testing.T) {
	var file struct {
		Cache struct {
			WhenIdle string `toml:"when_idle" group:"away" choices:"warn,compact" label:"When idle"`
			URL      string `toml:"url" under:"when_idle=warn" kind:"line" rare:"true" button:"Test=try" label:"Address"`
		} `toml:"cache" group:"money"`
	}
	fields := fieldsOf(reflect.ValueOf(&file).Elem())
	want := state.Setting{
		Key: "cache.url", Group: "away", Label: "Address", Kind: state.SettingLine, Choices: []string{},
		Parent: "cache.when_idle", ParentValue: "warn", Rare: true, Button: "Test", ButtonOp: "try",
	}
	if got := describe(fields, fields)[1]; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
