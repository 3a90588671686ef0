// Package x11 connects to the X server, for raising a terminal and for keeping copied text.
package x11

import (
	"io"
	"log"
	"sync"

	"github.com/jezek/xgb"
)

// silence stops the library from logging to standard error when there is no authority file.
var silence = sync.OnceFunc(func() { xgb.Logger = log.New(io.Discard, "", 0) })

// Connect connects to the display that DISPLAY names.
func Connect() (*xgb.Conn, error) {
	silence()
	return xgb.NewConn()
}
