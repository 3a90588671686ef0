package notifieritem

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"os"
	"sync"

	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
)

const (
	itemInterface                 = "org.kde.StatusNotifierItem"
	itemPath      dbus.ObjectPath = "/StatusNotifierItem"
)

// An Item is an icon in the panel, with its label, its tooltip and its menu. It has a connection of its own.
type Item struct {
	Menu       *Menu
	conn       *dbus.Conn
	properties *properties
	// labelling guards label, and keeps the signals that carry it in order.
	labelling sync.Mutex
	label     string
}

// A pixmap has four bytes to a pixel: alpha, red, green and blue.
type pixmap struct {
	Width, Height int32
	Pixels        []byte
}

type tooltip struct {
	IconName    string
	Icon        []pixmap
	Title, Text string
}

// Clicks are what the panel leaves to the Item.
type Clicks struct {
	// Activate is called for a left click.
	Activate func()
	// ContextMenu is called for a right click in a panel that draws no menus, such as swaybar.
	ContextMenu func()
}

// New connects to the session's bus. No panel knows of the Item before Show.
func New(name string, clicks Clicks) (*Item, error) {
	menu := newMenu()
	conn, err := desktop.Bus(dbus.WithIncomingInterceptor(menu.intercept))
	if err != nil {
		return nil, err
	}
	item := &Item{Menu: menu, conn: conn, properties: newProperties(map[string]any{
		"Category": "ApplicationStatus", "Id": name, "Title": name, "Status": "Active", "ItemIsMenu": false, "Menu": menuPath,
		"IconName": "", "IconThemePath": "", "IconPixmap": []pixmap{}, "ToolTip": tooltip{},
		"XAyatanaLabel": "", "XAyatanaLabelGuide": "",
	})}
	menu.firstRead = item.announceAgain
	methods := map[string]any{
		"Activate":          onClick(clicks.Activate),
		"ContextMenu":       onClick(clicks.ContextMenu),
		"SecondaryActivate": onClick(func() {}),
		"Scroll":            func(int32, string) *dbus.Error { return nil },
	}
	err = errors.Join(conn.ExportMethodTable(methods, itemPath, itemInterface), item.properties.export(conn, itemPath), menu.export(conn))
	if err != nil {
		item.Close()
		return nil, err
	}
	return item, nil
}

// onClick makes a method that is given the place of a click, and has no use for it.
func onClick(clicked func()) func(x, y int32) *dbus.Error {
	return func(int32, int32) *dbus.Error {
		clicked()
		return nil
	}
}

// Close takes the icon down.
func (i *Item) Close() { _ = i.conn.Close() }

// Gone ends with the bus, as at logout.
func (i *Item) Gone() context.Context { return i.conn.Context() }

// Show offers the Item to the panel, and again to each that starts later.
func (i *Item) Show(ctx context.Context) error {
	signals := make(chan *dbus.Signal, 16)
	i.conn.Signal(signals)
	if err := i.conn.AddMatchSignalContext(ctx, desktop.OwnerChanges(desktop.TrayWatcher)...); err != nil {
		return err
	}
	if _, err := i.conn.RequestName(fmt.Sprintf("%s-%d-1", itemInterface, os.Getpid()), dbus.NameFlagDoNotQueue); err != nil {
		return err
	}
	go func() {
		i.register(ctx)
		for signal := range signals { // It closes with the connection.
			// The body of NameOwnerChanged is the name, its old owner and its new one.
			if len(signal.Body) == 3 && signal.Body[0] == desktop.TrayWatcher && signal.Body[2] != "" {
				i.register(ctx)
			}
		}
	}()
	return nil
}

func (i *Item) register(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, desktop.BusTimeout)
	defer cancel()
	i.Menu.meetPanel(desktop.IsGNOMEShell(ctx, i.conn, desktop.TrayWatcher))
	watcher := i.conn.Object(desktop.TrayWatcher, "/StatusNotifierWatcher")
	if call := watcher.CallWithContext(ctx, desktop.TrayWatcher+".RegisterStatusNotifierItem", 0, string(itemPath)); call.Err != nil {
		slog.Info("no panel has taken the icon", "reason", call.Err)
	}
}

// SetIcon gives the picture in one or more sizes, of which the panel takes the nearest.
func (i *Item) SetIcon(pictures ...*image.NRGBA) {
	var pixmaps []pixmap
	for _, picture := range pictures {
		size := picture.Rect.Size()
		pixels := make([]byte, 0, len(picture.Pix))
		for y := range size.Y {
			for x := range size.X {
				c := picture.NRGBAAt(x, y)
				pixels = append(pixels, c.A, c.R, c.G, c.B)
			}
		}
		pixmaps = append(pixmaps, pixmap{Width: int32(size.X), Height: int32(size.Y), Pixels: pixels})
	}
	i.properties.set("IconPixmap", pixmaps)
	i.emit("NewIcon")
}

// SetTooltip takes plain text, which it gives as the tooltip's title.
func (i *Item) SetTooltip(text string) {
	i.properties.set("ToolTip", tooltip{Title: withoutMarkup(text)})
	i.emit("NewToolTip")
}

// SetLabel gives the text beside the icon, for the panels that have Ayatana's labels, as GNOME's has.
func (i *Item) SetLabel(text string) {
	i.labelling.Lock()
	defer i.labelling.Unlock()
	i.label = text
	i.properties.set("XAyatanaLabel", text)
	i.emit("XAyatanaNewLabel", text, "")
}

// announceAgain is for GNOME, which misses a change that comes after it has read the Item and before
// it listens, and would show the older icon until the next change. It reads the menu once it listens.
func (i *Item) announceAgain() {
	i.labelling.Lock()
	defer i.labelling.Unlock()
	i.emit("NewIcon")
	i.emit("XAyatanaNewLabel", i.label, "")
}

func (i *Item) emit(signal string, values ...any) {
	_ = i.conn.Emit(itemPath, itemInterface+"."+signal, values...) // It fails only once the bus has gone.
}
