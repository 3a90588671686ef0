package notify

/*
#cgo CFLAGS: -x objective-c -fobjc-arc
#cgo LDFLAGS: -framework Foundation -framework UserNotifications
#include <stdlib.h>
#include "centre_darwin.h"
*/
import "C"

import (
	"context"
	"errors"
	"strings"
	"unsafe"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// listener hears of clicks. It is set before the notification centre is opened.
var listener events

// centre is UNUserNotificationCenter, which only a program inside a signed bundle may use.
type centre struct{}

func connect(_ string, to events) service {
	listener = to
	if !bool(C.centreOpen()) {
		return centreOrScript{appCentre: noCentre{}, script: showByScript}
	}
	return centreOrScript{appCentre: centre{}, script: showByScript}
}

func (centre) permission() permission {
	switch C.centrePermission() {
	case C.centreUndecided:
		return undecided
	case C.centreAllowed:
		return allowed
	case C.centreSwitchedOff:
		return switchedOff
	case C.centreRefused:
		return refused
	default:
		return unanswered
	}
}

func (centre) show(_ context.Context, notice state.Notice) error {
	labels := make([]string, len(notice.Buttons))
	for i, button := range notice.Buttons {
		labels[i] = strings.ReplaceAll(button.Label, "\n", " ")
	}
	name := C.CString(notice.ID)
	title := C.CString(notice.Title)
	body := C.CString(notice.Body)
	buttons := C.CString(strings.Join(labels, "\n"))
	defer func() {
		for _, text := range []*C.char{name, title, body, buttons} {
			C.free(unsafe.Pointer(text))
		}
	}()
	if !bool(C.centreShow(name, title, body, buttons)) {
		return errors.New("the notification centre did not take it")
	}
	return nil
}

func (centre) showing(id string) bool {
	name := C.CString(id)
	defer C.free(unsafe.Pointer(name))
	return bool(C.centreShowing(name))
}

func (centre) withdraw(_ context.Context, id string) {
	name := C.CString(id)
	defer C.free(unsafe.Pointer(name))
	C.centreWithdraw(name)
}

func (centre) close() {}

//export centreClicked
func centreClicked(name *C.char, button C.int) { listener.clicked(C.GoString(name), int(button)) }

//export centreGranted
func centreGranted() { listener.appeared() }
