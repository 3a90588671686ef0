package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var boardTime = time.Date(2027, 1, 4, 11, 0, 0, 0, time.UTC)

func boardSnapshot() *state.Snapshot {
	in := func(minutes int) time.Time { return boardTime.Add(time.Duration(minutes) * time.Minute) }
	warm := state.Cache{Phase: state.CacheWarm, ExpiresAt: in(58)}
	context := state.Context{ContextTokens: new(int64(91_000))}
	return &state.Snapshot{
		Limits: []state.Limit{
			{Window: state.SevenDay, UsedPercent: 70, Pace: new(state.OnPace), ResetsAt: in(3000), ReadAt: boardTime},
			{Window: state.FiveHour, UsedPercent: 62, LimitAt: in(95), ResetsAt: in(161), ReadAt: boardTime, BurnPerHour: new(24.0), Burner: "2", BurnerPercent: 100},
		},
		Today: state.Today{CostUSD: new(10.35)},
		Sessions: []state.Session{
			{ID: "1", Project: "請求", Title: "refactor", State: state.Idle, Context: context, CostUSD: new(6.0), Cache: state.Cache{
				Phase: state.CacheExpiring, ExpiresAt: in(4), WorthAlert: true, RewriteUSD: new(2.1),
			}},
			{ID: "2", Project: "api", Title: "limiter", State: state.Busy, Context: context, CostUSD: new(2.6), Cache: warm, Running: []state.ToolCall{{Tool: "Edit", Summary: "limit.go"}}},
			{ID: "3", Project: "shop", Title: "release", State: state.Waiting, Context: context, CostUSD: new(0.4), Cache: warm, Need: state.Need{
				Attention: state.Asks, AttentionAt: in(-2), Says: "Bash: git push <origin> && echo \x1b[2Jdone",
			}},
		},
	}
}

func TestTheBoardInCharacters(t *testing.T) {
	const want = `5h  ███░░ 62% used · full at 12:35 · 24% an hour · resets in 2h 41m
7d  ████░ 70% used · on pace · resets Wednesday 13:00
Today $10.35   api · limiter is using it

Needs you
● shop · release   Bash: git push <origin> && echo done                2m  cache 58m   91k     $0.40

Working
◐ api · limiter    Edit: limit.go                                                      91k     $2.60

Idle
○ 請求 · refactor  Cache cold in 4m, $2.10 at stake                         cache 4m   91k     $6.00`
	if diff := cmp.Diff(want, strings.Join(textBoard{width: 100}.lines(boardSnapshot(), boardTime), "\n")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheBoardFitsATerminalOfAnySize(t *testing.T) {
	for width := range 130 {
		for height := 1; height < 16; height++ {
			lines := textBoard{width: width, height: height, coloured: true}.lines(boardSnapshot(), boardTime)
			if len(lines) > height {
				t.Fatalf("got %d lines, want at most %d", len(lines), height)
			}
			for _, line := range lines {
				if got := ansi.StringWidth(line); got > width {
					t.Fatalf("%q is %d wide, want at most %d", line, got, width)
				}
			}
		}
	}
}

func TestWaybarIsGivenNoMarkupOfASessions(t *testing.T) {
	line := waybarLine(boardSnapshot(), boardTime)
	got := gjson.Get(line, "[text,class,percentage]").Raw
	if want := `["5h 62% full at 12:35 · 7d 70% · 1 needs you · cache 4m",["caution","needs-you","expiring"],62]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if tooltip := gjson.Get(line, "tooltip").Str; !strings.Contains(tooltip, "git push &lt;origin&gt; &amp;&amp;") || strings.Count(line, "\n") != 1 {
		t.Errorf("got %q, want one line whose tooltip is escaped", line)
	}
}
