package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type memorySource struct{ m *Monitor }

func newMemorySource(m *Monitor) *memorySource { return &memorySource{m: m} }

func (s *memorySource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
