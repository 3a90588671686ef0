package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// tidyAfter is how long after a burst of work its memory is kept, in case another follows.
const tidyAfter = 3 * time.Second

// tidySource gives memory back after bursts of work. A tray at rest would hold on to it for minutes.
type tidySource struct {
	m *Monitor
	// burstAt is zero when there is nothing to give back.
	burstAt time.Time
}

// burst notes that much memory has just been used. Only the owner may call it.
func (s *tidySource) burst() { s.burstAt = s.m.Now() }

func (s *tidySource) step(now time.Time, _ *state.Snapshot) (next time.Time) {
	if s.burstAt.IsZero() || !s.m.resident() {
		return next
	}
	if !due(now, s.burstAt, tidyAfter) {
		return s.burstAt.Add(tidyAfter)
	}
	s.burstAt = time.Time{}
	s.m.workers.Go(system.ReleaseMemory)
	return next
}
