package limits

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var opens = time.Date(2027, 1, 2, 10, 0, 0, 0, time.UTC)

func minute(n float64) time.Time { return opens.Add(time.Duration(n * float64(time.Minute))) }

func read(at, used float64) state.Reading {
	return state.Reading{Account: "a", Session: "s", Window: state.FiveHour, UsedPercent: used, ResetsAt: minute(300), At: minute(at)}
}

func limitsAt(now float64, turns map[string]Activity, readings ...state.Reading) (current, replenished []state.Limit) {
	var book Book
	for _, r := range readings {
		book.Add(r, minute(now))
	}
	return book.Limits([]string{"a", "b"}, turns, minute(now))
}

func only(t *testing.T, now float64, readings ...state.Reading) state.Limit {
	t.Helper()
	current, _ := limitsAt(now, nil, readings...)
	if len(current) != 1 {
		t.Fatalf("got %+v, want one limit", current)
	}
	return current[0]
}

func TestPace(t *testing.T) {
	for _, c := range []struct {
		at, used, elapsed float64
		pace              state.Pace
	}{
		{150, 57.5, 50, state.OnPace},
		{150, 57.6, 50, state.OverPace},
		{150, 42.5, 50, state.OnPace},
		{150, 42.4, 50, state.UnderPace},
		{0, 4.9, 1, state.OnPace},
		{0, 5, 1, state.OverPace},
		{0, 0, 1, state.UnderPace},
	} {
		if l := only(t, c.at, read(c.at, c.used)); *l.Pace != c.pace || *l.ElapsedPercent != c.elapsed {
			t.Errorf("%+v: got %s at %v%%, want %s at %v%%", c, *l.Pace, *l.ElapsedPercent, c.pace, c.elapsed)
		}
	}
}

func TestNoPaceWithoutAResetTimeOrAKnownLength(t *testing.T) {
	timeless, unknown := read(10, 40), read(10, 40)
	timeless.ResetsAt, unknown.Window = time.Time{}, "fortnight"
	for _, r := range []state.Reading{timeless, unknown} {
		if l := only(t, 20, r); l.Pace != nil || l.ElapsedPercent != nil || l.UsedPercent != 40 {
			t.Errorf("got %+v, want 40%% used and no pace", l)
		}
	}
}

func TestNewestResponseWinsWhicheverIsHigher(t *testing.T) {
	if l := only(t, 60, read(50, 5), read(10, 1)); l.UsedPercent != 5 {
		t.Errorf("an idle session's old reading won: %+v, want 5%% used", l)
	}
	early := read(50, 2) // The window was reset early.
	early.ResetsAt = minute(350)
	if l := only(t, 60, read(10, 100), early, read(20, 100)); l.UsedPercent != 2 || !l.ResetsAt.Equal(early.ResetsAt) {
		t.Errorf("the maximum stuck: %+v, want 2%% used in the new round", l)
	}
}

func TestReadingsAgeExpireAndKeepToTheirAccounts(t *testing.T) {
	if only(t, 40, read(10, 9)).Stale || !only(t, 41, read(10, 9)).Stale {
		t.Error("want a reading fresh after 30 minutes and stale after 31")
	}
	other, unwatched := read(20, 100), read(30, 70)
	other.Account, unwatched.Account = "b", "c"
	if current, _ := limitsAt(30, nil, read(10, 9), other, unwatched); len(current) != 2 || current[0].UsedPercent != 9 {
		t.Errorf("got %+v, want two limits, the first at 9%%", current)
	}
	if current, replenished := limitsAt(300, nil, read(10, 9), other); len(current) != 0 || len(replenished) != 1 || replenished[0].Account != "b" {
		t.Errorf("%+v and %+v, want no current limit, and account b replenished", current, replenished)
	}
}

func TestJitterInTheResetTimeIsTheSameRound(t *testing.T) {
	first, second := read(10, 76), read(11, 77)
	first.ResetsAt, second.ResetsAt = minute(305).Add(-time.Millisecond), minute(305).Add(time.Millisecond)
	if only(t, 12, first).Round != only(t, 12, first, second).Round {
		t.Error("the round moved, want the same for both readings")
	}
}

func TestForecast(t *testing.T) {
	for name, c := range map[string]struct {
		readings []state.Reading
		want     time.Time
	}{
		"two readings":              {[]state.Reading{read(80, 40), read(100, 60)}, time.Time{}},
		"under 15 minutes":          {[]state.Reading{read(86, 40), read(90, 50), read(100, 60)}, time.Time{}},
		"a point a minute":          {[]state.Reading{read(80, 40), read(90, 50), read(100, 60)}, minute(140)},
		"only the recent rate":      {[]state.Reading{read(5, 39), read(80, 40), read(90, 50), read(100, 60)}, minute(140)},
		"the reset comes before it": {[]state.Reading{read(80, 58), read(90, 59), read(100, 60)}, time.Time{}},
	} {
		if got := only(t, 100, c.readings...).LimitAt; !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestLastTurnsShare(t *testing.T) {
	turns := map[string]Activity{"s": {"a", state.Turn{StartedAt: minute(20)}}, "idle": {"a", state.Turn{RespondedAt: minute(5)}}}
	share := func(readings ...state.Reading) *state.TurnShare {
		current, _ := limitsAt(30, turns, readings...)
		return current[0].LastTurn
	}
	readings := []state.Reading{read(5, 6), read(10, 7), read(21, 8), read(25, 10)}
	if got := share(readings...); got.Percent != 3 || got.Shared {
		t.Errorf("got %+v, want 3%%, not shared", got)
	}
	if got := share(readings[2:]...); got != nil {
		t.Errorf("with no reading before the turn: %+v, want no share", got)
	}
	turns["s"] = Activity{"a", state.Turn{StartedAt: minute(20), EndedAt: minute(21)}}
	if got := share(readings...); got != nil {
		t.Errorf("for a reading from after the turn: %+v, want no share", got)
	}
	turns["s"] = Activity{"a", state.Turn{StartedAt: minute(20)}}
	turns["busy"] = Activity{"a", state.Turn{StartedAt: minute(1), RespondedAt: minute(22)}}
	if got := share(readings...); !got.Shared {
		t.Errorf("got %+v, want it shared", got)
	}
}

func TestWindowIsApportionedByCostAndUseElsewhereLeftOver(t *testing.T) {
	spend := func(at float64, session, agent string, cause state.Cause, usd int64) ledger.Sum {
		sum := ledger.Sum{Class: price.Class{Model: "claude-sonnet-5-5"}, At: minute(at), Session: session, Agent: agent, Cause: cause}
		sum.Output = usd * 100_000
		return sum
	}
	slots := []ledger.Sum{
		spend(-5, "before", "", "", 9), spend(0, "x", "", "", 2), spend(20, "x", "agent", "", 3),
		spend(100, "y", "", state.CausePause, 1), spend(120, "x", "", "", 4), spend(130, "after", "", "", 9),
	}
	// Two points a dollar, and 20 more spent elsewhere in the pause.
	readings := []state.Reading{read(2, 4), read(22, 10), read(102, 32), read(122, 40)}
	report := Apportion(only(t, 140, readings...), readings, slots, price.NewList(nil, nil))

	var got []string
	for _, share := range report.Shares {
		for _, s := range slices.Concat([]state.Share{share}, share.Parts) {
			got = append(got, fmt.Sprint(s.Kind, " ", math.Round(s.Percent)))
		}
	}
	if want := []string{"session 18", "conversation 12", "agent 6", "session 2", "rewrite 2"}; !slices.Equal(got, want) || math.Round(report.UnassignedPercent) != 20 {
		t.Errorf("%q and %v unassigned, want %q and 20", got, report.UnassignedPercent, want)
	}
	if report := Apportion(report.Limit, readings, nil, nil); report.UnassignedPercent != 40 {
		t.Errorf("with nothing spent here, %v is unassigned; want 40", report.UnassignedPercent)
	}
}

func TestReadingsDatedAheadGoByWhatTheServerSaid(t *testing.T) {
	nextRound := read(200, 3)
	nextRound.ResetsAt = minute(400)
	for _, c := range []struct {
		name     string
		readings []state.Reading
		want     float64
	}{
		{"alone", []state.Reading{read(200, 10)}, 10},
		{"behind a later one", []state.Reading{read(200, 10), read(99, 92)}, 92},
		{"in either order", []state.Reading{read(99, 92), read(200, 10)}, 92},
		{"further on than an older one", []state.Reading{read(50, 8), read(200, 10), read(190, 9)}, 10},
		{"in the next round", []state.Reading{read(50, 80), nextRound}, 3},
		{"before one that is lower but fresh", []state.Reading{read(200, 60), read(100, 5)}, 5},
	} {
		if got := only(t, 100, c.readings...); got.UsedPercent != c.want || got.ReadAt.After(minute(100)) {
			t.Errorf("%s: got %v%% read at %v, want %v%% and no date ahead", c.name, got.UsedPercent, got.ReadAt, c.want)
		}
	}
}
