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

// paperItem is a menu item that counts what is done to its whole menu.
type paperItem struct {
	label        string
	hidden       bool
	click        func()
	children     []*paperItem
	made, change *int
}

func (p *paperItem) add(clicked func()) item {
	*p.made++
	child := &paperItem{click: clicked, made: p.made, change: p.change}
	p.children = append(p.children, child)
	return child
}

func (p *paperItem) divide() {}
func (p *paperItem) remove() { p.hide() }
func (p *paperItem) hide()   { p.hidden, *p.change = true, *p.change+1 }
func (p *paperItem) show()   { p.hidden, *p.change = false, *p.change+1 }

func (p *paperItem) name(label string) {
	*p.change++
	p.label = label
}

func (p *paperItem) find(text string) *paperItem {
	return p.children[slices.IndexFunc(p.children, func(c *paperItem) bool { return strings.Contains(c.label, text) })]
}

func (p *paperItem) labels() (labels []string) {
	for _, child := range p.children {
		if !child.hidden {
			labels = append(labels, child.label)
		}
	}
	return labels
}

func paperMenu(press func(state.Button)) (*menu, *paperItem) {
	root := &paperItem{made: new(int), change: new(int)}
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
	m, root := paperMenu(nil)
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
		t.Errorf("%d items grew to %d", made, *root.made)
	}
}

func TestAKillNeverLandsOnTheLeakThatTookItsPlace(t *testing.T) {
	var pressed []string
	m, root := paperMenu(func(b state.Button) { pressed = append(pressed, b.Label) })
	draw := func(snap state.Snapshot) { m.draw(glance.Menu(&snap, time.Now()), time.Now().Add(time.Hour)) }

	draw(leaking(1, 2))
	first, second := root.find("server1").find("Kill"), root.find("server2").find("Kill")
	draw(leaking(2))
	first.click()
	second.click()
	draw(leaking(3, 2))
	first.click()
	draw(leaking(4, 2))
	first.click()
	if !slices.Equal(pressed, []string{"Kill server2"}) {
		t.Errorf("pressed %q", pressed)
	}
}
