package words

import (
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestFormats(t *testing.T) {
	now := time.Date(2027, 1, 2, 15, 0, 0, 0, time.FixedZone("", 3600))
	for _, c := range [][2]string{
		{USD(0), "$0.00"}, {USD(0.004), "<$0.01"}, {USD(1204.499), "$1,204.50"}, {Cost(nil), Unknown},
		{Tokens(999), "999"}, {Tokens(3249), "3.2k"}, {Tokens(109_400), "109k"}, {Tokens(999_600), "1M"},
		{Percent(99.7), "99%"}, {Percent(100), "100%"}, {Bytes(340 << 20), "340 MB"}, {Plural(2, "process"), "2 processes"},
		{Span(125 * time.Minute), "2h 5m"}, {Timer(134 * time.Second), "2m 14s"},
		{Clock(now.UTC().Add(40*time.Minute), now), "15:40"}, {Clock(now.Add(48*time.Hour), now), "Mon 15:00"},
		{Model("claude-sonnet-5-5"), "Sonnet 5.5"}, {Model("us.anthropic.claude-3-5-haiku-20241022-v1:0"), "Haiku 3.5"},
		{Model("claude-opus-4-20250514"), "Opus 4"}, {Model("gpt-7"), "gpt-7"},
		{Project(`C:\work\shop\`), "shop"}, {PlanWindowName("seven_day_opus"), "Week, Opus"}, {PlanWindowName(state.SevenDay), "Week, all models"},
		{SessionCost(&state.Session{CostUSD: new(1.0), Partial: true}), "≥ $1.00"}, {SessionCost(&state.Session{Unpriced: []string{"x"}}), "unpriced"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestMissingLimitsSayWhy(t *testing.T) {
	for want, connection := range map[string]state.Connection{
		"pitwall connect": {}, "next reply": {Level: state.ConnectMod}, "API key": {Level: state.ConnectLight, APIKey: true},
	} {
		if got := NoLimits(&state.Snapshot{Accounts: []state.Account{{Connection: connection}}}); !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want it to hold %q", connection, got, want)
		}
	}
}

func TestCSVHoldsNoFormulaAndNoFalseZero(t *testing.T) {
	var text strings.Builder
	err := WriteCSV(&text, state.UsageReport{Rows: []state.UsageRow{{Key: `=cmd|"x",1`, Title: "@x"}, {Key: "a", Totals: state.Totals{CostUSD: new(0.1366544)}}}})
	if _, rows, _ := strings.Cut(text.String(), "\n"); err != nil || rows != "\"'=cmd|\"\"x\"\",1\",0,0,0,0,0,0,,0,,'@x,,,,,,\na,0,0,0,0,0,0,0.1366544,0,,,,,,,,\n" {
		t.Fatalf("got %q, %v; want the formula disarmed and the cost unrounded", rows, err)
	}
}
