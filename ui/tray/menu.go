package tray

import (
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// settle is how long an item ignores clicks after it stops standing for one thing and starts
// standing for another. Such a click was aimed at the first, and may have been a Kill.
const settle = 700 * time.Millisecond

// A holder is a native menu or submenu, which is added to at its end.
type holder interface {
	add(clicked func()) item
	divide()
}

// An item is a native menu item, which is also its own submenu.
type item interface {
	holder
	// name labels it. On Windows that also shows it.
	name(label string)
	show()
	hide()
	remove()
}

// menu keeps a fixed set of native items and changes their labels, so that an open menu keeps its
// selection and no handle is used up.
type menu struct {
	root     holder
	press    func(state.Button)
	sections [][]*slot
	// mu guards what a click reads: each slot's button and deafUntil.
	mu sync.Mutex
}

type slot struct {
	item
	// key is that of the row last shown, and label is empty while the item is hidden.
	key, label string
	hiddenAt   time.Time
	button     state.Button
	deafUntil  time.Time
	children   []*slot
}

func newMenu(root holder, press func(state.Button)) *menu { return &menu{root: root, press: press} }

func (m *menu) newSlot(in holder) *slot {
	s := &slot{}
	s.item = in.add(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if s.button.Op != "" && time.Now().After(s.deafUntil) {
			m.press(s.button)
		}
	})
	return s
}

func (m *menu) draw(sections []glance.Section, now time.Time) {
	for i, section := range sections {
		if i == len(m.sections) {
			m.build(section)
		}
		for at, row := range place(m.sections[i], section.Rows) {
			m.fill(m.sections[i][at], row, now)
		}
	}
}

// dropSubmenus has the next draw make the items of every submenu anew.
func (m *menu) dropSubmenus() {
	for _, s := range slices.Concat(m.sections...) {
		for _, child := range s.children {
			child.remove()
		}
		s.children = nil
	}
}

func (m *menu) build(section glance.Section) {
	if section.Divided {
		m.root.divide()
	}
	slots := make([]*slot, section.Most)
	for i := range slots {
		slots[i] = m.newSlot(m.root)
		slots[i].hide()
	}
	m.sections = append(m.sections, slots)
}

// place gives each slot its row, or an empty one. Rows keep their slots as long as their order allows.
func place(slots []*slot, rows []glance.Row) []glance.Row {
	placed := make([]glance.Row, len(slots))
	next := 0
	for i, row := range rows {
		kept := slices.IndexFunc(slots, func(s *slot) bool { return s.label != "" && s.key == row.Key })
		next = min(max(next, kept), len(slots)-(len(rows)-i))
		placed[next] = row
		next++
	}
	return placed
}

func (m *menu) fill(s *slot, row glance.Row, now time.Time) {
	m.mu.Lock()
	s.button = row.Button
	if row.Label != "" && row.Key != s.key {
		if s.label != "" || now.Sub(s.hiddenAt) < settle {
			s.deafUntil = now.Add(settle)
		}
		s.key = row.Key
	}
	m.mu.Unlock()

	switch {
	case s.label == row.Label:
	case row.Label == "":
		s.hiddenAt = now
		s.hide()
	case s.label == "":
		s.name(row.Label)
		s.show()
	default:
		s.name(row.Label)
	}
	s.label = row.Label
	for len(s.children) < len(row.Submenu) { // Windows adds only to an item that shows.
		s.children = append(s.children, m.newSlot(s))
	}
	for i, child := range s.children {
		var under glance.Row
		if i < len(row.Submenu) {
			under = glance.Row{Key: row.Key, Button: row.Submenu[i]}
		}
		m.fill(child, under, now)
	}
}
