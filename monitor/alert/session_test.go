package alert

import (
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func TestAlertsSayWhatASessionWants(t *testing.T) {
	now := time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	for want, need := range map[string]state.Need{
		"shop · tax needs you: Allow this? Bash: git push":             {Attention: state.Asks, Says: "Bash: git push"},
		"shop · tax needs you: Postgres or SQLite?":                    {Attention: state.Asks, Says: "Postgres or SQLite?", Question: true},
		"shop · tax needs you: " + words.Capital(words.WaitingFor("")): {Attention: state.Asks, Says: words.WaitingFor("")},
		"shop · tax stopped on an error: API Error: 500":               {Attention: state.Failed, Says: "API Error: 500"},
		"Your plan: limit reached: Stopped: shop · tax":                {Attention: state.Limited},
	} {
		s := state.Session{ID: "a", Account: "/c", Project: "shop", Title: "tax", State: state.Idle, Need: need}
		if need.Attention == state.Asks {
			s.State = state.Waiting
		}
		var got []string
		for _, a := range Holding(&state.Snapshot{Accounts: []state.Account{{Dir: "/c"}}, Sessions: []state.Session{s}}, config.Default(), now) {
			got = append(got, a.Title+": "+a.Body)
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want only %q", got, want)
		}
	}
}

func TestAResetPromisesNothingWhileTheWeekIsFull(t *testing.T) {
	snap := &state.Snapshot{Limits: []state.Limit{{Window: state.SevenDay, UsedPercent: 100}}}
	const want = "Week, all models: still at its limit"
	if _, got := resetAlert(snap, state.Limit{Window: state.FiveHour}, time.Time{}); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
