package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type bandSource struct{ m *Monitor }

func newBandSource(m *Monitor, _ *bridgeSource) *bandSource { return &bandSource{m: m} }

func (s *bandSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
