package monitor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

var errNoShell = errors.New("this needs the tray: start it with `pitwall`")

// desktopSource answers the Ops on the app itself, and reports what the desktop lacks.
type desktopSource struct {
	m        *Monitor
	services desktop.Services
	// untold is a result that no notification could show. It stands as a Problem until untoldUntil.
	untold      state.Problem
	untoldUntil time.Time
}

func newDesktopSource(m *Monitor) *desktopSource {
	s := &desktopSource{m: m}
	handle(m, state.Open, func(_ context.Context, view state.View) (state.None, error) {
		switch {
		case !m.resident():
			return state.None{}, errNoShell
		case view.Tab != "" && !slices.Contains(state.Tabs, view.Tab):
			return state.None{}, fmt.Errorf("there is no tab named %q", view.Tab)
		}
		return state.None{}, m.Shell.Open(view)
	})
	handle(m, state.Quit, func(context.Context, state.None) (state.None, error) {
		if !m.resident() {
			return state.None{}, errNoShell
		}
		m.Shell.Quit()
		return state.None{}, nil
	})
	handle(m, state.Welcome, s.welcome)
	handle(m, state.Doctor, m.diagnose)
	handle(m, state.Autostarts, func(context.Context, state.None) (bool, error) {
		return !m.Demo && desktop.Autostarts(m.Home), nil
	})
	handle(m, state.SetAutostart, func(_ context.Context, on bool) (state.None, error) {
		if m.Demo {
			return state.None{}, errors.New("the demo does not change what starts at login")
		}
		return state.None{}, desktop.SetAutostart(m.Home, on, m.Flags())
	})
	return s
}

func (s *desktopSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	if s.services.Display && !s.services.TrayHost {
		snap.Problems = append(snap.Problems, words.NoTrayHost)
	}
	if s.services.Display && !s.services.Notifier {
		snap.Problems = append(snap.Problems, words.NoNotifier)
	}
	if now.Before(s.untoldUntil) {
		snap.Problems = append(snap.Problems, s.untold)
		return s.untoldUntil
	}
	return next
}

func (s *desktopSource) welcome(ctx context.Context, _ state.None) (opened bool, err error) {
	const note = "welcomed"
	var welcomed bool
	if s.m.recall(note, &welcomed); welcomed && desktop.Probe(ctx).TrayHost {
		return false, nil
	}
	if _, err := state.Open.Call(ctx, s.m, state.View{}); err != nil {
		return false, err
	}
	s.m.remember(note, true)
	return true, nil
}

// ReportDesktop tells the Monitor what the tray's desktop offers.
func (m *Monitor) ReportDesktop(services desktop.Services) {
	m.onDesktop(func(s *desktopSource) { s.services = services })
}

// onDesktop has the owner change the desktop's source.
func (m *Monitor) onDesktop(apply func(*desktopSource)) {
	m.post(func() {
		for _, one := range m.sources {
			if s, found := one.(*desktopSource); found {
				apply(s)
			}
		}
	})
}
