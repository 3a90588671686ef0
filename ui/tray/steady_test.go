package tray

import (
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// openIcon is an icon whose menu a test opens and closes.
type openIcon struct {
	root *fakeItem
	open bool
}

func (*openIcon) setIcon(glance.Icon)     {}
func (*openIcon) setTitle(string)         {}
func (*openIcon) setTooltip(string)       {}
func (*openIcon) flush()                  {}
func (*openIcon) opened() <-chan struct{} { return nil }
func (i *openIcon) menu() nativeMenu      { return i.root }
func (i *openIcon) isOpen() bool          { return i.open }

func TestNoRowMovesWhileTheMenuIsOpen(t *testing.T) {
	_, root := fakeMenu(nil)
	icon := &openIcon{root: root}
	item := newStatusItem(icon, nil)
	session := func(name string) state.Session { return state.Session{ID: name, Project: name} }
	item.draw(&state.Snapshot{Sessions: []state.Session{session("blog"), session("shop")}, Today: state.Today{CostUSD: new(1.0)}}, time.Now())
	want, wantChoices := root.labels(), root.find("shop").labels()

	// One session ends, one begins to ask, one starts, a leak appears and the cost grows.
	icon.open = true
	asks := session("shop")
	asks.Attention, asks.Says, asks.Muted = state.Asks, "Bash: ls", true
	asks.Prompt = &state.Prompt{ID: "1", Line: "Bash: ls", Whole: true, Answerable: true}
	later := leaking(1)
	later.Sessions, later.Today.CostUSD = []state.Session{asks, session("docs")}, new(2.0)
	item.draw(&later, time.Now())
	want[2], want[3] = "● shop (muted) — Bash: ls", "Today $2.00"
	if got, choices := root.labels(), root.find("shop").labels(); !slices.Equal(got, want) || !slices.Equal(choices, wantChoices) {
		t.Errorf("the open menu shows %q and %q, want %q and %q", got, choices, want, wantChoices)
	}

	icon.open = false
	item.draw(&later, time.Now())
	if got := root.labels(); got[1] != want[2] || len(got) != len(want)+1 {
		t.Errorf("the closed menu shows %q, want the session that asks first, and a row for the leak", got)
	}
}
