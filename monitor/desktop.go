package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type desktopSource struct{ m *Monitor }

func newDesktopSource(m *Monitor) *desktopSource { return &desktopSource{m: m} }

func (s *desktopSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
