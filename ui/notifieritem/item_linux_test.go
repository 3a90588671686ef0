package notifieritem

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/desktop/bustest"
)

// A panel is the other end of an Item, whose menu has a row with a submenu of one choice.
type panel struct {
	*testing.T
	item        *Item
	row, choice *Entry
	conn        *dbus.Conn
	signals     chan *dbus.Signal
	clicks      chan string
}

// newPanel shows an Item to a panel that also holds the given bus names.
func newPanel(t *testing.T, names ...string) *panel {
	bustest.Start(t)
	p := &panel{T: t, clicks: make(chan string, 8)}
	click := func(what string) func() { return func() { p.clicks <- what } }
	var err error
	p.item, err = New("Pitwall", Clicks{Activate: click("left"), ContextMenu: click("right")})
	p.must(err)
	t.Cleanup(p.item.Close)
	p.row = p.item.Menu.Root().Add(nil)
	p.choice = p.row.Add(click("choice"))
	p.item.Menu.Flush()
	p.must(p.item.Show(t.Context()))
	p.start(names...)
	return p
}

// start joins the bus as the panel, and waits to be offered the Item.
func (p *panel) start(names ...string) {
	offered := make(chan string, 8)
	register := func(path string) *dbus.Error {
		offered <- path
		return nil
	}
	p.conn = bustest.Serve(p.T, desktop.TrayWatcher, "/StatusNotifierWatcher", map[string]any{"RegisterStatusNotifierItem": register}, names...)
	receive(p.T, "the offer of the icon", offered)
	p.signals = make(chan *dbus.Signal, 64)
	p.conn.Signal(p.signals)
	p.must(p.conn.AddMatchSignal(dbus.WithMatchSender(p.item.conn.Names()[0])))
}

func (p *panel) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func receive[T any](t *testing.T, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatalf("timed out waiting for %s", what)
	}
	return value
}

func (p *panel) object(path dbus.ObjectPath) dbus.BusObject {
	return p.conn.Object(p.item.conn.Names()[0], path)
}

func (p *panel) call(method string, args ...any) *dbus.Call {
	p.Helper()
	call := p.object(menuPath).Call(menuInterface+"."+method, 0, args...)
	p.must(call.Err)
	return call
}

func (p *panel) event(e *Entry, name string) {
	p.Helper()
	p.call("Event", e.id, name, dbus.MakeVariant(0), uint32(0))
}

// await gives the next signal of that name, and the names of those that came before it.
func (p *panel) await(name string) (signal *dbus.Signal, before []string) {
	p.Helper()
	for {
		signal = receive(p.T, name, p.signals)
		if strings.HasSuffix(signal.Name, "."+name) {
			return signal, before
		}
		before = append(before, signal.Name)
	}
}

func (p *panel) label(e *Entry) string {
	p.Helper()
	var described []entryProperties
	p.must(p.call("GetGroupProperties", []int32{e.id}, []string{}).Store(&described))
	return fmt.Sprint(described[0].Properties["label"].Value())
}

// GNOME closes an open submenu at each change of the layout, so that a click lands on another row.
func TestOnlyANewEntryChangesTheLayout(t *testing.T) {
	p := newPanel(t)
	p.row.SetLabel("Today $1.00")
	p.choice.SetVisible(false)
	p.item.Menu.Flush()
	p.item.SetTooltip("This marks the end.")
	_, before := p.await("NewToolTip")
	if !slices.Contains(before, menuInterface+".ItemsPropertiesUpdated") || slices.Contains(before, menuInterface+".LayoutUpdated") {
		t.Errorf("got the signals %q, want new properties and no new layout", before)
	}
	p.row.Add(nil)
	p.item.Menu.Flush()
	if signal, _ := p.await("LayoutUpdated"); signal.Body[1] != p.row.id {
		t.Errorf("got a new layout under %v, want one under %d", signal.Body[1], p.row.id)
	}
}

// Plasma would otherwise place a submenu as an empty one, and so off the screen.
func TestAPanelThatReadsOneLevelIsToldOfTheSubmenus(t *testing.T) {
	p := newPanel(t)
	p.call("GetLayout", int32(0), int32(1), []string{})
	if signal, _ := p.await("LayoutUpdated"); signal.Body[1] != p.row.id {
		t.Errorf("got a new layout under %v, want one under %d", signal.Body[1], p.row.id)
	}
}

// A panel that gets a submenu's properties before its row's leaves that submenu empty.
func TestTheMenuAnswersInTheOrderThatItIsAsked(t *testing.T) {
	p := newPanel(t)
	calls := make([]*dbus.Call, 100)
	for i := range calls {
		// A long answer and then a short one, which would overtake it.
		calls[i] = p.object(menuPath).Go(menuInterface+".GetGroupProperties", 0, nil, make([]int32, 1+200*(i%2)), []string{})
	}
	var last dbus.Sequence
	for i, call := range calls {
		p.must(receive(t, "an answer", call.Done).Err)
		if call.ResponseSequence < last {
			t.Fatalf("answer %d came before the one ahead of it, want them in order", i)
		}
		last = call.ResponseSequence
	}
}

// GNOME misses what changes while it sets the icon up, and would keep the first, empty one.
func TestAPanelsFirstReadingOfTheMenuAnnouncesTheIconAndLabelAgain(t *testing.T) {
	p := newPanel(t)
	p.item.SetLabel("62% · 12m")
	p.await("XAyatanaNewLabel")
	p.call("GetLayout", int32(0), int32(-1), []string{})
	p.await("NewIcon")
	signal, _ := p.await("XAyatanaNewLabel")
	label, err := p.object(itemPath).GetProperty(itemInterface + ".XAyatanaLabel")
	if want := "62% · 12m"; err != nil || signal.Body[0] != want || label.Value() != want {
		t.Errorf("got the label %v in the signal and %v (%v) in the property, want %q", signal.Body[0], label, err, want)
	}
}

func TestTheIconHasEachSizeWithAlphaFirst(t *testing.T) {
	p := newPanel(t)
	small := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	small.SetNRGBA(0, 0, color.NRGBA{R: 1, G: 2, B: 3, A: 4})
	p.item.SetIcon(small, image.NewNRGBA(image.Rect(0, 0, 2, 1)))
	var got []pixmap
	p.must(p.object(itemPath).StoreProperty(itemInterface+".IconPixmap", &got))
	if want := "[{1 1 [4 1 2 3]} {2 1 [0 0 0 0 0 0 0 0]}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestUnderscoresAreEscapedForThePanelThatRuns(t *testing.T) {
	p := newPanel(t, "org.gnome.Shell")
	for label, want := range map[string]string{"my_big_app": "my__big_app", "__init__.py": "___init__.py", "end_": "end_"} {
		if p.row.SetLabel(label); p.label(p.row) != want {
			t.Errorf("GNOME got %q for %q, want %q", p.label(p.row), label, want)
		}
	}
	p.must(p.conn.Close())
	p.start()
	p.row.SetLabel("my_big_app")
	if got, want := p.label(p.row), "my__big__app"; got != want {
		t.Errorf("the next panel got %q, want %q", got, want)
	}
}

// waybar shows an empty tooltip for one that is bad markup.
func TestTheTooltipHoldsNoMarkup(t *testing.T) {
	p := newPanel(t)
	p.item.SetTooltip("R&D · cold in <1m")
	var got tooltip
	p.must(p.object(itemPath).StoreProperty(itemInterface+".ToolTip", &got))
	if want := "R+D · cold in ‹1m"; got.Title != want {
		t.Errorf("got %q, want %q", got.Title, want)
	}
}

// swaybar draws no menu, and passes the right click on.
func TestClicksOnTheIconAreReported(t *testing.T) {
	p := newPanel(t)
	for method, want := range map[string]string{"Activate": "left", "ContextMenu": "right"} {
		p.must(p.object(itemPath).Call(itemInterface+"."+method, 0, int32(0), int32(0)).Err)
		if got := receive(t, "the click", p.clicks); got != want {
			t.Errorf("%s gave a %s click, want a %s one", method, got, want)
		}
	}
}

func TestTheMenuIsOpenUntilItClosesOrIsClickedOrItsPanelGoes(t *testing.T) {
	p := newPanel(t)
	menu := p.item.Menu
	for what, end := range map[string]func(){
		"closing": func() { p.event(menu.Root(), "closed") },
		"a click": func() { p.event(p.choice, "clicked") },
		"a new panel": func() {
			p.must(p.conn.Close())
			p.start()
		},
	} {
		p.event(menu.Root(), "opened")
		p.event(p.row, "opened")
		p.event(p.row, "closed")
		receive(t, "word of the opening", menu.Toggled)
		if !menu.IsOpen() {
			t.Fatalf("before %s the menu is closed, want it open", what)
		}
		for end(); menu.IsOpen(); {
			receive(t, "the menu to close by "+what, menu.Toggled)
		}
	}
}
