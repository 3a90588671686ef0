package window

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// Window is the sidebar and the current tab, over a Backend.
//
// It keeps no picture of its own. After each Snapshot, answer and press, and once a second, it draws
// again from the latest Snapshot and from what the user has chosen. Snapshots that come faster than
// frames are dropped, all but the newest. Every field belongs to the UI thread: other goroutines
// reach it through post, and may only call requestFrame and read resting themselves.
type Window struct {
	*kit.Stage
	native  fyne.Window
	frame   frame
	backend state.Backend
	// post runs a function on the UI thread.
	post  func(func())
	clock func() time.Time
	quit  func()
	// doze lets the UI thread sleep between events, for as long as the window rests.
	doze func()
	// choose asks the desktop's own file chooser, off the UI thread.
	choose func(fileRequest) (path string, err error)
	// choosing is set while that chooser is open.
	choosing bool

	// compact is set while the window is the narrow one that stays on top.
	compact bool
	// layout is the size and place of each mode as last seen, and savedLayout is what the tray has of it.
	layout, savedLayout state.WindowLayout
	// resting is set while the window is minimised, and restChanged tells the event loop.
	resting     atomic.Bool
	restChanged chan struct{}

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
	thread := &uiThread{}
	w := newWindow(app, backend, thread.post, clock.Now)
	w.doze = func() { thread.dozeWhile(w.resting.Load) }
	// Closing the window itself would panic if the pointer moved before the next frame.
	w.quit = func() {
		w.noteLayout()
		thread.close()
		app.Driver().Quit()
	}
	w.native.SetCloseIntercept(w.quit)
	// Fyne's desktop driver moves 25 units for a notch of the wheel, a third of what other programs
	// do. On macOS it follows the system's own speed.
	if runtime.GOOS != "darwin" {
		w.WheelSpeed = 3
	}
	return w
}

func newWindow(app fyne.App, backend state.Backend, post func(func()), clock func() time.Time) *Window {
	w := &Window{backend: backend, post: post, clock: clock, snap: &state.Snapshot{}, current: state.TabOverview, theme: "system"}
	w.frame = noFrame{}
	w.doze = func() {}
	w.choose = chooseOnDesktop
	w.restChanged = make(chan struct{}, 1)
	w.leases = map[any]*lease{}
	w.tabs = map[state.Tab]tab{}
	for id, construct := range tabConstructors {
		w.tabs[id] = construct(w)
	}
	app.Settings().SetTheme(w.theme)
	w.native = app.NewWindow("Pitwall")
	w.quit = w.native.Close
	w.Stage = kit.NewStage(w.native, smallest, w.draw)
	w.OnDialog = func() { w.setCompact(false) }
	w.OnCopy = w.keepCopy
	w.OnRedraw = w.stopUnused
	w.frameRequests = make(chan struct{}, 1)
	w.NextFrame = w.nextFrame
	w.bindKeys()
	w.native.Resize(usual)
	return w
}

// Run shows the window at each of the views, until there are no more or the user closes it.
func (w *Window) Run(ctx context.Context, views <-chan state.View) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	first, more := <-views
	if !more {
		return
	}
	// The theme and the layout come first, so that the window does not open in others and then change.
	briefly, stop := context.WithTimeout(ctx, time.Second)
	w.settings.value, _ = state.Settings.Call(briefly, w.backend, state.None{}) // Watch reports a lost tray.
	saved, _ := state.SavedLayout.Call(briefly, w.backend, state.None{})
	stop()
	w.applyTheme()
	w.restore(saved, first)
	w.native.Show()
	w.frame = frameOf(w.native, w.setResting)
	w.placeFrame()
	w.open(first)
	w.native.RequestFocus()
	go w.eventLoop(ctx, views, w.quit)
	fyne.CurrentApp().Run()
	w.finish()
}

// finish saves what is still being typed, and the layout, as the window closes.
func (w *Window) finish() {
	defer w.saveLayoutNow()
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
	view.Tab = tabOf(view)
	w.setCompact(w.wantsCompact(view))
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

// tabOf gives the tab that a View leads to, or "" if it stays on the current one.
func tabOf(view state.View) state.Tab {
	switch {
	case len(view.Kill) > 0:
		return state.TabSystem
	case view.Dialog != "":
		return state.TabSession
	default:
		return view.Tab
	}
}

// keepCopy hands copied text to the tray. If that fails, the window still serves it while it is open.
func (w *Window) keepCopy(text string) {
	call(w, state.KeepCopy, text, func(state.None, error) {})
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
