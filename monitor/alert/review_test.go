package alert

import (
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestADoubtIsOneAlertThatAgesWithItsTurn(t *testing.T) {
	ended := time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	doubts := []state.TurnVerdict{{Number: 3, EndedAt: ended, Summary: "tests: 2 passed", Flags: []state.Flag{
		{Kind: state.TestsEdited, Text: "Edited"}, {Kind: state.TestsSkipped, Text: "Skipped"}, {Kind: state.Deleted, Text: "Deleted"},
	}}}
	snap := &state.Snapshot{Sessions: []state.Session{{ID: "a", Project: "shop", Review: state.SessionReview{Doubts: doubts}}, {ID: "b"}}}
	settings := config.Default()
	alerts := reviewAlerts(snap, settings, ended)
	if len(alerts) != 1 {
		t.Fatalf("got %+v, want one alert", alerts)
	}
	if a := alerts[0]; a.Title != "Check the tests: shop" || a.Body != "Edited.\nSkipped.\nTests: 2 passed" || !a.Happened.Equal(ended) || a.Session != "a" || a.View.Session != "a" {
		t.Errorf("got %+v, want an alert on session a, titled Check the tests, with both flags and the time of the turn's end", a)
	}
	settings.Review.Alert = false
	if alerts := reviewAlerts(snap, settings, ended); len(alerts) > 0 {
		t.Errorf("switched off, got %+v; want no alert", alerts)
	}
}
