package ledger

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAReadingDatedFarAheadDropsNoOther(t *testing.T) {
	r := newRig(t)
	r.addReading(42, noon)
	r.addReading(10, noon.AddDate(1, 0, 0))
	r.addReading(11, noon.AddDate(1, 0, 1))
	r.expectReadings(r.account, "[42 10 11]")
}

func TestOldReadingsAreThinnedAndKeptForGood(t *testing.T) {
	r := newRig(t)
	for i, used := range []float64{5, 5, 5.5, 5.7, 6, 7, 7, 7} {
		r.addReading(used, noon.Add(time.Duration(i)*time.Minute))
	}
	r.addReading(1, noon.Add(readingsWhole))
	r.expectReadings(r.account, "[5 5 5.5 5.7 6 7 7 7 1]")
	r.addReading(2, noon.AddDate(3, 0, 0))
	r.expectReadings(r.account, "[5 5.7 6 7 7 1 2]")
}

func TestRoundsAreToldApartByTheirResets(t *testing.T) {
	r := newRig(t)
	at := func(minutes int) time.Time { return noon.Add(time.Duration(minutes) * time.Minute) }
	read := func(minutes int, used float64, resets int) state.Reading {
		return state.Reading{Account: r.account, Window: state.FiveHour, At: at(minutes), UsedPercent: used, ResetsAt: at(resets)}
	}
	foreign, timeless := read(20, 50, 300), read(25, 99, 0)
	foreign.Account, timeless.ResetsAt = "/another", time.Time{}
	must(t, r.AddReadings(t.Context(), []state.Reading{
		read(10, 5, 300), read(100, 100, 301), read(110, 100, 299), foreign, timeless,
		read(400, 30, 700), read(450, 28, 700),
		read(510, 2, 800), // The window was reset early.
	}))
	rounds := func(span Span) (got []string) {
		found, err := r.Rounds(t.Context(), Scope{Accounts: []string{r.account}}, span)
		must(t, err)
		for _, round := range found {
			got = append(got, fmt.Sprint(round.StartsAt.Sub(noon).Minutes(), round.EndsAt.Sub(noon).Minutes(), round.PeakPercent, round.ReachedAt.Equal(at(100))))
		}
		return got
	}
	want := []string{"0 300 100 true", "400 500 30 false", "500 800 2 false"}
	if got := rounds(Span{}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := rounds(Span{Since: at(200), Until: at(420)}); !slices.Equal(got, want[:2]) {
		t.Errorf("for a span, got %q, want the two that it touches, whole: %q", got, want[:2])
	}
}
