package notifieritem

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

// A Menu is a tree of entries. No id is ever used twice.
//
// A change shows when Flush announces it. A new label, or an entry that is shown or hidden, is
// announced as a change of properties only, because GNOME closes an open submenu at any change of the
// layout. Only entries that are added or removed change the layout.
type Menu struct {
	// Toggled gets a value, if it has room, when the menu opens, and when it has ceased to be open.
	Toggled chan struct{}
	// firstRead is called when a panel reads the menu for the first time.
	firstRead func()

	mu   sync.Mutex
	conn *dbus.Conn
	// entries is by id, and the root's is 0.
	entries  map[int32]*Entry
	lastID   int32
	revision uint32
	// changed holds the entries whose properties have changed since the last Flush, and grown those whose children have.
	changed, grown map[int32]bool
	// announced is the last reading that announceSubmenus has followed.
	announced reading
	// reader is the panel that last read the menu, and forGNOME is set while the panel is GNOME's.
	reader   dbus.Sender
	forGNOME bool
	// open holds the entries whose submenus are open. The Menu counts as open until openUntil, when closing fires.
	open      map[int32]bool
	openUntil time.Time
	closing   *time.Timer
}

// A reading is a panel and the revision of the layout that it has read.
type reading struct {
	panel    dbus.Sender
	revision uint32
}

// An Entry is a row of a Menu, and the submenu that it opens.
type Entry struct {
	menu       *Menu
	id         int32
	properties map[string]dbus.Variant
	parent     *Entry
	children   []*Entry
	clicked    func()
}

func newMenu() *Menu {
	m := &Menu{Toggled: make(chan struct{}, 1), open: map[int32]bool{}, changed: map[int32]bool{}, grown: map[int32]bool{}}
	m.entries = map[int32]*Entry{0: {menu: m, properties: map[string]dbus.Variant{}}}
	return m
}

// Root stands for the Menu itself.
func (m *Menu) Root() *Entry {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.entries[0]
}

// Add puts a row at the end of the Entry's submenu. clicked is called on a goroutine of its own.
func (e *Entry) Add(clicked func()) *Entry {
	return e.add(clicked, map[string]dbus.Variant{"label": dbus.MakeVariant(""), "visible": dbus.MakeVariant(true)})
}

// AddSeparator puts a line at the end of the Entry's submenu.
func (e *Entry) AddSeparator() {
	e.add(nil, map[string]dbus.Variant{"type": dbus.MakeVariant("separator")})
}

func (e *Entry) add(clicked func(), properties map[string]dbus.Variant) *Entry {
	e.set("children-display", "submenu")
	m := e.menu
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastID++
	child := &Entry{menu: m, id: m.lastID, parent: e, properties: properties, clicked: clicked}
	m.entries[child.id] = child
	e.children = append(e.children, child)
	m.grown[e.id] = true
	return child
}

// Remove takes away an Entry that has no submenu. A click on it that is still on its way does nothing.
func (e *Entry) Remove() {
	m := e.menu
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.entries, e.id)
	e.parent.children = slices.DeleteFunc(e.parent.children, func(child *Entry) bool { return child == e })
	m.grown[e.parent.id] = true
}

// SetLabel takes plain text.
func (e *Entry) SetLabel(label string) { e.set("label", label) }

// SetVisible shows or hides the Entry.
func (e *Entry) SetVisible(visible bool) { e.set("visible", visible) }

func (e *Entry) set(property string, value any) {
	e.menu.mu.Lock()
	defer e.menu.mu.Unlock()
	if e.properties[property].Value() != value {
		e.properties[property] = dbus.MakeVariant(value)
		e.menu.changed[e.id] = true
	}
}

// describe gives the Entry's properties as the panel is to read them. The caller holds mu.
func (e *Entry) describe() map[string]dbus.Variant {
	described := maps.Clone(e.properties)
	if label, has := described["label"].Value().(string); has {
		described["label"] = dbus.MakeVariant(escapeLabel(label, e.menu.forGNOME))
	}
	return described
}

// meetPanel forgets what the last panel had read and had open.
func (m *Menu) meetPanel(isGNOME bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forGNOME = isGNOME
	m.reader = ""
	m.closeAll()
}

// Flush announces what has changed. A row is known to open a submenu before that submenu's rows are.
func (m *Menu) Flush() {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A signal fails only once the bus has gone.
	if len(m.changed) > 0 {
		updated := m.describe(slices.Sorted(maps.Keys(m.changed)))
		_ = m.conn.Emit(menuPath, menuInterface+".ItemsPropertiesUpdated", updated, []removedProperties{})
	}
	if len(m.grown) > 0 {
		m.revision++
	}
	for _, id := range slices.Sorted(maps.Keys(m.grown)) {
		m.announceLayout(id)
	}
	clear(m.changed)
	clear(m.grown)
}

// announceLayout has panels read the rows under an entry again. The caller holds mu.
func (m *Menu) announceLayout(id int32) {
	_ = m.conn.Emit(menuPath, menuInterface+".LayoutUpdated", m.revision, id) // It fails only once the bus has gone.
}

// entry is nil for an id that is none of ours. The caller holds mu.
func (m *Menu) entry(id int32) *Entry { return m.entries[id] }
