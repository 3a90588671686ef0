package window

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// key presses a key as the driver does: at what has the focus, else at the window.
func (r *rig) key(name fyne.KeyName) {
	canvas, event := r.w.native.Canvas(), &fyne.KeyEvent{Name: name}
	switch focused := canvas.Focused(); {
	case name == fyne.KeyTab:
		canvas.FocusNext()
	case focused != nil:
		if keys, is := focused.(desktop.Keyable); is {
			keys.KeyDown(event)
		}
		focused.TypedKey(event)
	default:
		canvas.OnTypedKey()(event)
	}
	r.settle()
}

// tabTo presses Tab until the focus is on the control with that text.
func (r *rig) tabTo(label string) {
	r.Helper()
	for range 1000 {
		r.key(fyne.KeyTab)
		object, _ := r.w.native.Canvas().Focused().(fyne.CanvasObject)
		if !strings.Contains(r.text(), label) {
			continue
		}
		at := r.find(label).Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(object))
		if at.X >= 0 && at.Y >= 0 && at.X < object.Size().Width && at.Y < object.Size().Height {
			return
		}
	}
	r.Fatalf("got no focus on %q after 1000 presses of Tab, want Tab to reach it", label)
}

func (r *rig) hover(label string) {
	r.Helper()
	test.MoveMouse(r.w.native.Canvas(), r.find(label))
}

// askedOnly fails unless an Op has had exactly these inputs.
func askedOnly[In, Out any](r *rig, op state.Op[In, Out], want ...In) {
	r.Helper()
	if got := asked(r, op); len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		r.Errorf("%s was asked %+v, want %+v", op, got, want)
	}
}

func TestDigitsOpenTabsWhereverTheFocusIs(t *testing.T) {
	r := furnished(t, state.TabOverview)
	for i, tab := range state.Tabs[:min(len(state.Tabs), 10)] {
		digit := fmt.Sprint((i + 1) % 10)
		test.TypeOnCanvas(r.w.native.Canvas(), digit)
		if r.w.current != tab {
			t.Errorf("the tab that %s opens: got %s, want %s", digit, r.w.current, tab)
		}
	}
	r.key(fyne.KeyTab)
	test.Type(r.w.native.Canvas().Focused(), state.TabAgents.Key())
	r.sees("Map module 0")
}

func TestEveryTabSaysSomethingWhenThereIsNothingAndEveryQueryFails(t *testing.T) {
	r := newRig(t)
	r.show(&state.Snapshot{})
	for _, tab := range state.Tabs {
		r.open(state.View{Tab: tab})
		_, page, _ := strings.Cut(r.text(), state.Tabs[len(state.Tabs)-1].Title()+" "+tab.Title())
		if len(page) < 20 {
			t.Errorf("page of %s: got %q, want at least 20 characters", tab, page)
		}
	}
}

func TestLongOutsideTextNeverWidensTheWindow(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	long := strings.Repeat("**宽W", 3000)
	s := &snap.Sessions[0]
	s.Title, s.Project, s.Agents[0].Task, s.Running[0].Summary = long, long, long, long
	snap.Problems = []state.Problem{{Text: long}}
	r.show(snap)
	r.w.native.Resize(smallest)
	for _, tab := range []state.Tab{state.TabOverview, state.TabSession, state.TabAgents} {
		r.open(state.View{Tab: tab})
		r.sees("**宽W")
		r.walk(func(object fyne.CanvasObject, at fyne.Position) {
			if right := at.X + object.Size().Width; right > smallest.Width {
				t.Errorf("%s: right edge of a %T: got %v, want at most %v", tab, object, right, smallest.Width)
			}
		})
	}
}

func TestThemeFollowsTheSettingLive(t *testing.T) {
	r, snap := furnished(t, state.TabOverview), sampleSnapshot()
	r.w.native.Resize(smallest)
	for _, theme := range []string{"dark", "light"} {
		reply(r, state.Settings, state.SettingsFile{Settings: []state.Setting{{Key: "general.theme", Value: theme}}})
		snap.SettingsRevision++
		r.show(snap)
		red, _, _, _ := r.w.native.Canvas().Capture().At(4, 400).RGBA()
		if (red < 0x8000) != (theme == "dark") {
			t.Errorf("red of the %s sidebar: got %#x, want under 0x8000 when dark, and only then", theme, red)
		}
	}
}

func TestLeavingATabCancelsItsQuery(t *testing.T) {
	r := furnished(t, state.TabOverview)
	answer(r, state.PlanWindows, func(ctx context.Context, _ state.None) ([]state.PlanWindowReport, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	r.w.open(state.View{Tab: state.TabUsage})
	r.sees("Reading this window's usage…")
	r.open(state.View{Tab: state.TabOverview}) // This returns only once the Query has.
	reply(r, state.PlanWindows, sampleWindows())
	r.open(state.View{Tab: state.TabUsage})
	r.sees("api · rate limits")
}

func TestAFailedQueryCanBeTriedAgain(t *testing.T) {
	r := furnished(t, state.TabOverview)
	answer(r, state.Usage, func(context.Context, state.UsageQuery) (state.UsageReport, error) {
		return state.UsageReport{}, errors.New("the disk is full")
	})
	r.open(state.View{Tab: state.TabUsage})
	r.press("History")
	r.sees("The disk is full")
	answer(r, state.Usage, sampleUsage)
	r.press("Try again")
	r.sees("Tue 10 Mar")
}

// failing is a tray that cannot be watched.
type failing struct {
	*rig
	err error
}

func (f failing) Watch(context.Context, func(*state.Snapshot)) error { return f.err }

func TestALostTrayLeavesNoFrozenFigures(t *testing.T) {
	for err, want := range map[error]string{
		fmt.Errorf("%w (EOF)", ipc.ErrNoTray):           "Pitwall has stopped",
		errors.New("the running tray is Pitwall 9.0.0"): "The running tray is Pitwall 9.0.0",
	} {
		r := furnished(t, state.TabOverview)
		r.w.backend = failing{r, err}
		go r.w.eventLoop(t.Context(), nil, nil)
		r.until(want, func() bool { return strings.Contains(r.text(), want) })
		r.lacks("62%", "41:00")
	}
}

// racing is a tray that publishes faster than the window draws.
type racing struct{ *rig }

func (racing) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	for dollars := range 1000 {
		show(&state.Snapshot{Today: state.Today{CostUSD: new(float64(dollars))}})
	}
	<-ctx.Done()
	return ctx.Err()
}

func TestTheLatestSnapshotWins(t *testing.T) {
	r := newRig(t)
	r.w.backend = racing{r}
	go r.w.eventLoop(t.Context(), nil, nil)
	r.until("the last Snapshot", func() bool { return strings.Contains(r.text(), "$999.00") })
}

func TestViewsSteerTheWindowUntilTheyEnd(t *testing.T) {
	r := furnished(t, state.TabOverview)
	views, ended := make(chan state.View, 1), false
	views <- state.View{Tab: state.TabSession, Session: "api"}
	close(views)
	go r.w.eventLoop(t.Context(), views, func() { ended = true })
	r.until("the end", func() bool { return ended })
	r.sees("/srv/api")
}

func TestTheDemoIsLabelled(t *testing.T) {
	r := newRig(t)
	r.show(&state.Snapshot{Demo: true})
	r.sees("Demo")
	if title := r.w.native.Title(); title != "Pitwall (demo)" {
		t.Errorf("title: got %q, want %q", title, "Pitwall (demo)")
	}
}

func TestOnlyWebLinksOpen(t *testing.T) {
	r := furnished(t, state.TabOverview)
	for address, refused := range map[string]bool{"https://example.com/a": false, "file:///bin/sh": true, "javascript:go()": true, "ssh://example.com": true, "https:": true} {
		r.w.Toast("")
		r.w.OpenLink(address)
		r.check(refused, []string{"Not opened"})
	}
}

func TestAvatarsMoveOnlyInViewAndKeepTheirFrame(t *testing.T) {
	r := furnished(t, state.TabOverview)
	r.w.native.Resize(smallest)
	look := func() string { return fmt.Sprint(r.w.native.Canvas().Capture()) }

	r.pass(0)
	if len(r.w.frameCallbacks) != 0 {
		t.Fatalf("frame callbacks of the Overview: got %d, want 0", len(r.w.frameCallbacks))
	}
	r.open(state.View{Tab: state.TabAgents})
	first := look()
	r.show(sampleSnapshot())
	if look() != first {
		t.Fatal("after a refresh: got avatars that moved, want them as they were")
	}
	if got := len(r.w.frameCallbacks); got != 1 {
		t.Fatalf("frame callbacks after a refresh: got %d, want 1", got)
	}
	r.w.tick(nil)
	if look() == first {
		t.Error("after a frame: got the same picture, want the avatars moved")
	}
	r.open(state.View{Tab: state.TabSettings})
	r.w.tick(nil)
	if len(r.w.frameCallbacks) != 0 {
		t.Errorf("frame callbacks of a hidden tab: got %d, want 0", len(r.w.frameCallbacks))
	}
}

func TestAToastGoesAway(t *testing.T) {
	r := furnished(t, state.TabOverview)
	r.w.Copy("text")
	r.sees("Copied")
	r.w.Expire(time.Now().Add(time.Minute))
	r.pass(kit.Frame)
	r.lacks("Copied")
}
