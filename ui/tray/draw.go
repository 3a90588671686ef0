package tray

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// minDrawInterval is the least time between two drawings.
const minDrawInterval = 250 * time.Millisecond

// A nativeIcon is the OS's icon in the tray.
type nativeIcon interface {
	setIcon(glance.Icon)
	setTitle(string)
	setTooltip(string)
	menu() nativeMenu
	// flush follows the changes of one drawing.
	flush()
	// opened tells when the user opens the menu, where the OS does.
	opened() <-chan struct{}
}

// A watchedIcon is a nativeIcon whose OS says when the menu is open. Its opened tells of a closing too.
type watchedIcon interface{ isOpen() bool }

// statusItem is what the tray shows: the icon, its texts and its menu. It remembers what it last gave
// the OS, and passes on only what differs. One goroutine draws it.
type statusItem struct {
	native         nativeIcon
	menu           *menu
	icon           glance.Icon
	title, tooltip string
	sections       []glance.Section
}

func newStatusItem(native nativeIcon, press func(state.Button)) *statusItem {
	s := &statusItem{native: native, menu: newMenu(native.menu(), press)}
	s.draw(&state.Snapshot{}, clock.Now())
	return s
}

// drawFirst draws the backend's first Snapshot if that comes soon, so that the icon need not appear empty.
//
//nolint:unused,nolintlint // Only Linux can draw before the icon shows.
func (s *statusItem) drawFirst(ctx context.Context, backend state.Backend) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	select {
	case snap := <-newestSnapshots(ctx, backend):
		s.draw(snap, clock.Now())
	case <-ctx.Done():
	}
}

// follow draws the backend's Snapshots until ctx ends. A Snapshot is drawn when glance.Due says
// so, or at once when the menu opens or closes.
func (s *statusItem) follow(ctx context.Context, backend state.Backend) {
	snapshots := newestSnapshots(ctx, backend)
	drawn := new(state.Snapshot)
	drawnAt := clock.Now()
	latest := drawn
	due := drawnAt.Add(time.Minute)
	for {
		// The wait is bounded, because the clock may have been set back.
		wait := min(due.Sub(clock.Now()), time.Minute)
		drawNow := true
		select {
		case latest = <-snapshots:
			drawNow = false
		case <-time.After(wait):
		case <-s.native.opened():
		case <-ctx.Done():
			return
		}
		// A timer stands still during sleep, so the wall clock is asked as well.
		now := clock.Now()
		due = glance.Due(drawn, drawnAt, latest, now)
		if !drawNow && due.After(now) {
			continue
		}
		s.draw(latest, now)
		drawn = latest
		drawnAt = now
		due = glance.Due(drawn, drawnAt, latest, now)
		time.Sleep(minDrawInterval)
	}
}

// newestSnapshots gives the backend's Snapshots until ctx ends. A new one replaces one that is unread.
func newestSnapshots(ctx context.Context, backend state.Backend) <-chan *state.Snapshot {
	snapshots := make(chan *state.Snapshot, 1)
	go func() {
		_ = backend.Watch(ctx, func(snap *state.Snapshot) { // It ends with ctx.
			select {
			case <-snapshots:
			default:
			}
			snapshots <- snap
		})
	}()
	return snapshots
}

func (s *statusItem) draw(snap *state.Snapshot, now time.Time) {
	setIfChanged(&s.icon, glance.IconOf(snap, now), s.native.setIcon)
	setIfChanged(&s.title, glance.Title(snap, now), s.native.setTitle)
	setIfChanged(&s.tooltip, glance.Tooltip(snap, now), s.native.setTooltip)
	sections := glance.Menu(snap, now)
	if watched, is := s.native.(watchedIcon); is && watched.isOpen() && s.sections != nil {
		sections = steady(s.sections, sections)
	}
	s.sections = sections
	s.menu.draw(sections, now)
	s.native.flush()
}

// setIfChanged calls set, and remembers the value, unless the OS has that value already.
func setIfChanged[T comparable](have *T, want T, set func(T)) {
	if *have != want {
		*have = want
		set(want)
	}
}
