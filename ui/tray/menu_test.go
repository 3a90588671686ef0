package tray

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// fakeItem is a menu item that counts what is done to its whole menu.
type fakeItem struct {
	label        string
	hidden       bool
	click        func()
	children     []*fakeItem
	made, change *int
}

func (p *fakeItem) add(clicked func()) nativeItem {
	*p.made++
	child := &fakeItem{click: clicked, made: p.made, change: p.change}
	p.children = append(p.children, child)
	return child
}

func (p *fakeItem) addSeparator() {}
func (p *fakeItem) remove()       { p.hide() }
func (p *fakeItem) hide()         { p.setHidden(true) }
func (p *fakeItem) show()         { p.setHidden(false) }

func (p *fakeItem) setHidden(hidden bool) {
	*p.change++
	p.hidden = hidden
}

func (p *fakeItem) setLabel(label string) {
	*p.change++
	p.label = label
}

func (p *fakeItem) find(text string) *fakeItem {
	return p.children[slices.IndexFunc(p.children, func(c *fakeItem) bool { return strings.Contains(c.label, text) })]
}

func (p *fakeItem) labels() (labels []string) {
	for _, child := range p.children {
		if !child.hidden {
			labels = append(labels, child.label)
		}
	}
	return labels
}

func fakeMenu(press func(state.Button)) (*menu, *fakeItem) {
	root := &fakeItem{made: new(int), change: new(int)}
	return newMenu(root, press), root
}

func leaking(pids ...int) (snap state.Snapshot) {
	for _, pid := range pids {
		snap.System.Leaks = append(snap.System.Leaks, state.Leak{Name: fmt.Sprint("server", pid), Processes: []state.ProcessID{{PID: pid}}})
	}
	return snap
}

// Making items anew for each change uses up Windows' handles, and resets an open menu on Linux.
func TestAWeekOfSessionsMakesNoNewItemsAndRestChangesNothing(t *testing.T) {
	m, root := fakeMenu(nil)
	now := time.Now()
	var snap state.Snapshot
	made := 0
	for i := range 5000 {
		snap.Sessions = append(snap.Sessions, state.Session{ID: fmt.Sprint(i), Project: fmt.Sprint("project", i)})
		for len(snap.Sessions) > i%14 {
			at := i % len(snap.Sessions)
			snap.Sessions = slices.Delete(snap.Sessions, at, at+1)
		}
		sections := glance.Menu(&snap, now)
		m.draw(sections, now)

		var want []string
		for _, section := range sections {
			for _, row := range section.Rows {
				want = append(want, row.Label)
			}
		}
		if !slices.Equal(root.labels(), want) {
			t.Fatalf("step %d shows %q, want %q", i, root.labels(), want)
		}
		changes := *root.change
		if m.draw(sections, now); *root.change != changes {
			t.Fatalf("step %d changed the menu with nothing new", i)
		}
		if i == 100 {
			made = *root.made
		}
	}
	if *root.made != made {
		t.Errorf("%d items grew to %d, want no new ones", made, *root.made)
	}
}

func TestAKillNeverLandsOnTheLeakThatTookItsPlace(t *testing.T) {
	var pressed []string
	m, root := fakeMenu(func(b state.Button) { pressed = append(pressed, b.Label) })
	draw := func(snap state.Snapshot) { m.draw(glance.Menu(&snap, time.Now()), time.Now().Add(time.Hour)) }

	draw(leaking(1, 2))
	first, second := root.find("server1").find("Kill server1"), root.find("server2").find("Kill server2")
	second.click()
	for _, leaks := range [][]int{{2}, {3, 2}, {4, 5}} {
		draw(leaking(leaks...))
		first.click()
		second.click()
	}
	if !slices.Equal(pressed, []string{"Kill server2"}) {
		t.Errorf("pressed %q, want only Kill server2", pressed)
	}
}

func TestAnItemThatAnswersOnePromptNeverAnswersTheNext(t *testing.T) {
	var pressed []string
	m, root := fakeMenu(func(b state.Button) { pressed = append(pressed, string(b.Args)) })
	draw := func(id string, at time.Time) {
		session := state.Session{ID: "shop", Project: "shop", State: state.Waiting, Need: state.Need{Attention: state.Asks}}
		session.Prompt = &state.Prompt{ID: id, Line: "Bash: ls", Whole: true, Answerable: true}
		m.draw(glance.Menu(&state.Snapshot{Sessions: []state.Session{session}}, at), at)
	}
	draw("first", time.Now().Add(-time.Minute))
	row := root.find("shop")
	old := row.find("Allow once")
	draw("second", time.Now().Add(time.Hour))
	old.click()
	row.children[len(row.children)-2].click() // The new Allow, which has only just appeared.
	if want := []string{`{"Prompt":"first","Allow":true}`}; !slices.Equal(pressed, want) || !old.hidden {
		t.Errorf("got the presses %q and the old item removed %t, want %q and true", pressed, old.hidden, want)
	}
}
