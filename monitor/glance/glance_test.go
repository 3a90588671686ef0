package glance

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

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
			{ID: "a", Project: "shop", Title: "cart tax fix", State: state.Waiting, Need: state.Need{Attention: state.Asks, Says: "Bash: git push"}, Cache: cache(state.CacheWarm, 5*time.Minute, false)},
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
	const want = `5h 62% · full at 15:40
7d 41% · on pace · resets Saturday 14:00
--
● shop · cart tax fix — Bash: git push [Go to its terminal] [Details (cache warm 5m)…] [Handoff…] [Compact now] [Mute alerts]
○ api [Go to its terminal] [Details (cache warm 12m)…] [Handoff…] [Compact now] [Mute alerts]
○ blog (muted) [Go to its terminal] [Details (cache cold)…] [Handoff…] [Compact (cold ≈ $0.87)] [Unmute alerts]
--
Leaked: node on :4321, 2h [Kill node on :4321, and 1 related process] [Keep it running]
Today $14.20 · RAM 13 / 16 GB
--
Open Pitwall
Pause alerts [For an hour] [Until tomorrow]
Quit
`
	if diff := cmp.Diff(want, written(Menu(busyDay(), now))); diff != "" {
		t.Error(diff)
	}
	for name, c := range map[string]struct{ got, want string }{
		"title":   {Title(busyDay(), now), "62% ↑ · 12m"},
		"tooltip": {Tooltip(busyDay(), now), "Pitwall\n5h 62% · full at 15:40\n7d 41% · on pace\n1 needs you\nCache warm 12m · rewrite ≈ $0.87"},
		"line":    {Line(busyDay(), now), "5h 62% full at 15:40 · 7d 41% · 1 needs you · cache 12m"},
		"classes": {strings.Join(Classes(busyDay()), " "), "caution needs-you"},
	} {
		if c.got != c.want {
			t.Errorf("the %s: got %q, want %q", name, c.got, c.want)
		}
	}
}

func TestTheWindowThatStopsYouFirstLeadsAndBothLengthsShow(t *testing.T) {
	snap := &state.Snapshot{Limits: []state.Limit{
		{Window: state.FiveHour, UsedPercent: 26, Pace: new(state.UnderPace), LimitAt: now.Add(90 * time.Minute), ReadAt: now},
		{Window: state.SevenDay, UsedPercent: 70, Pace: new(state.OnPace)},
		{Window: "seven_day_opus", UsedPercent: 50, Pace: new(state.OnPace)},
	}}
	if got, want := Line(snap, now), "5h 26% full at 15:30 · 7d 70%"; got != want {
		t.Errorf("with a forecast: got %q, want %q", got, want)
	}
	if icon := IconOf(snap, now); !icon.Hot || icon.Ring != 8 {
		t.Errorf("got %+v, want a hot ring at 26%%", icon)
	}
	snap.Limits[0].LimitAt = time.Time{}
	if got, want := Line(snap, now), "7d 70% · 5h 26%"; got != want {
		t.Errorf("with none: got %q, want %q", got, want)
	}
}

func TestOnlyASessionThatIsHeldUpBadgesTheIcon(t *testing.T) {
	for need, want := range map[state.Need]bool{
		{Attention: state.Asks}: true, {Attention: state.Failed}: true, {Attention: state.Limited}: true, {Attention: state.Doubtful}: true,
		{Attention: state.Limited, ResumesAt: now}: false, {Attention: state.Finished}: false, {}: false,
	} {
		if got := IconOf(&state.Snapshot{Sessions: []state.Session{{Need: need}}}, now).Badge; got != want {
			t.Errorf("%+v: got %t, want %t", need, got, want)
		}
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

func TestTheMenuIsShortOnAnyDayAndLeadsWithWhatIsUrgent(t *testing.T) {
	for count := range 60 {
		snap := busyDay()
		snap.Problems = []state.Problem{{Text: "one"}, {Text: strings.Repeat("long ", 40)}}
		snap.Limits = append(snap.Limits, snap.Limits...)
		snap.Sessions = nil
		for i := range count {
			name := fmt.Sprint(i)
			snap.Sessions = append(snap.Sessions, state.Session{ID: name, Project: strings.Repeat(name, 50), State: state.Busy})
			snap.System.Leaks = append(snap.System.Leaks, snap.System.Leaks[0])
			snap.Repos = append(snap.Repos, state.Repo{PR: &state.PullRequest{URL: name}})
		}
		if count > 9 {
			snap.Sessions[9].Attention = state.Asks
			snap.Sessions[8].Attention = state.Finished
			snap.Sessions[7].Cache = cache(state.CacheExpiring, time.Minute, true)
		}
		var keys []string
		for _, section := range Menu(snap, now) {
			for _, row := range section.Rows {
				keys = append(keys, row.Key)
				if length := utf8.RuneCountInString(row.Label); length > 60 || len(row.Submenu) > 11 {
					t.Fatalf("%q has %d characters and %d choices, want at most 60 and 11", row.Label, length, len(row.Submenu))
				}
			}
		}
		if len(keys) > 14 {
			t.Fatalf("%d sessions: got %d rows, want at most 14", count, len(keys))
		}
		if got := strings.Join(keys[3:], " "); count > 9 && !strings.HasPrefix(got, "9 8 7 0 ") {
			t.Fatalf("%d sessions: got the rows %s, want 9 8 7 0 first", count, got)
		}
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
		"nearly full":     {limit(state.Limit{UsedPercent: 99.5}), Icon{Ring: RingSteps - 1, Tick: Unknown, Hot: true, Cache: state.CacheNone}},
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
	if before, after := Title(snap, at.Add(-time.Second)), Title(snap, at); before != "62% ↑ · 11m" || after != "62% ↑ · 10m" {
		t.Errorf("at %v it goes from %q to %q", at, before, after)
	}
	if wait := recount(snap, at).Sub(at); wait != time.Minute {
		t.Errorf("the next wait is %v", wait)
	}
}

func TestOnlyDriftGrowthAndCalmTurnsWaitToBeDrawn(t *testing.T) {
	drawnAt := recount(busyDay(), now)
	at := drawnAt.Add(time.Second)
	for name, c := range map[string]struct {
		change func(*state.Snapshot)
		wait   time.Duration
	}{
		"RAM":          {func(s *state.Snapshot) { s.System.RAM.Used /= 2 }, time.Minute},
		"not shown":    {func(s *state.Snapshot) { s.SettingsRevision++ }, time.Minute},
		"today's cost": {func(s *state.Snapshot) { s.Today.CostUSD = new(15.0) }, 15 * time.Second},
		"a response":   {func(s *state.Snapshot) { *s.Sessions[1].ContextTokens += 5000 }, time.Minute},
		"a new day":    {func(s *state.Snapshot) { s.Today.CostUSD = new(0.0) }, time.Second},
		"a calm turn":  {func(s *state.Snapshot) { s.Sessions[2].State = state.Busy }, 5 * time.Second},
		"a question":   {func(s *state.Snapshot) { s.Sessions[2].State, s.Sessions[2].Attention = state.Waiting, state.Asks }, time.Second},
		"a mute":       {func(s *state.Snapshot) { s.Sessions[2].Muted = false }, time.Second},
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

func TestKeepWarmSpendsOnlyWhereItShowsItsPrice(t *testing.T) {
	s := &state.Session{ID: "a", State: state.Idle, Link: state.Link{Level: state.ConnectMod}, Cache: state.Cache{WarmUSD: new(0.04)}}
	for can, want := range map[bool]state.Button{
		true:  state.Warm.Button("Keep warm ≈ $0.04", state.SessionRef{Name: "a"}),
		false: state.Open.Button("Keep warm…", state.View{Tab: state.TabSession, Session: "a"}),
	} {
		s.WhenIdle.CanWarm = can
		if diff := cmp.Diff(want, sessionChoices(s, now)[5]); diff != "" {
			t.Errorf("where it can warm is %t (-want +got):\n%s", can, diff)
		}
	}
}
