package tray

// #cgo CFLAGS: -x objective-c -fobjc-arc
// #cgo LDFLAGS: -framework Cocoa
// void prepareApp(void);
import "C"

import (
	"os"
	"syscall"
)

var reopen func()

// onOpen has open called when the running app is started again. A click on the icon shows the menu.
// It must be called on the main thread, before the event loop starts.
func onOpen(open func()) {
	reopen = open
	C.prepareApp()
}

//export reopened
func reopened() { reopen() }

// askedToQuit ends the tray as a signal does, so that it takes its notifications down and closes the ledger.
//
//export askedToQuit
func askedToQuit() { _ = syscall.Kill(os.Getpid(), syscall.SIGTERM) }
