package plan

import (
	"reflect"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestATurnHasAShareOnlyWithinOneRoundOfTheWindow(t *testing.T) {
	resets := time.Date(2027, 1, 2, 15, 0, 0, 0, time.UTC)
	before := state.Reading{Session: "a", UsedPercent: 10, ResetsAt: resets}
	for _, c := range []struct {
		name   string
		during []state.Reading
		want   *state.TurnShare
	}{
		{"a rise", []state.Reading{{Session: "a", UsedPercent: 13, ResetsAt: resets.Add(time.Minute)}}, &state.TurnShare{Session: "a", Percent: 3}},
		{"beside another session", []state.Reading{{Session: "b"}, {Session: "a", UsedPercent: 14, ResetsAt: resets}}, &state.TurnShare{Session: "a", Percent: 4, Shared: true}},
		{"a fall", []state.Reading{{Session: "a", UsedPercent: 9, ResetsAt: resets}}, nil},
		{"a rise across a reset", []state.Reading{{Session: "a", UsedPercent: 13, ResetsAt: resets.Add(5 * time.Hour)}}, nil},
	} {
		if got := TurnShare(time.Time{}, before, c.during); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
