package window

import (
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// noon is when a rig's clock starts.
var noon = time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)

// tall is a rig's size, so that a whole page is in view.
var tall = fyne.NewSize(usual.Width, 3000)

// rig is the window on Fyne's software driver, with a Backend that the test plays.
// The test's goroutine is the UI thread.
type rig struct {
	testing.TB
	w      *Window
	time   time.Time
	posted chan func()

	mu      sync.Mutex
	answers map[string]func(context.Context, json.RawMessage) (any, error)
	calls   map[string][]json.RawMessage
	held    map[state.Topic]int
}

// newRig makes the window. Give it answers, then call show and open.
func newRig(tb testing.TB) *rig {
	r := &rig{TB: tb, time: noon, posted: make(chan func(), 1024), calls: map[string][]json.RawMessage{}, held: map[state.Topic]int{}}
	r.answers = map[string]func(context.Context, json.RawMessage) (any, error){}
	reply(r, state.Settings, state.SettingsFile{})
	reply(r, state.Recent, nil)
	r.w = newWindow(test.NewTempApp(tb), r, func(f func()) { r.posted <- f }, func() time.Time { return r.time })
	r.chooses("")
	r.w.native.Resize(tall)
	tb.Cleanup(func() {
		// The first call lets the leases lapse, and the second stops them.
		r.w.stopUnused()
		r.w.stopUnused()
	})
	return r
}

// chooses plays the desktop's file chooser, in which the user picks that path, or cancels if it is empty.
func (r *rig) chooses(path string) {
	r.w.choose = func(fileRequest) (string, error) { return path, nil }
}

// answer plays an Op. It runs off the UI thread.
func answer[In, Out any](r *rig, op state.Op[In, Out], perform func(context.Context, In) (Out, error)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answers[string(op)] = func(ctx context.Context, args json.RawMessage) (any, error) {
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return nil, err
		}
		return perform(ctx, in)
	}
}

// reply gives an Op one answer for every input.
func reply[In, Out any](r *rig, op state.Op[In, Out], out Out) {
	answer(r, op, func(context.Context, In) (Out, error) { return out, nil })
}

// asked gives the inputs that an Op has had.
func asked[In, Out any](r *rig, op state.Op[In, Out]) []In {
	r.mu.Lock()
	defer r.mu.Unlock()
	inputs := make([]In, len(r.calls[string(op)]))
	for i, args := range r.calls[string(op)] {
		if err := json.Unmarshal(args, &inputs[i]); err != nil {
			r.Fatal(err)
		}
	}
	return inputs
}

func (r *rig) Watch(ctx context.Context, _ func(*state.Snapshot)) error {
	<-ctx.Done()
	return ctx.Err()
}

func (r *rig) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	r.mu.Lock()
	r.calls[op] = append(r.calls[op], in)
	perform := r.answers[op]
	r.mu.Unlock()
	if op == string(state.Hold) {
		return nil, r.holdUntilDone(ctx, state.Topic(strings.Trim(string(in), `"`)))
	}
	if perform == nil {
		return nil, fmt.Errorf("unknown request %q", op)
	}
	out, err := perform(ctx, in)
	if err != nil {
		return nil, err
	}
	return json.Marshal(out)
}

func (r *rig) holdUntilDone(ctx context.Context, topic state.Topic) error {
	count := func(change int) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.held[topic] += change
	}
	count(1)
	defer count(-1)
	<-ctx.Done()
	return ctx.Err()
}

// holds reports whether the window holds a topic. Wait for it with until.
func (r *rig) holds(topic state.Topic) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.held[topic] > 0
}

// until runs the UI thread until the condition holds.
func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); {
		select {
		case f := <-r.posted:
			f()
		case <-time.After(5 * time.Millisecond):
			if time.Now().After(deadline) {
				r.Fatalf("gave up waiting for %s; the window shows:\n%s", what, r.text())
			}
		}
	}
}

// settle waits for every Op. The methods below end with it.
func (r *rig) settle() {
	r.Helper()
	r.until("every answer", func() bool { return r.w.running == 0 })
}

func (r *rig) show(snap *state.Snapshot) {
	r.w.show(snap)
	r.settle()
}
func (r *rig) open(view state.View) {
	r.w.open(view)
	r.settle()
}

// pass moves the clock on.
func (r *rig) pass(d time.Duration) {
	r.time = r.time.Add(d)
	r.w.Redraw()
	r.settle()
}

// press clicks the last text that reads exactly so.
func (r *rig) press(label string) {
	r.Helper()
	r.click(label)
	r.settle()
}

// click is press without the wait, for an Op that the test keeps from answering.
func (r *rig) click(label string) {
	r.Helper()
	test.TapCanvas(r.w.native.Canvas(), r.find(label))
}

// find gives the middle of the last text that reads exactly so.
func (r *rig) find(label string) (at fyne.Position) {
	r.Helper()
	r.walk(func(object fyne.CanvasObject, origin fyne.Position) {
		if text, ok := object.(*canvas.Text); ok && text.Text == label {
			at = origin.AddXY(text.Size().Width/2, text.Size().Height/2)
		}
	})
	if at.IsZero() {
		r.Fatalf("got no text %q, want it in:\n%s", label, r.text())
	}
	return at
}

// walk visits what the top dialog shows, or else the page.
func (r *rig) walk(visit func(fyne.CanvasObject, fyne.Position)) {
	var descend func(fyne.CanvasObject, fyne.Position)
	descend = func(object fyne.CanvasObject, origin fyne.Position) {
		if !object.Visible() {
			return
		}
		origin = origin.Add(object.Position())
		visit(object, origin)
		var children []fyne.CanvasObject
		switch object := object.(type) {
		case *fyne.Container:
			children = object.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(object).Objects()
		}
		for _, child := range children {
			descend(child, origin)
		}
	}
	root := r.w.native.Canvas().Overlays().Top()
	if root == nil {
		root = r.w.native.Content()
	}
	descend(root, fyne.Position{})
}

// text is all that can be read, with a space between lines.
func (r *rig) text() string {
	var all strings.Builder
	var end fyne.Position
	r.walk(func(object fyne.CanvasObject, at fyne.Position) {
		text, ok := object.(*canvas.Text)
		if !ok {
			return
		}
		// Bold and code are texts of their own, which follow on in their line.
		followsOn := max(at.Y-end.Y, end.Y-at.Y) <= 3 && at.X >= end.X-1 && at.X <= end.X+3
		if all.Len() > 0 && !followsOn {
			all.WriteString(" ")
		}
		all.WriteString(text.Text)
		end = at.AddXY(text.Size().Width, 0)
	})
	return all.String()
}

// sees fails unless each phrase can be read.
func (r *rig) sees(phrases ...string) {
	r.Helper()
	r.check(true, phrases)
}

// lacks fails if any can.
func (r *rig) lacks(phrases ...string) {
	r.Helper()
	r.check(false, phrases)
}

func (r *rig) check(want bool, phrases []string) {
	r.Helper()
	text := r.text()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) != want {
			r.Errorf("shows %q: got %t, want %t, in:\n%s", phrase, !want, want, text)
		}
	}
}

// shoot saves the window into the folder PITWALL_SHOTS, where that is set: light and dark at
// the usual width, and light at the smallest, in the mode that it is in.
func (r *rig) shoot(name string) {
	dir := os.Getenv("PITWALL_SHOTS")
	if dir == "" {
		return
	}
	defer r.w.native.Resize(tall)
	usual, smallest := r.w.sizes()
	for suffix, look := range map[string]struct {
		theme kit.Theme
		width float32
	}{"light": {"light", usual.Width}, "dark": {"dark", usual.Width}, "small": {"light", smallest.Width}} {
		fyne.CurrentApp().Settings().SetTheme(look.theme)
		r.w.native.Resize(fyne.NewSize(look.width, 1000))
		r.w.Redraw()
		file, err := os.Create(filepath.Join(dir, name+"-"+suffix+".png"))
		if err != nil {
			r.Fatal(err)
		}
		if err := png.Encode(file, r.w.native.Canvas().Capture()); err != nil {
			r.Error(err)
		}
		file.Close()
	}
}
