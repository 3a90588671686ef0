package notifieritem

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"os"

	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
)

const (
	itemInterface                 = "org.kde.StatusNotifierItem"
	itemPath      dbus.ObjectPath = "/StatusNotifierItem"
)

// An Item is an icon in the panel, with its tooltip and its menu. It has a connection of its own.
type Item struct {
	Menu       *Menu
	conn       *dbus.Conn
	properties *properties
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

// New connects to the session's bus. No panel knows of the Item before Show. activate is called for a left click.
func New(name string, activate func()) (*Item, error) {
	menu := newMenu()
	conn, err := desktop.Bus(dbus.WithIncomingInterceptor(menu.answerInOrder))
	if err != nil {
		return nil, err
	}
	item := &Item{Menu: menu, conn: conn, properties: newProperties(map[string]any{
		"Category": "ApplicationStatus", "Id": name, "Title": name, "Status": "Active", "ItemIsMenu": false, "Menu": menuPath,
		"IconName": "", "IconThemePath": "", "IconPixmap": []pixmap{}, "ToolTip": tooltip{},
	})}
	ignore := func(int32, int32) *dbus.Error { return nil }
	methods := map[string]any{
		"Activate": func(int32, int32) *dbus.Error {
			activate()
			return nil
		},
		"SecondaryActivate": ignore,
		"Scroll":            func(int32, string) *dbus.Error { return nil },
	}
	err = errors.Join(conn.ExportMethodTable(methods, itemPath, itemInterface), item.properties.export(conn, itemPath), menu.export(conn))
	if err != nil {
		item.Close()
		return nil, err
	}
	return item, nil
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
	i.change("IconPixmap", pixmaps, "NewIcon")
}

// SetTooltip gives the text as the tooltip's title, which the specification has as plain text.
func (i *Item) SetTooltip(text string) { i.change("ToolTip", tooltip{Title: text}, "NewToolTip") }

func (i *Item) change(property string, value any, signal string) {
	i.properties.set(property, value)
	_ = i.conn.Emit(itemPath, itemInterface+"."+signal) // It fails only once the bus has gone.
}
