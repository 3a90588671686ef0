package tray

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// clickGuard is how long an item ignores clicks after it is reused for another row. Such a click was
// aimed at the row before, and the new one may be a Kill.
const clickGuard = 700 * time.Millisecond

// A nativeMenu is one of the OS's menus or submenus. Items can be added only at its end.
type nativeMenu interface {
	add(clicked func()) nativeItem
	addSeparator()
}

// A nativeItem is one of the OS's menu items, which is also its own submenu.
type nativeItem interface {
	nativeMenu
	// setLabel also shows the item on Windows.
	setLabel(label string)
	show()
	hide()
	remove()
}

// menu is the tray's menu. Making native items anew would reset an open menu on Linux and use up
// handles on Windows. So each section gets a fixed number of slots, and a drawing only labels, shows
// and hides them. One goroutine draws, and clicks arrive on others.
type menu struct {
	root     nativeMenu
	press    func(state.Button)
	sections [][]*slot
	// mu guards what a click reads: each slot's button and ignoreClicksUntil.
	mu sync.Mutex
}

// A slot is a native item, and the row that it stands for at present.
type slot struct {
	nativeItem
	// key is that of the row last shown, and label is empty while the item is hidden.
	key, label        string
	hiddenAt          time.Time
	button            state.Button
	ignoreClicksUntil time.Time
	children          []*slot
}

func newMenu(root nativeMenu, press func(state.Button)) *menu { return &menu{root: root, press: press} }

func (m *menu) newSlot(in nativeMenu) *slot {
	s := &slot{}
	s.nativeItem = in.add(func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if s.button.Op != "" && time.Now().After(s.ignoreClicksUntil) {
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
		for at, row := range assignRows(m.sections[i], section.Rows) {
			m.fill(m.sections[i][at], row, now)
		}
	}
}

func (m *menu) build(section glance.Section) {
	if section.Divided {
		m.root.addSeparator()
	}
	slots := make([]*slot, section.Most)
	for i := range slots {
		slots[i] = m.newSlot(m.root)
		slots[i].hide()
	}
	m.sections = append(m.sections, slots)
}

// assignRows gives each slot its row, or an empty one. Rows keep their slots as long as their order allows.
func assignRows(slots []*slot, rows []glance.Row) []glance.Row {
	placed := make([]glance.Row, len(slots))
	next := 0
	for i, row := range rows {
		kept := slices.IndexFunc(slots, func(s *slot) bool { return s.label != "" && s.key == row.Key })
		// The rows after this one need a slot each.
		lastPossible := len(slots) - (len(rows) - i)
		next = min(max(next, kept), lastPossible)
		placed[next] = row
		next++
	}
	return placed
}

// fill makes a slot show a row, with its submenu. A row with no label hides the slot.
func (m *menu) fill(s *slot, row glance.Row, now time.Time) {
	m.mu.Lock()
	s.button = row.Button
	if row.Label != "" && row.Key != s.key {
		seenLately := s.label != "" || now.Sub(s.hiddenAt) < clickGuard
		if seenLately || row.Answers() {
			s.ignoreClicksUntil = now.Add(clickGuard)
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
		s.setLabel(row.Label)
		s.show()
	default:
		s.setLabel(row.Label)
	}
	s.label = row.Label
	s.dropAnswers(row.Submenu)
	// This comes after the item is shown, because Windows cannot add to a hidden item.
	for len(s.children) < len(row.Submenu) {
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

// dropAnswers removes the items of a submenu from the first that would begin or cease to answer some
// prompt. An open menu can show an old label, so an item that answers one prompt never stands for anything else.
func (s *slot) dropAnswers(wanted []state.Button) {
	for i, child := range s.children {
		var next state.Button
		if i < len(wanted) {
			next = wanted[i]
		}
		if (child.button.Answers() || next.Answers()) && !reflect.DeepEqual(child.button, next) {
			for _, dropped := range s.children[i:] {
				dropped.remove()
			}
			s.children = s.children[:i]
			return
		}
	}
}
