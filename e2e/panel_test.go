//go:build e2e

package e2e

import (
	"testing"

	"github.com/godbus/dbus/v5"
)

const menuInterface = "com.canonical.dbusmenu"

// A panel that gets a submenu's properties before its row's leaves that submenu empty.
func TestTheMenuAnswersInTheOrderThatItIsAsked(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	s.row("Quit")
	menu := s.item("/menu")
	calls := make([]*dbus.Call, 100)
	for i := range calls {
		// A long answer and then a short one, which would overtake it.
		calls[i] = menu.Go(menuInterface+".GetGroupProperties", 0, nil, make([]int32, 1+200*(i%2)), []string{})
	}
	var last dbus.Sequence
	for i, call := range calls {
		<-call.Done
		must(t, call.Err)
		if call.ResponseSequence < last {
			t.Fatalf("answer %d came before the one ahead of it, want them in order", i)
		}
		last = call.ResponseSequence
	}
}

// GNOME closes an open submenu at each change of the layout, so that a click lands on another row.
func TestANewLabelIsNoChangeOfTheLayout(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	s.row("No Claude Code session")
	signals := make(chan *dbus.Signal, 64)
	s.bus.Signal(signals)
	must(t, s.bus.AddMatchSignal(dbus.WithMatchInterface(menuInterface)))

	w.write(w.paths.Config, "[general]\ndaily_budget_usd = 20\n")
	s.row("of $20.00")
	if signal := <-signals; signal.Name != menuInterface+".ItemsPropertiesUpdated" {
		t.Errorf("got the signal %s, want ItemsPropertiesUpdated", signal.Name)
	}
	s.row("Quit") // By this answer, every signal of that drawing has come.
	for len(signals) > 0 {
		if signal := <-signals; signal.Name == menuInterface+".LayoutUpdated" {
			t.Errorf("got %s, want none", signal.Name)
		}
	}
}
