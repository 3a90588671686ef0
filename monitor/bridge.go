package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type bridgeSource struct{ m *Monitor }

func newBridgeSource(m *Monitor) *bridgeSource { return &bridgeSource{m: m} }

func (s *bridgeSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
