package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Tray is the program around the monitor, where there is one. Notify must not block.
type Tray interface {
	// Notify shows a Notice, in place of any earlier one with its ID.
	Notify(state.Notice)
	Open(state.View) error
	Quit()
}

// Needs is what the Source is given.
type Needs struct {
	// Tray is nil for a command.
	Tray  Tray
	Paths config.Paths
	Home  string
	// Flags make the tray that starts at login use the same folders.
	Flags []string
	Demo  bool
}

// Source answers the Ops on the app itself, and reports what the desktop lacks.
type Source struct {
	host     *engine.Host
	needs    Needs
	services Services
	// unshown is a result that no notification could show. It stands as a Problem until unshownUntil.
	unshown      state.Problem
	unshownUntil time.Time
}

var errNoTray = errors.New("this needs the tray: start it with `pitwall`")

// NewSource knows nothing of the desktop until it is told.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs}
	engine.Handle(host, state.Open, s.open)
	engine.Handle(host, state.Quit, s.quit)
	engine.Handle(host, state.Welcome, s.welcome)
	engine.Handle(host, state.SavedLayout, s.savedLayout)
	engine.Handle(host, state.SaveLayout, s.saveLayout)
	engine.Handle(host, state.KeepCopy, s.keepCopy)
	engine.Handle(host, state.SetAutostart, s.setAutostart)
	engine.Handle(host, state.Autostarts, func(context.Context, state.None) (bool, error) {
		return !needs.Demo && Autostarts(needs.Home), nil
	})
	return s
}

// Step gives the desktop's Problems.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if s.services.Display && !s.services.TrayHost {
		snap.Problems = append(snap.Problems, words.NoTrayHost)
	}
	if s.services.Display && !s.services.Notifier {
		snap.Problems = append(snap.Problems, words.NoNotifier)
	}
	if now.Before(s.unshownUntil) {
		snap.Problems = append(snap.Problems, s.unshown)
		s.host.WakeAt(s.unshownUntil)
	}
}

// Report tells what the tray's desktop offers. The owner may not call it.
func (s *Source) Report(services Services) {
	s.host.Post(func() { s.services = services })
}

func (s *Source) open(_ context.Context, view state.View) (none state.None, err error) {
	switch {
	case s.needs.Tray == nil:
		return none, errNoTray
	case view.Tab != "" && !slices.Contains(state.Tabs, view.Tab):
		return none, fmt.Errorf("there is no tab named %q", view.Tab)
	case !slices.Contains([]state.WindowMode{"", state.ModeFull, state.ModeCompact}, view.Mode):
		return none, fmt.Errorf("the window has no mode named %q", view.Mode)
	default:
		return none, s.needs.Tray.Open(view)
	}
}

func (s *Source) quit(context.Context, state.None) (none state.None, err error) {
	if s.needs.Tray == nil {
		return none, errNoTray
	}
	s.needs.Tray.Quit()
	return none, nil
}

func (s *Source) welcome(ctx context.Context, _ state.None) (opened bool, err error) {
	const note = "welcomed"
	var welcomed bool
	s.needs.Paths.Recall(note, &welcomed)
	if welcomed && Probe(ctx).TrayHost {
		return false, nil
	}
	if _, err := s.open(ctx, state.View{}); err != nil {
		return false, err
	}
	s.needs.Paths.Remember(note, true)
	return true, nil
}

func (s *Source) setAutostart(_ context.Context, on bool) (none state.None, err error) {
	if s.needs.Demo {
		return none, errors.New("the demo does not change what starts at login")
	}
	return none, SetAutostart(s.needs.Home, on, s.needs.Flags)
}
