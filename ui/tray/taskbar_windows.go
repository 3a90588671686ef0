package tray

import (
	"context"
	"strings"
	"sync/atomic"
	"unsafe"

	"fyne.io/systray"
	"golang.org/x/sys/windows"
)

var (
	user32          = windows.NewLazySystemDLL("user32.dll")
	findWindow      = user32.NewProc("FindWindowExW")
	sendMessage     = user32.NewProc("SendMessageW")
	getMessage      = user32.NewProc("GetMessageW")
	dispatchMessage = user32.NewProc("DispatchMessageW")
	setWindowLong   = user32.NewProc("SetWindowLongPtrW")
	callWindowProc  = user32.NewProc("CallWindowProcW")
)

const (
	wmClose      = 0x10
	wmEndSession = 0x16
	wmEnterMenu  = 0x211
	wmExitMenu   = 0x212
)

// menuIsOpen is set while the menu shows, and menuToggled tells of each change.
var (
	menuIsOpen  atomic.Bool
	menuToggled = make(chan struct{}, 1)
)

func (systrayIcon) isOpen() bool            { return menuIsOpen.Load() }
func (systrayIcon) opened() <-chan struct{} { return menuToggled }

// runIcon shows the icon once there is a taskbar, calls draw beside the event loop, and returns when
// draw has. It stands in for systray.Run, which waits for ever if its first offer fails. systray
// itself offers the icon again when the taskbar restarts.
func runIcon(ctx context.Context, draw func()) {
	if !awaitTaskbar(ctx, taskbarExists, offerIcon) {
		return
	}
	filterMessages(iconWindow())
	go func() {
		defer systray.Quit()
		draw()
	}()
	handleEvents()
}

func taskbarExists() bool { return nextWindow("Shell_TrayWnd", 0) != 0 }

// offerIcon reports whether the taskbar took the icon. If not, it leaves systray able to start anew.
func offerIcon() bool {
	systray.Register(nil, nil)
	// Register gives no error. This call sets nothing, and its error tells whether systray is ready.
	err := systray.SetIconFromFilePath("")
	if err == nil || !strings.Contains(err.Error(), systray.ErrTrayNotReadyYet.Error()) {
		return true
	}
	if window := iconWindow(); window != 0 {
		_, _, _ = sendMessage.Call(window, wmClose, 0, 0)
		handleEvents()
	}
	return false
}

// handleEvents runs this thread's event loop until the icon's window has closed.
func handleEvents() {
	var message [6]uint64 // A MSG, whose fields only Windows reads.
	for {
		got, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0)
		if int32(got) <= 0 {
			return
		}
		_, _, _ = dispatchMessage.Call(uintptr(unsafe.Pointer(&message)))
	}
}

// filterMessages sees the window's messages before systray does, which says nothing of its menu, and
// takes the news that a shutdown is off for the shutdown itself.
func filterMessages(window uintptr) {
	const windowProcedure = ^uintptr(3) // GWLP_WNDPROC, which is -4.
	var original uintptr
	filter := windows.NewCallback(func(window uintptr, message uint32, first, second uintptr) uintptr {
		switch message {
		case wmEndSession:
			if isCancelled := first == 0; isCancelled {
				return 0
			}
		case wmEnterMenu, wmExitMenu:
			menuIsOpen.Store(message == wmEnterMenu)
			select {
			case menuToggled <- struct{}{}:
			default:
			}
		}
		result, _, _ := callWindowProc.Call(original, window, uintptr(message), first, second)
		return result
	})
	original, _, _ = setWindowLong.Call(window, windowProcedure, filter)
}

// iconWindow finds the hidden window through which systray hears of this process's icon, or gives 0.
func iconWindow() uintptr {
	const class = "SystrayClass"
	for window := nextWindow(class, 0); window != 0; window = nextWindow(class, window) {
		if thread, _ := windows.GetWindowThreadProcessId(windows.HWND(window), nil); thread == windows.GetCurrentThreadId() {
			return window
		}
	}
	return 0
}

// nextWindow gives the top-level window of a class that follows after, or the first for 0.
func nextWindow(class string, after uintptr) uintptr {
	name, _ := windows.UTF16PtrFromString(class) // No class here holds a zero.
	window, _, _ := findWindow.Call(0, after, uintptr(unsafe.Pointer(name)), 0)
	return window
}
