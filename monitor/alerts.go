package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type alertSource struct{ m *Monitor }

func newAlertSource(m *Monitor) *alertSource { return &alertSource{m: m} }

func (s *alertSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
