package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type reviewSource struct{ m *Monitor }

func newReviewSource(m *Monitor) *reviewSource { return &reviewSource{m: m} }

func (s *reviewSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
