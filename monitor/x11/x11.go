// Package x11 connects to the X server, for raising a terminal and for keeping copied text.
package x11

import (
	"io"
	"log"
	"net"
	"os"
	"strings"
	"sync"

	"github.com/jezek/xgb"
)

// silence stops the library from logging to standard error when there is no authority file.
var silence = sync.OnceFunc(func() { xgb.Logger = log.New(io.Discard, "", 0) })

// Connect connects to the display that DISPLAY names.
func Connect() (*xgb.Conn, error) {
	silence()
	conn, err := xgb.NewConn()
	display, isLocal := strings.CutPrefix(os.Getenv("DISPLAY"), ":")
	if err == nil || !isLocal {
		return conn, err
	}
	// Xlib also tries Linux's abstract socket, which is the only one in a sandbox with a /tmp of its
	// own. xgb does not, so the window would open where the tray could not connect.
	number, _, _ := strings.Cut(display, ".")
	socket, abstractErr := net.Dial("unix", "@/tmp/.X11-unix/X"+number)
	if abstractErr != nil {
		return nil, err
	}
	conn, err = xgb.NewConnNet(socket)
	if err != nil {
		_ = socket.Close()
	}
	return conn, err
}
