package monitor

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type repoSource struct{ m *Monitor }

func newRepoSource(m *Monitor) *repoSource { return &repoSource{m: m} }

func (s *repoSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
