package tray

import (
	"context"
	"time"

	"fyne.io/systray"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// breather is the least time between two drawings.
const breather = 250 * time.Millisecond

// face is the icon, its texts and its menu. It tells the OS only what has changed.
type face struct {
	menu           *menu
	icon           glance.Icon
	title, tooltip string
}

func newFace(press func(state.Button)) *face {
	f := &face{menu: newMenu(systrayMenu{}, press)}
	f.draw(&state.Snapshot{}, words.Now())
	return f
}

// follow draws the backend's Snapshots until ctx ends, with new submenus whenever renew asks.
func (f *face) follow(ctx context.Context, backend state.Backend, renew <-chan struct{}) {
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
	drawn, drawnAt := new(state.Snapshot), words.Now()
	for snap, due := drawn, drawnAt.Add(time.Minute); ; {
		asked := true
		select {
		case snap = <-snapshots:
			asked = false
		case <-time.After(min(due.Sub(words.Now()), time.Minute)): // The clock may have been set back.
		case <-systray.TrayOpenedCh:
		case <-renew:
			f.menu.dropSubmenus()
		case <-ctx.Done():
			return
		}
		// A timer stands still during sleep, so the wall clock is asked as well.
		now := words.Now()
		if due = glance.Due(drawn, drawnAt, snap, now); asked || !due.After(now) {
			drawn, drawnAt, due = snap, now, glance.Due(snap, now, snap, now)
			f.draw(snap, now)
			time.Sleep(breather)
		}
	}
}

func (f *face) draw(snap *state.Snapshot, now time.Time) {
	update(&f.icon, glance.IconOf(snap, now), setIcon)
	update(&f.title, glance.Title(snap, now), setTitle)
	update(&f.tooltip, glance.Tooltip(snap, now), setTooltip)
	f.menu.draw(glance.Menu(snap, now), now)
}

func update[T comparable](have *T, want T, set func(T)) {
	if *have != want {
		*have = want
		set(want)
	}
}
