package audit

import (
	"slices"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

func TestScriptedRunsDoNotPushOutTheUsersSessions(t *testing.T) {
	// The newest thirty are scripted, and the four before them are the user's.
	made := 0
	files := write(t, 34, func(s *scribe.Thread) {
		if made < 30 {
			s.Entrypoint = []string{"sdk-cli", "sdk-ts", "sdk-py"}[made%3]
		}
		made++
		turn(s, "Summarise the log")
	})
	for _, c := range []struct {
		count      int
		want       []client.File
		passedOver int
	}{
		{3, files[30:33], 30},
		{6, slices.Concat(files[:2], files[30:]), 28},
		{40, files, 0},
	} {
		got, passedOver := choose(t.Context(), files, c.count)
		if !slices.Equal(got, c.want) || passedOver != c.passedOver {
			t.Errorf("%d sessions: got %v and %d passed over, want %v and %d", c.count, got, passedOver, c.want, c.passedOver)
		}
	}
}
