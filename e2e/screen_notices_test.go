//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

const notifierName = "org.freedesktop.Notifications"

// A notification is one Notify call that a daemon accepted.
type notification struct {
	At          time.Time
	Title, Body string
	Buttons     []string
	// Number is the daemon's name for it, and Replaces that of the one whose place it took, or 0.
	Number, Replaces uint32
	Withdrawn        bool
}

// notices overhears what is said to the notification daemon.
type notices struct {
	mu   sync.Mutex
	sent []notification
}

func overhear(t testing.TB, address string) *notices {
	t.Helper()
	conn, err := dbus.Connect(address)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	rules := []string{"type='method_call',interface='" + notifierName + "'", "type='method_return',sender='" + notifierName + "'"}
	must(t, conn.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err)
	messages := make(chan *dbus.Message, 256)
	conn.Eavesdrop(messages)
	n := &notices{}
	go func() {
		asked := map[string]notification{}
		for message := range messages {
			n.hear(message, asked)
		}
	}()
	return n
}

func (n *notices) hear(message *dbus.Message, asked map[string]notification) {
	n.mu.Lock()
	defer n.mu.Unlock()
	header := func(field dbus.HeaderField) any { return message.Headers[field].Value() }
	switch header(dbus.FieldMember) {
	case "Notify":
		one := notification{At: time.Now()}
		var actions []string
		_ = dbus.Store(message.Body[1:6], &one.Replaces, new(string), &one.Title, &one.Body, &actions)
		for i := 0; i+1 < len(actions); i += 2 {
			if actions[i] != "default" {
				one.Buttons = append(one.Buttons, actions[i+1])
			}
		}
		asked[fmt.Sprintln(header(dbus.FieldSender), message.Serial())] = one
	case "CloseNotification":
		for i := range n.sent {
			n.sent[i].Withdrawn = n.sent[i].Withdrawn || n.sent[i].Number == message.Body[0]
		}
	case nil:
		if one, found := asked[fmt.Sprintln(header(dbus.FieldDestination), header(dbus.FieldReplySerial))]; found && dbus.Store(message.Body, &one.Number) == nil {
			n.sent = append(n.sent, one)
		}
	}
}

func (s *screen) startNotifier() {
	s.w.t.Helper()
	// dunst offers buttons through a chooser program. This one picks the line that press names.
	chooser := s.w.write("~/run/choose", `grep -F -m 1 -f "$HOME/run/choice"`)
	s.dunst = s.w.start("dunst", "-config", s.w.write("~/run/dunstrc", `[global]
		origin = bottom-right
		width = 400
		font = DejaVu Sans 10
		markup = full
		max_icon_size = 48
		show_indicators = no
		stack_duplicates = false
		mouse_left_click = do_action, close_current
		dmenu = sh `+chooser+`
		[urgency_normal]
		timeout = 0
		background = "#24262c"
		frame_color = "#434753"
	`))
	eventually(s.w.t, "the notification daemon", func() bool { return s.owned(notifierName) })
}

// notifications lists, oldest first, those whose title or body holds text.
func (s *screen) notifications(text string) (found []notification) {
	s.notices.mu.Lock()
	defer s.notices.mu.Unlock()
	for _, one := range s.notices.sent {
		if strings.Contains(one.Title+"\n"+one.Body, text) {
			found = append(found, one)
		}
	}
	return found
}

// notified waits for a notification that holds text, and returns the first.
func (s *screen) notified(text string) notification {
	s.w.t.Helper()
	eventually(s.w.t, fmt.Sprintf("a notification with %q", text), func() bool { return len(s.notifications(text)) > 0 })
	return s.notifications(text)[0]
}

// displayed counts the notifications on screen.
func (s *screen) displayed() (count uint32) {
	s.w.t.Helper()
	must(s.w.t, s.bus.Object(notifierName, "/org/freedesktop/Notifications").StoreProperty("org.dunstproject.cmd0.displayedLength", &count))
	return count
}

// press chooses the button with that label on a notification that is on screen.
func (s *screen) press(label string) {
	s.w.t.Helper()
	eventually(s.w.t, "a notification on screen", func() bool { return s.displayed() > 0 })
	s.w.write("~/run/choice", "#"+label+"\n")
	must(s.w.t, s.bus.Object(notifierName, "/org/freedesktop/Notifications").Call("org.dunstproject.cmd0.ContextMenuCall", 0).Err)
}

// clickNotification clicks the lowest notification on screen.
func (s *screen) clickNotification() {
	s.w.t.Helper()
	var found []box
	eventually(s.w.t, "a notification on screen", func() bool {
		found = s.windows("--class", "^dunst")
		return len(found) > 0
	})
	s.click(found[0].x+found[0].width/2, found[0].y+found[0].height-20, 1)
}
