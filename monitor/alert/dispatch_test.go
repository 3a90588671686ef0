package alert

import (
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// recordingNotifier keeps the notices that it is given.
type recordingNotifier struct{ notices []state.Notice }

func (r *recordingNotifier) Notify(notice state.Notice) { r.notices = append(r.notices, notice) }
func (*recordingNotifier) Withdraw(string)              {}

func TestAnEventIsSentOnlyForTwoMinutes(t *testing.T) {
	now := time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		happened time.Time
		want     int
	}{
		"just now":                      {now, 1},
		"two minutes ago":               {now.Add(-2 * time.Minute), 1},
		"just over two minutes ago":     {now.Add(-2*time.Minute - time.Second), 0},
		"a condition, which has no age": {time.Time{}, 1},
	} {
		var dispatcher Dispatcher
		var notifier recordingNotifier
		dispatcher.Dispatch([]Alert{{Key: "ci/1", Title: "CI failed", Happened: c.happened}}, 0, now, &notifier)
		if got := len(notifier.notices); got != c.want {
			t.Errorf("%s: got %d notifications, want %d", name, got, c.want)
		}
	}
}

func TestAlertsMergeOnlyWhereNoActionIsHidden(t *testing.T) {
	now := time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	own := func(session, key string, urgent bool) Alert {
		return Alert{Key: key, Title: key, Session: session, Urgent: urgent, Buttons: []state.Button{{Label: key}}}
	}
	holding := []Alert{
		{Key: "reached", Title: "reached", Headline: true},
		own("a", "a asks", true), own("b", "b asks", true), own("a", "a context", false),
		{Key: "forecast", Title: "forecast", Urgent: true}, {Key: "ci", Title: "ci", Session: "b"},
	}
	var dispatcher Dispatcher
	var notifier recordingNotifier
	dispatcher.Dispatch(holding, time.Minute, now, &notifier)
	dispatcher.Dispatch(slices.Delete(holding, 1, 2), time.Minute, now, &notifier)
	var got []string
	for _, notice := range notifier.notices {
		for _, button := range notice.Buttons {
			notice.Title += " [" + button.Label + "]"
		}
		got = append(got, notice.Title)
	}
	if want := []string{"reached (+2 more)", "a asks (+1 more) [a asks]", "b asks [b asks]", "a context [a context]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
