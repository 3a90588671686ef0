//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// Where the panel puts its only icon.
const iconX, iconY = screenWidth - 18, 16

// An entry is a visible row of the tray's menu, or the menu itself.
type entry struct {
	label string
	rows  []entry
}

func (e entry) String() (text string) {
	for _, row := range e.rows {
		text += row.label + "\n"
		for line := range strings.Lines(row.String()) {
			text += "    " + line
		}
	}
	return text
}

// find gives the index of the first row that holds text, or -1.
func (e entry) find(text string) int {
	return slices.IndexFunc(e.rows, func(row entry) bool { return strings.Contains(row.label, text) })
}

// item is the icon that the panel knows of, or nil.
func (s *screen) item(path dbus.ObjectPath) dbus.BusObject {
	var items []string
	if s.bus.Object(watcherName, "/StatusNotifierWatcher").StoreProperty(watcherName+".RegisteredStatusNotifierItems", &items) != nil || len(items) == 0 {
		return nil
	}
	owner, _, _ := strings.Cut(items[0], "/")
	return s.bus.Object(strings.TrimSuffix(owner, "@"), "/StatusNotifierItem"+path) // GNOME puts an @ before the path.
}

// menu reads the menu as the panel does. It is empty while the panel has no icon.
func (s *screen) menu() entry {
	if item := s.item("/menu"); item != nil {
		var revision uint32
		var root layout
		if item.Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root) == nil {
			s.lastMenu.Store(new(root.entry()))
			return root.entry()
		}
	}
	return entry{}
}

type layout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (l layout) entry() (e entry) {
	e.label, _ = l.Properties["label"].Value().(string)
	for _, value := range l.Children {
		var child layout
		if value.Store(&child) == nil && child.Properties["visible"].Value() != false && child.Properties["type"].Value() != "separator" {
			e.rows = append(e.rows, child.entry())
		}
	}
	return e
}

// row waits for a row of the menu that holds text, and returns its label.
func (s *screen) row(text string) (label string) {
	s.w.t.Helper()
	eventually(s.w.t, fmt.Sprintf("%q in the menu", text), func() bool {
		menu := s.menu()
		if at := menu.find(text); at >= 0 {
			label = menu.rows[at].label
		}
		return label != ""
	})
	return label
}

// icon reads a property of the icon, such as ToolTip or IconPixmap, as text.
func (s *screen) icon(property string) string {
	s.w.t.Helper()
	s.row("Quit")
	value, err := s.item("").GetProperty("org.kde.StatusNotifierItem." + property)
	must(s.w.t, err)
	return fmt.Sprint(value.Value())
}

// popups are the open menus, from the first to its submenu.
func (s *screen) popups() []box {
	open := slices.DeleteFunc(s.windows("--class", "^wrapper"), func(b box) bool { return b.y < iconY })
	slices.SortFunc(open, func(a, b box) int { return b.x - a.x })
	return open
}

// hover opens the menu with the mouse and points at the row that holds the first text, then at the
// row of its submenu that holds the next.
func (s *screen) hover(path ...string) {
	s.w.t.Helper()
	s.row(path[0])
	eventually(s.w.t, fmt.Sprintf("the panel to show %q", path), func() bool {
		if len(s.popups()) > 0 {
			s.keys("Escape", "Escape")
		}
		s.click(iconX, iconY, 3)
		menu := s.menu()
		for depth, text := range path {
			at := menu.find(text)
			popup, drawn := s.popup(depth, len(menu.rows))
			if at < 0 || !drawn {
				return false
			}
			// The lines between sections are too thin to matter.
			s.point(popup.x+popup.width/2, popup.y+popup.height*(2*at+1)/(2*len(menu.rows)))
			menu = menu.rows[at]
		}
		return true
	})
}

// popup waits a little for the menu at that depth to show with that many rows.
func (s *screen) popup(depth, rows int) (_ box, drawn bool) {
	const rowHeight = 25
	for range 30 {
		time.Sleep(100 * time.Millisecond)
		if open := s.popups(); len(open) > depth && open[depth].height/rowHeight == rows {
			return open[depth], true
		}
	}
	return box{}, false
}

// pick is hover, and then a click.
func (s *screen) pick(path ...string) {
	s.w.t.Helper()
	s.hover(path...)
	eventually(s.w.t, "the menu to take the click", func() bool {
		s.w.run("xdotool", "sleep", "0.5", "click", "1", "sleep", "0.2") // GTK ignores a click right after opening.
		return len(s.popups()) == 0
	})
}
