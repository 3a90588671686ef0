package desktop

import (
	"fmt"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/pitwall-tray/pitwall/monitor/x11"
)

// clipboardOwner serves one text as the X11 clipboard.
//
// X11 stores nothing that is copied: the program that copied it answers each paste, so the text ends
// with that program. The tray therefore takes the window's place as the owner. It has a connection
// only until something else is copied. XWayland passes the text on to Wayland's programs.
type clipboardOwner struct {
	conn  *xgb.Conn
	text  []byte
	atoms map[string]xproto.Atom
}

// textTargets are the names under which programs ask for text in UTF-8.
var textTargets = []string{"UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "TEXT"}

// keepOnClipboard serves text as the clipboard until something else is copied, or this process ends.
func keepOnClipboard(text string) error {
	conn, err := x11.Connect()
	if err != nil {
		return fmt.Errorf("cannot keep the copied text: %w", err)
	}
	owner := &clipboardOwner{conn: conn, text: []byte(text), atoms: map[string]xproto.Atom{}}
	if err := owner.claim(); err != nil {
		conn.Close()
		return fmt.Errorf("cannot keep the copied text: %w", err)
	}
	go owner.serve()
	return nil
}

func (o *clipboardOwner) claim() error {
	for _, name := range slices.Concat(textTargets, []string{"CLIPBOARD", "TARGETS"}) {
		reply, err := xproto.InternAtom(o.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		o.atoms[name] = reply.Atom
	}
	window, err := xproto.NewWindowId(o.conn)
	if err != nil {
		return err
	}
	root := xproto.Setup(o.conn).DefaultScreen(o.conn).Root
	xproto.CreateWindow(o.conn, 0, window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	return xproto.SetSelectionOwnerChecked(o.conn, window, o.atoms["CLIPBOARD"], xproto.TimeCurrentTime).Check()
}

func (o *clipboardOwner) serve() {
	defer o.conn.Close()
	for {
		// An error here is one about a program that asked and then ended.
		event, err := o.conn.WaitForEvent()
		if disconnected := event == nil && err == nil; disconnected {
			return
		}
		switch event := event.(type) {
		case xproto.SelectionRequestEvent:
			o.answer(event)
		case xproto.SelectionClearEvent:
			return
		}
	}
}

// answer puts what was asked for in a property of the asker's window, and tells it so.
func (o *clipboardOwner) answer(request xproto.SelectionRequestEvent) {
	if request.Property == xproto.AtomNone {
		request.Property = request.Target // The ICCCM has this for old programs.
	}
	offered := []xproto.Atom{o.atoms["TARGETS"]}
	for _, name := range textTargets {
		offered = append(offered, o.atoms[name])
	}
	offered = append(offered, xproto.AtomString)
	switch request.Target {
	case o.atoms["TARGETS"]:
		list := make([]byte, 4*len(offered))
		for i, atom := range offered {
			xgb.Put32(list[4*i:], uint32(atom))
		}
		xproto.ChangeProperty(o.conn, xproto.PropModeReplace, request.Requestor, request.Property, xproto.AtomAtom, 32, uint32(len(offered)), list)
	case o.atoms["TEXT"]:
		o.writeText(request, o.atoms["UTF8_STRING"], o.text)
	case xproto.AtomString:
		o.writeText(request, xproto.AtomString, latin1(o.text))
	default:
		if slices.Contains(offered, request.Target) {
			o.writeText(request, request.Target, o.text)
		} else {
			request.Property = xproto.AtomNone
		}
	}
	done := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: request.Property,
	}
	xproto.SendEvent(o.conn, false, request.Requestor, xproto.EventMaskNoEvent, string(done.Bytes()))
}

// writeText writes in pieces, since one request holds less than 256 KB.
func (o *clipboardOwner) writeText(request xproto.SelectionRequestEvent, kind xproto.Atom, text []byte) {
	xproto.ChangeProperty(o.conn, xproto.PropModeReplace, request.Requestor, request.Property, kind, 8, 0, nil)
	for piece := range slices.Chunk(text, 64<<10) {
		xproto.ChangeProperty(o.conn, xproto.PropModeAppend, request.Requestor, request.Property, kind, 8, uint32(len(piece)), piece)
	}
}

// latin1 is the encoding of X11's STRING. A character that it lacks becomes a question mark.
func latin1(text []byte) []byte {
	var encoded []byte
	for _, r := range string(text) {
		if r > 0xff {
			r = '?'
		}
		encoded = append(encoded, byte(r))
	}
	return encoded
}
