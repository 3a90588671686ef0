package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type systemSource struct{ m *Monitor }

func newSystemSource(m *Monitor) *systemSource { return &systemSource{m: m} }

func (s *systemSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
