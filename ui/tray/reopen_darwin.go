package tray

// #cgo LDFLAGS: -framework Foundation
// void hearReopen(void);
import "C"

var reopen func()

// onOpen has open called when the running app is started again. A click on the icon shows the menu.
func onOpen(open func()) {
	reopen = open
	C.hearReopen()
}

//export reopened
func reopened() { reopen() }
