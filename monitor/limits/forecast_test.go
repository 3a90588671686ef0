package limits

import (
	"math"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestABurstThatHasEndedForecastsNoLimit(t *testing.T) {
	burst := []state.Reading{read(80, 40), read(90, 55), read(100, 70)}
	if l := only(t, 100, burst...); !l.LimitAt.Equal(minute(120)) || *l.BurnPerHour != 90 {
		t.Errorf("during it: got the limit at %v and %v an hour, want %v and 90", l.LimitAt, *l.BurnPerHour, minute(120))
	}
	if l := only(t, 120, burst...); l.WillFill() || *l.BurnPerHour != 0 {
		t.Errorf("after 20 silent minutes: got the limit at %v and %v an hour, want none and 0", l.LimitAt, *l.BurnPerHour)
	}
	if l := only(t, 125, append(burst, read(112, 70), read(125, 71))...); l.WillFill() {
		t.Errorf("with a trickle after it: got the limit at %v, want none", l.LimitAt)
	}
	if l := only(t, 140, burst...); l.BurnPerHour != nil {
		t.Errorf("with a stale reading: got %v an hour, want it unknown", *l.BurnPerHour)
	}
}

var monday = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

func hour(n float64) time.Time { return monday.Add(time.Duration(n * float64(time.Hour))) }

func spend(at time.Time, session, model string, usd int64) ledger.Sum {
	sum := ledger.Sum{Class: price.Class{Model: model}, At: at, Session: session}
	sum.Output = usd * 100_000
	return sum
}

// workedFrom is the rhythm of four weeks of weekdays, each of eight hours from that one.
func workedFrom(start int) *Rhythm {
	var periods []ledger.Sum
	for h := -rhythmDays * 24; h < 0; h++ {
		at := hour(float64(h))
		weekday := at.Weekday() != time.Saturday && at.Weekday() != time.Sunday
		if weekday && at.Hour() >= start && at.Hour() < start+8 {
			periods = append(periods, spend(at, "", "claude-sonnet-5-5", 1))
		}
	}
	return LearnRhythm(periods, price.NewList(nil, nil), monday)
}

// weekAt takes pairs of an hour and a percentage, in a week that began on Monday.
func weekAt(now float64, rhythm *Rhythm, pairs ...float64) (state.Limit, []state.Expected) {
	book := Book{Rhythms: map[string]*Rhythm{"a": rhythm}}
	for i := 0; i < len(pairs); i += 2 {
		book.Add(state.Reading{Account: "a", Window: state.SevenDay, At: hour(pairs[i]), UsedPercent: pairs[i+1], ResetsAt: hour(168)}, hour(now))
	}
	current, _ := book.Limits([]string{"a"}, nil, hour(now))
	return current[0], book.Expected(current[0], hour(now))
}

func TestAWeekAllowsForNightsAndWeekends(t *testing.T) {
	// A straight line through 12 points in Monday's 17 hours would fill on Saturday.
	for name, rhythm := range map[string]*Rhythm{"office hours": workedFrom(9), "no history": nil} {
		limit, path := weekAt(17, rhythm, 9, 0, 13, 6, 17, 12)
		if last := path[len(path)-1]; limit.WillFill() || !last.At.Equal(hour(168)) || last.UsedPercent < 60 {
			t.Errorf("%s: got the limit at %v and %v at the end, want none and over 60%% at the reset", name, limit.LimitAt, last)
		}
	}
}

func TestAWeekFillsDuringTheUsersOwnHours(t *testing.T) {
	for _, start := range []float64{1, 9, 15} {
		limit, path := weekAt(start+8, workedFrom(int(start)), start, 0, start+4, 15, start+8, 30)
		// At 30 points a day it passes 100 early in Thursday's work.
		if from, to := hour(72+start), hour(72+start+4); limit.LimitAt.Before(from) || limit.LimitAt.After(to) {
			t.Errorf("got the limit at %v, want it between %v and %v", limit.LimitAt, from, to)
		}
		if last := path[len(path)-1]; !last.At.Equal(limit.LimitAt) || math.Round(last.UsedPercent) != 100 {
			t.Errorf("working from %v: the path ends at %v, want 100%% at %v", start, last, limit.LimitAt)
		}
	}
}

func TestAWeekFollowsTheCurrentRateOnlyWhenThatFillsItSoon(t *testing.T) {
	if limit, _ := weekAt(158, nil, 157, 90, 157.75, 94.5, 158, 96); !limit.LimitAt.Equal(hour(158).Add(40 * time.Minute)) {
		t.Errorf("nearly full: got the limit at %v, want it in 40 minutes", limit.LimitAt)
	}
	if limit, _ := weekAt(10, nil, 9, 0, 9.5, 4, 10, 8); limit.WillFill() || limit.BurnPerHour != nil {
		t.Errorf("in its first working hour: got %+v, want no forecast yet", limit)
	}
	if limit, _ := weekAt(42, workedFrom(9), 9, 0, 13, 30, 17, 55); limit.WillFill() {
		t.Errorf("a quiet day after a wild one: got the limit at %v, want none", limit.LimitAt)
	}
}

func TestARhythmsWeekIsAWeekLongAcrossAChangeOfTheClocks(t *testing.T) {
	zone, err := time.LoadLocation("Australia/Lord_Howe") // It is half an hour off, and changes by half an hour.
	if err != nil {
		t.Skip(err)
	}
	start := time.Date(2027, 4, 1, 9, 20, 0, 0, zone)
	if got := workedFrom(9).busyHours(start, start.AddDate(0, 0, 7)); math.Abs(got-168) > 0.1 {
		t.Errorf("got %v hours, want 168", got)
	}
}

func TestTheBurnerIsTheDearestSessionThatIsStillAtIt(t *testing.T) {
	const sonnet, opus = "claude-sonnet-5-5", "claude-opus-5-5"
	sessions := []*state.Session{
		{ID: "small", State: state.Busy}, {ID: "big", State: state.Busy},
		{ID: "done", State: state.Idle, Turn: state.Turn{RespondedAt: minute(92)}},
	}
	lately := []ledger.Sum{
		spend(minute(60), "small", sonnet, 50), spend(minute(90), "done", sonnet, 5),
		spend(minute(95), "big", sonnet, 4), spend(minute(95), "small", sonnet, 1),
	}
	burner := func(window state.PlanWindow, used float64) (string, float64) {
		limit := state.Limit{Window: window, UsedPercent: used, ResetsAt: minute(300)}
		nameBurner(&limit, lately, sessions, price.NewList(nil, nil), minute(100))
		return limit.Burner, math.Round(limit.BurnerPercent)
	}
	if id, percent := burner(state.FiveHour, 50); id != "big" || percent != 40 {
		t.Errorf("got %q with %v%%, want big with 40%%", id, percent)
	}
	if id, _ := burner(state.FiveHour, 100); id != "" {
		t.Errorf("at the limit: got %q, want nobody", id)
	}
	lately = append(lately, spend(minute(95), "small", opus, 1))
	if id, percent := burner("seven_day_opus", 50); id != "small" || percent != 100 {
		t.Errorf("for Opus's week: got %q with %v%%, want small with 100%%", id, percent)
	}
}
