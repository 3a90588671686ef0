// Package window is Pitwall's window: a sidebar, and a file or a few for each tab.
package window

import (
	"context"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// Window is the sidebar and the current tab, over a Backend.
//
// It keeps no picture of its own. After each Snapshot, answer and press, and once a second, it draws
// again from the latest Snapshot and from what the user has chosen. Snapshots that come faster than
// frames are dropped, all but the newest. Every field belongs to the UI thread: other goroutines
// reach it through post, and may only call requestFrame themselves.
type Window struct {
	*kit.Stage
	native  fyne.Window
	backend state.Backend
	// post runs a function on the UI thread.
	post  func(func())
	clock func() time.Time
	quit  func()

	// snap is never nil, and now is the time of this drawing.
	snap *state.Snapshot
	now  time.Time
	// hasSnapshot is set by the first Snapshot, and watchErr says why no more will come.
	hasSnapshot bool
	watchErr    error

	tabs    map[state.Tab]tab
	current state.Tab
	// picked is the session that the tabs show; guessed is the same while the user has chosen none.
	picked, guessed string
	recent          query[int, []state.PastSession]

	settings   query[state.None, state.SettingsFile]
	theme      kit.Theme
	autostarts query[state.None, bool]
	// welcomeDismissed is set once the first-run card has been turned down.
	welcomeDismissed bool

	// frameCallbacks wait for the next frame, and frameRequests asks the event loop for that frame.
	frameCallbacks []func()
	frameRequests  chan struct{}

	tasks
}

var (
	smallest = fyne.NewSize(760, 480)
	usual    = fyne.NewSize(1040, 700)
)

// New makes the window, not yet shown.
func New(app fyne.App, backend state.Backend) *Window {
	// Fyne 2.7 queues its hook for saving preferences while it drains that queue, and now and then
	// waits for it for ever: a process with no window, which the tray would go on trying to raise.
	if life, has := app.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); has {
		life.SetOnStoppedHookExecuted(nil)
	}
	// It also closes the queue, so nothing may be posted once the window has closed.
	var closed atomic.Bool
	w := newWindow(app, backend, func(f func()) {
		if !closed.Load() {
			fyne.Do(f)
		}
	}, clock.Now)
	// Closing the window itself would panic if the pointer moved before the next frame.
	w.quit = func() {
		closed.Store(true)
		app.Driver().Quit()
	}
	w.native.SetCloseIntercept(w.quit)
	return w
}

func newWindow(app fyne.App, backend state.Backend, post func(func()), clock func() time.Time) *Window {
	w := &Window{backend: backend, post: post, clock: clock, snap: &state.Snapshot{}, current: state.TabOverview, theme: "system"}
	w.leases = map[any]*lease{}
	w.tabs = map[state.Tab]tab{}
	for id, construct := range tabConstructors {
		w.tabs[id] = construct(w)
	}
	app.Settings().SetTheme(w.theme)
	w.native = app.NewWindow("Pitwall")
	w.quit = w.native.Close
	w.Stage = kit.NewStage(w.native, smallest, w.draw)
	w.OnRune = w.typed
	w.OnRedraw = w.stopUnused
	w.frameRequests = make(chan struct{}, 1)
	w.NextFrame = w.nextFrame
	w.native.Canvas().AddShortcut(
		&desktop.CustomShortcut{KeyName: fyne.KeyW, Modifier: fyne.KeyModifierShortcutDefault},
		func(fyne.Shortcut) { w.quit() },
	)
	w.native.Resize(usual)
	return w
}

// Run shows the window at each of the views, until there are no more or the user closes it.
func (w *Window) Run(ctx context.Context, views <-chan state.View) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The theme comes first, so that the window does not open in the other one.
	briefly, stop := context.WithTimeout(ctx, time.Second)
	w.settings.value, _ = state.Settings.Call(briefly, w.backend, state.None{}) // Watch reports a lost tray.
	stop()
	w.applyTheme()
	w.Redraw()
	go w.eventLoop(ctx, views, w.quit)
	w.native.ShowAndRun()
	w.finish()
}

// finish saves what is still being typed as the window closes.
func (w *Window) finish() {
	for _, t := range w.tabs {
		if t, ok := t.(flusher); ok {
			t.flush()
		}
	}
}

func (w *Window) show(snap *state.Snapshot) {
	if snap.Demo && !w.snap.Demo {
		w.native.SetTitle("Pitwall (demo)")
	}
	w.snap = snap
	w.hasSnapshot = true
	w.Redraw()
}

func (w *Window) showWatchError(err error) {
	w.watchErr = err
	w.snap = &state.Snapshot{Demo: w.snap.Demo}
	w.CloseDialogs()
	w.Redraw()
}

// open goes to a View.
func (w *Window) open(view state.View) {
	if view.Session != "" {
		w.picked = view.Session
		w.guessed = ""
	} else if w.picked == w.guessed && w.snap.Session(w.picked) == nil {
		w.picked = "" // The guess has ended, so the next tab starts on a live session.
	}
	switch {
	case len(view.Kill) > 0:
		view.Tab = state.TabSystem
	case view.Dialog != "":
		view.Tab = state.TabSession
	}
	if t, known := w.tabs[view.Tab]; known {
		w.CloseDialogs()
		if w.current != view.Tab {
			w.native.Canvas().Unfocus()
		}
		w.current = view.Tab
		if t, ok := t.(viewReceiver); ok {
			t.receive(view)
		}
	}
	w.Redraw()
}

func (w *Window) typed(r rune) {
	for _, id := range state.Tabs {
		if id.Key() == string(r) {
			w.open(state.View{Tab: id})
		}
	}
}

// setting gives the value of a key of config.toml, or "" until the settings have come.
func (w *Window) setting(key string) string {
	for _, setting := range w.settings.value.Settings {
		if setting.Key == key {
			return setting.Value
		}
	}
	return ""
}

func (w *Window) applyTheme() {
	if theme := kit.Theme(w.setting("general.theme")); theme != "" && theme != w.theme {
		w.theme = theme
		fyne.CurrentApp().Settings().SetTheme(theme)
	}
}
