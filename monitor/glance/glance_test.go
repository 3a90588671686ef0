package glance

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var now = time.Date(2026, 3, 3, 14, 0, 0, 0, time.UTC)

func cache(phase state.CachePhase, left time.Duration, worth bool) state.Cache {
	return state.Cache{Phase: phase, ExpiresAt: now.Add(left), Lifetime: time.Hour, RewriteUSD: new(0.87), WorthAlert: worth}
}

func busyDay() *state.Snapshot {
	return &state.Snapshot{
		Limits: []state.Limit{
			{Window: state.FiveHour, UsedPercent: 62, ElapsedPercent: new(48.0), Pace: new(state.OverPace), LimitAt: now.Add(100 * time.Minute)},
			{Window: state.SevenDay, UsedPercent: 41, ElapsedPercent: new(43.0), Pace: new(state.OnPace), ResetsAt: now.Add(96 * time.Hour)},
		},
		Sessions: []state.Session{
			{ID: "a", Project: "shop", Title: "cart tax fix", State: state.Waiting, WaitingFor: "permission prompt", Cache: cache(state.CacheWarm, 5*time.Minute, false)},
			{ID: "b", Project: "api", State: state.Idle, Cache: cache(state.CacheWarm, 12*time.Minute, true), Context: state.Context{ContextTokens: new(int64(109_000))}},
			{ID: "c", Project: "blog", State: state.Idle, Muted: true, Cache: cache(state.CacheCold, -time.Hour, true)},
		},
		System: state.System{
			RAM:   state.RAM{Total: 16 << 30, Used: 13 << 30},
			Leaks: []state.Leak{{Processes: []state.ProcessID{{PID: 7}, {PID: 8}}, Name: "node", Ports: []int{4321}, StartedAt: now.Add(-2 * time.Hour)}},
		},
		Today: state.Today{CostUSD: new(14.2)},
	}
}

func written(sections []Section) string {
	var text strings.Builder
	for _, section := range sections {
		if section.Divided {
			text.WriteString("--\n")
		}
		for _, row := range section.Rows {
			text.WriteString(row.Label)
			for _, button := range row.Submenu {
				text.WriteString(" [" + button.Label + "]")
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func TestMenuOfABusyDay(t *testing.T) {
	const want = `5h  ███░░  62% used / 48% gone · Over pace · limit at 15:40
7d  ██░░░  41% used / 43% gone · On pace · resets Sat 14:00
--
● shop · cart tax fix — needs you: permission · cache warm 5m [Show terminal] [Details…] [Handoff…] [Compact now] [Mute alerts]
○ api — cache warm 12m · 109k · rewrite ≈ $0.87 [Show terminal] [Details…] [Handoff…] [Compact now] [Mute alerts]
○ blog — cache cold · muted [Show terminal] [Details…] [Handoff…] [Compact (cold ≈ $0.87)] [Unmute alerts]
--
RAM 13 / 16 GB
Leaked: node on :4321, 2h [Kill node on :4321, and 1 related process] [Keep it running]
--
Today $14.20
Open Pitwall
Pause alerts [For an hour] [Until tomorrow]
Quit
`
	if diff := cmp.Diff(want, written(Menu(busyDay(), now))); diff != "" {
		t.Error(diff)
	}
	if got := Title(busyDay(), now); got != "62% · 12m" {
		t.Errorf("the title is %q", got)
	}
	if got := Tooltip(busyDay(), now); got != "Pitwall\nA session needs you\nCache warm 12m · rewrite ≈ $0.87\n5h 62% used / 48% gone · Over pace" {
		t.Errorf("the tooltip is %q", got)
	}
}

func TestOnlyALeakWithNoDoubtIsKilledAtTheFirstClick(t *testing.T) {
	snap := busyDay()
	leak := &snap.System.Leaks[0]
	want := state.Kill.Button("Kill node on :4321, and 1 related process", state.KillOrder{Processes: leak.Processes})
	if diff := cmp.Diff(want, leakRows(snap, now)[0].Submenu[0]); diff != "" {
		t.Errorf("with no doubt (-want +got):\n%s", diff)
	}

	leak.Likely, leak.Doubt = true, "It may be your own."
	row := leakRows(snap, now)[0]
	want = state.Open.Button(want.Label+"…", state.View{Tab: state.TabSystem, Kill: leak.Processes})
	if diff := cmp.Diff(want, row.Submenu[0]); diff != "" {
		t.Errorf("with a doubt (-want +got):\n%s", diff)
	}
	if want := "Likely leaked: node on :4321, 2h"; row.Label != want {
		t.Errorf("the row is %q, want %q", row.Label, want)
	}
}

func TestAnEmptyMenuShowsNoZeroAndNoTwoLinesTogether(t *testing.T) {
	text := written(Menu(&state.Snapshot{PausedUntil: now.Add(time.Hour)}, now))
	if strings.Contains(text, "--\n--") || strings.Contains(text, "$0") || strings.Contains(text, "0%") ||
		!strings.Contains(text, "Alerts paused until 15:00 [For an hour] [Until tomorrow] [Resume alerts]") {
		t.Error(text)
	}
}

func TestOfManySessionsThoseThatNeedYouKeepTheirRows(t *testing.T) {
	snap := &state.Snapshot{}
	for i := range 50 {
		snap.Sessions = append(snap.Sessions, state.Session{ID: fmt.Sprint(i), Project: fmt.Sprintf("p%02d", i), State: state.Idle, StateSince: now.Add(time.Duration(i) * time.Second)})
	}
	snap.Sessions[3].State = state.Waiting
	snap.Sessions[5].Cache = cache(state.CacheExpiring, time.Minute, true)
	var kept []string
	for _, row := range sessionRows(snap, now) {
		kept = append(kept, row.Key)
	}
	if got := strings.Join(kept, " "); got != "3 5 42 43 44 45 46 47 48 49" || !strings.Contains(written(Menu(snap, now)), "\n40 more sessions…\n") {
		t.Errorf("kept %s in\n%s", got, written(Menu(snap, now)))
	}
}

func TestIcon(t *testing.T) {
	sessions := func(caches ...state.Cache) (snap state.Snapshot) {
		for _, c := range caches {
			snap.Sessions = append(snap.Sessions, state.Session{Cache: c})
		}
		return snap
	}
	limit := func(l state.Limit) state.Snapshot { return state.Snapshot{Limits: []state.Limit{l}} }
	for name, c := range map[string]struct {
		snap state.Snapshot
		want Icon
	}{
		"nothing known":   {state.Snapshot{}, Icon{Ring: Unknown, Tick: Unknown, Cache: state.CacheNone}},
		"busy day":        {*busyDay(), Icon{Ring: 20, Tick: 15, Hot: true, Cache: state.CacheWarm, Left: 3, Badge: true}},
		"barely used":     {limit(state.Limit{UsedPercent: 1, Stale: true}), Icon{Ring: 1, Tick: Unknown, Dim: true, Cache: state.CacheNone}},
		"nearly full":     {limit(state.Limit{UsedPercent: 99.5}), Icon{Ring: RingSteps - 1, Tick: Unknown, Cache: state.CacheNone}},
		"over the limit":  {limit(state.Limit{UsedPercent: 104}), Icon{Ring: RingSteps, Tick: Unknown, Hot: true, Cache: state.CacheNone}},
		"half the budget": {state.Snapshot{Today: state.Today{CostUSD: new(5.0), BudgetUSD: 10}}, Icon{Ring: 16, Tick: Unknown, Cache: state.CacheNone}},
		"only cold":       {sessions(cache(state.CacheCold, -time.Minute, true)), Icon{Ring: Unknown, Tick: Unknown, Cache: state.CacheCold}},
		"cold hides no countdown": {
			sessions(cache(state.CacheCold, -time.Minute, true), cache(state.CacheWarm, time.Hour, true), cache(state.CacheExpiring, time.Second, true)),
			Icon{Ring: Unknown, Tick: Unknown, Cache: state.CacheExpiring, Left: 1},
		},
	} {
		if got := IconOf(&c.snap, now); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheCountdownIsRedrawnAsItsMinuteTurns(t *testing.T) {
	snap := busyDay()
	at := recount(snap, now.Add(20*time.Second))
	if before, after := Title(snap, at.Add(-time.Second)), Title(snap, at); before != "62% · 11m" || after != "62% · 10m" {
		t.Errorf("at %v it goes from %q to %q", at, before, after)
	}
	if wait := recount(snap, at).Sub(at); wait != time.Minute {
		t.Errorf("the next wait is %v", wait)
	}
}

func TestOnlyDriftAndGrowthWaitToBeDrawn(t *testing.T) {
	drawnAt := recount(busyDay(), now)
	at := drawnAt.Add(time.Second)
	for name, c := range map[string]struct {
		change func(*state.Snapshot)
		wait   time.Duration
	}{
		"RAM":          {func(s *state.Snapshot) { s.System.RAM.Used /= 2 }, time.Minute},
		"not shown":    {func(s *state.Snapshot) { s.SettingsRevision++ }, time.Minute},
		"today's cost": {func(s *state.Snapshot) { s.Today.CostUSD = new(15.0) }, figuresEvery},
		"a response":   {func(s *state.Snapshot) { *s.Sessions[1].ContextTokens += 5000 }, figuresEvery},
		"a compaction": {func(s *state.Snapshot) { *s.Sessions[1].ContextTokens /= 2 }, time.Second},
		"a new day":    {func(s *state.Snapshot) { s.Today.CostUSD = new(0.0) }, time.Second},
		"state":        {func(s *state.Snapshot) { s.Sessions[1].State = state.Busy }, time.Second},
		"phase":        {func(s *state.Snapshot) { s.Sessions[0].Cache.Phase = state.CacheExpiring }, time.Second},
		"kill's aim":   {func(s *state.Snapshot) { s.System.Leaks[0].Processes[1].PID++ }, time.Second},
	} {
		snap := busyDay()
		c.change(snap)
		if wait := Due(busyDay(), drawnAt, snap, at).Sub(drawnAt); wait != c.wait {
			t.Errorf("%s is drawn %v after the last drawing, want %v", name, wait, c.wait)
		}
	}
}

func BenchmarkMenu(b *testing.B) {
	snap := busyDay()
	for b.Loop() {
		Menu(snap, now)
	}
}
