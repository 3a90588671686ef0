package system

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/pitwall-tray/pitwall/monitor/x11"
)

// x11Manager is the windowManager of the X display, which may be XWayland's.
type x11Manager struct{}

func (x11Manager) windows(context.Context) (windows []window) {
	x, err := openDisplay()
	if err != nil {
		return nil
	}
	defer x.conn.Close()
	for id := range slices.Chunk(x.property(x.root, "_NET_CLIENT_LIST"), 4) {
		w := xproto.Window(number(id))
		windows = append(windows, window{
			id: uintptr(w), pid: int(number(x.property(w, "_NET_WM_PID"))),
			title: string(x.property(w, "_NET_WM_NAME")) + " " + string(x.property(w, "WM_NAME")),
		})
	}
	return windows
}

func (x11Manager) activate(ctx context.Context, id uintptr) bool {
	x, err := openDisplay()
	if err != nil {
		return false
	}
	defer x.conn.Close()
	const fromPager = 2 // The user asked, so the manager's guard against stolen focus does not apply.
	request := xproto.ClientMessageEvent{
		Format: 32, Window: xproto.Window(id), Type: x.atom("_NET_ACTIVE_WINDOW"),
		Data: xproto.ClientMessageDataUnionData32New([]uint32{fromPager, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	xproto.SendEvent(x.conn, false, x.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, string(request.Bytes()))
	active := func() bool { return uintptr(number(x.property(x.root, "_NET_ACTIVE_WINDOW"))) == id }
	return await(ctx, 2*time.Second, 20*time.Millisecond, active) == nil && active()
}

func openDisplay() (display, error) {
	conn, err := x11.Connect()
	if err != nil {
		return display{}, err
	}
	return display{conn, xproto.Setup(conn).DefaultScreen(conn).Root}, nil
}

type display struct {
	conn *xgb.Conn
	root xproto.Window
}

func (x display) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(x.conn, false, uint16(len(name)), name).Reply()
	if err != nil || reply == nil {
		return xproto.AtomNone
	}
	return reply.Atom
}

// property is empty for one that the window lacks.
func (x display) property(w xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(x.conn, false, w, x.atom(name), xproto.GetPropertyTypeAny, 0, 4096).Reply()
	if err != nil || reply == nil {
		return nil
	}
	return reply.Value
}

func number(value []byte) uint32 {
	if len(value) < 4 {
		return 0
	}
	return xgb.Get32(value)
}
