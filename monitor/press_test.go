package monitor

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAClickIsSilentOnlyWhenTheMenuShowsItsResult(t *testing.T) {
	p := newPit(t)
	r := p.racer("shop")
	r.turn()
	p.Desktop.Press(t.Context(), state.Pause.Button("", state.PauseHour))
	p.Desktop.Press(t.Context(), state.Mute.Button("", state.Muting{Session: r.Session, Muted: true}))
	p.heard()

	// Neither the pause nor the mute holds an answer back.
	p.Desktop.Press(t.Context(), state.Compact.Button("", state.SessionRef{Name: r.Session}))
	answer := p.heard("did not work")[0]
	if !strings.Contains(answer.Body, "pitwall connect") {
		t.Errorf("it says %q", answer.Body)
	}

	standing := func(snap *state.Snapshot) bool {
		return slices.ContainsFunc(snap.Problems, func(problem state.Problem) bool { return strings.Contains(problem.Text, answer.Body) })
	}
	if p.Desktop.Undelivered(answer); !standing(p.status()) || standing(p.pass(time.Minute)) {
		t.Error("an answer that no notification showed should stand as a problem for a minute")
	}
}
