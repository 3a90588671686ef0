package notifieritem

import (
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// closedAfter is how long a menu still counts as open once it has closed. Plasma reports a click
	// after the closing that it causes, and GTK closes one submenu a little before it opens the next.
	closedAfter = 400 * time.Millisecond
	// openAtMost frees a menu whose closing is never reported.
	openAtMost = 5 * time.Minute
)

// IsOpen reports whether the user has the menu open. Panels built on libdbusmenu, such as waybar and
// Xfce's, tell only of submenus.
func (m *Menu) IsOpen() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Now().Before(m.openUntil)
}

// noteOpenings follows the calls that tell of a menu that opens or closes.
func (m *Menu) noteOpenings(call *dbus.Message) {
	var events []event
	if call.Headers[dbus.FieldMember].Value() == "EventGroup" {
		_ = dbus.Store(call.Body, &events) // godbus answers a malformed call with an error.
	} else if one := (event{}); dbus.Store(call.Body, &one.ID, &one.Name, &one.Data, &one.Time) == nil {
		events = append(events, one)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, one := range events {
		switch {
		case one.Name == "opened":
			m.open[one.ID] = true
			m.stayOpenFor(openAtMost)
			m.tellToggled()
		case one.Name == "clicked" && m.opensSubmenu(one.ID):
		case one.Name == "clicked", one.Name == "closed" && one.ID == 0:
			m.closeAll()
		case one.Name == "closed":
			delete(m.open, one.ID)
			if len(m.open) == 0 {
				m.closeAll()
			}
		}
	}
}

// The caller of each of these holds mu.

func (m *Menu) opensSubmenu(id int32) bool {
	e := m.entry(id)
	return e != nil && len(e.children) > 0
}

func (m *Menu) closeAll() {
	clear(m.open)
	if time.Now().Before(m.openUntil) {
		m.stayOpenFor(closedAfter)
	}
}

func (m *Menu) stayOpenFor(span time.Duration) {
	m.openUntil = time.Now().Add(span)
	if m.closing != nil {
		m.closing.Stop()
	}
	m.closing = time.AfterFunc(span, m.tellToggled)
}

func (m *Menu) tellToggled() {
	select {
	case m.Toggled <- struct{}{}:
	default:
	}
}
