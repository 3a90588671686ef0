package bridge

import (
	"testing"
	"time"
)

func TestASweepSparesAnOrderThatMayYetBeTaken(t *testing.T) {
	d := newDesk(t)
	for session, life := range map[string]time.Duration{"live": time.Hour, "expired": -time.Hour} {
		d.must(writeJSON(d.path("inbox", session, "1.order"), Order{ExpiresAt: time.Now().Add(life)}))
	}
	d.Sweep(time.Now().Add(48*time.Hour), nil, nil, nil)
	for session, want := range map[string]bool{"live": true, "expired": false} {
		if got := exists(d.path("inbox", session, "1.order")); got != want {
			t.Errorf("the %s order is kept: got %t, want %t", session, got, want)
		}
	}
}
