package system

import (
	"context"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var (
	user32        = windows.NewLazySystemDLL("user32.dll")
	getWindowText = user32.NewProc("GetWindowTextW")
	isIconic      = user32.NewProc("IsIconic")
	setForeground = user32.NewProc("SetForegroundWindow")
)

// listWindow is made once, because a process has few callbacks and can free none.
var listWindow = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(handle windows.HWND, list *[]window) uintptr {
		var pid uint32
		var title [256]uint16
		length, _, _ := getWindowText.Call(uintptr(handle), uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
		if _, err := windows.GetWindowThreadProcessId(handle, &pid); err == nil && length > 0 && windows.IsWindowVisible(handle) {
			*list = append(*list, window{id: uintptr(handle), pid: int(pid), title: windows.UTF16ToString(title[:])})
		}
		return 1
	})
})

// listed is at package level so that it stays put while Windows holds its address.
var listed struct {
	sync.Mutex
	windows []window
}

func visibleWindows() []window {
	listed.Lock()
	defer listed.Unlock()
	listed.windows = nil
	if windows.EnumWindows(listWindow(), unsafe.Pointer(&listed.windows)) != nil {
		return nil
	}
	return listed.windows
}

// raise brings the window forward. A classic console's counts as that of the shell inside it.
func raise(_ context.Context, chain []*process, session *state.Session) bool {
	id, found := pickWindow(visibleWindows(), chain, session)
	if !found {
		return false
	}
	if minimised, _, _ := isIconic.Call(id); minimised != 0 {
		_, _, _ = user32.NewProc("ShowWindow").Call(id, windows.SW_RESTORE)
	}
	raised, _, _ := setForeground.Call(id)
	return raised != 0
}
