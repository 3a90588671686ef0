package notifieritem

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	menuInterface                 = "com.canonical.dbusmenu"
	menuPath      dbus.ObjectPath = itemPath + "/menu"
	// submenusAfter lets the answer about the rows reach the panel before the news of their submenus.
	submenusAfter = 50 * time.Millisecond
)

// The structures of the protocol.
type (
	layout struct {
		ID         int32
		Properties map[string]dbus.Variant
		Children   []dbus.Variant
	}
	entryProperties struct {
		ID         int32
		Properties map[string]dbus.Variant
	}
	removedProperties struct {
		ID    int32
		Names []string
	}
	event struct {
		ID   int32
		Name string
		Data dbus.Variant
		Time uint32
	}
)

var errNoEntry = dbus.MakeFailedError(errors.New("the menu has no such entry"))

func (m *Menu) export(conn *dbus.Conn) error {
	m.mu.Lock()
	m.conn = conn
	m.mu.Unlock()
	methods := map[string]any{
		"GetLayout": m.getLayout, "GetProperty": m.getProperty, "Event": m.event, "EventGroup": m.eventGroup,
		// answerInOrder has answered this by the time that it is called.
		"GetGroupProperties": func([]int32, []string) *dbus.Error { return nil },
		"AboutToShow":        func(int32) (bool, *dbus.Error) { return false, nil },
		"AboutToShowGroup":   func([]int32) ([]int32, []int32, *dbus.Error) { return nil, nil, nil },
	}
	own := newProperties(map[string]any{"Version": uint32(3), "TextDirection": "ltr", "Status": "normal", "IconThemePath": []string{}})
	return errors.Join(conn.ExportMethodTable(methods, menuPath, menuInterface), own.export(conn, menuPath))
}

// intercept takes the calls whose order matters as they arrive. godbus gives each call a goroutine of its own.
func (m *Menu) intercept(call *dbus.Message) {
	if call.Type != dbus.TypeMethodCall {
		return
	}
	switch call.Headers[dbus.FieldMember].Value() {
	case "GetGroupProperties":
		m.answerInOrder(call)
	case "Event", "EventGroup":
		m.noteOpenings(call)
	}
}

// answerInOrder answers GetGroupProperties. Panels built on libdbusmenu, such as Xfce's, ask for the
// rows and for each submenu in calls that follow at once. If a submenu's answer overtakes its row's,
// they log "Children but no menu" and leave that submenu empty for good.
func (m *Menu) answerInOrder(call *dbus.Message) {
	var ids []int32
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.conn == nil || dbus.Store(call.Body, &ids, new([]string)) != nil {
		return
	}
	if len(ids) == 0 { // That asks for all.
		ids = slices.Sorted(maps.Keys(m.entries))
	}
	answer := m.describe(ids)
	call.Flags |= dbus.FlagNoReplyExpected
	m.conn.Send(&dbus.Message{Type: dbus.TypeMethodReply, Body: []any{answer}, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldDestination: call.Headers[dbus.FieldSender],
		dbus.FieldReplySerial: dbus.MakeVariant(call.Serial()),
		dbus.FieldSignature:   dbus.MakeVariant(dbus.SignatureOf(answer)),
	}}, nil)
}

// describe gives the properties of those entries that exist. The caller holds mu.
func (m *Menu) describe(ids []int32) (described []entryProperties) {
	for _, id := range ids {
		if e := m.entry(id); e != nil {
			described = append(described, entryProperties{id, e.describe()})
		}
	}
	return described
}

// getLayout goes that many levels down, or all the way for a negative depth.
func (m *Menu) getLayout(panel dbus.Sender, parent, depth int32, _ []string) (uint32, layout, *dbus.Error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	e := m.entry(parent)
	if e == nil {
		return 0, layout{}, errNoEntry
	}
	if m.reader != panel {
		m.reader = panel
		go m.firstRead()
	}
	// Announcing once is enough, and keeps a panel that answers each signal by asking again out of a loop.
	if read := (reading{panel, m.revision}); parent == 0 && depth == 1 && m.announced != read {
		m.announced = read
		time.AfterFunc(submenusAfter, m.announceSubmenus)
	}
	return m.revision, e.layout(depth), nil
}

// announceSubmenus is for Plasma, which reads one level at a time. It reads a submenu only as that
// opens, after it has placed it as an empty one, and so off the screen. This has it read them ahead.
func (m *Menu) announceSubmenus() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, row := range m.entries[0].children {
		if len(row.children) > 0 {
			m.announceLayout(row.id)
		}
	}
}

func (e *Entry) layout(depth int32) layout {
	l := layout{ID: e.id, Properties: e.describe()}
	if depth == 0 {
		return l
	}
	for _, child := range e.children {
		l.Children = append(l.Children, dbus.MakeVariant(child.layout(depth-1)))
	}
	return l
}

func (m *Menu) getProperty(id int32, name string) (dbus.Variant, *dbus.Error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if e := m.entry(id); e != nil && e.properties[name].Value() != nil {
		return e.describe()[name], nil
	}
	return dbus.Variant{}, errNoEntry
}

func (m *Menu) event(id int32, name string, _ dbus.Variant, _ uint32) *dbus.Error {
	m.mu.Lock()
	e := m.entry(id)
	m.mu.Unlock()
	switch {
	case e == nil:
		return errNoEntry
	case name == "clicked" && e.clicked != nil:
		e.clicked()
	}
	return nil
}

func (m *Menu) eventGroup(events []event) (unknown []int32, _ *dbus.Error) {
	for _, one := range events {
		if m.event(one.ID, one.Name, one.Data, one.Time) != nil {
			unknown = append(unknown, one.ID)
		}
	}
	return unknown, nil
}
