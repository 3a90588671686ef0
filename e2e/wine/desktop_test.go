//go:build e2e && windows

package wine

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	wmClose      = 0x10
	wmQuit       = 0x12
	wmEndSession = 0x16
	wmCopyData   = 0x4A
	wmChar       = 0x102
	wmKeyDown    = 0x100
	wmLeftUp     = 0x202
	wmRightUp    = 0x205
	// wmIcon is how a taskbar tells systray's window of a click.
	wmIcon = 0x401

	taskbarClass = "Shell_TrayWnd"
	iconClass    = "SystrayClass"
	menuClass    = "#32768"
	windowClass  = "GLFW30"
)

var user32 = windows.NewLazySystemDLL("user32.dll")

// call calls a function of user32.
//
//go:uintptrescapes
func call(function string, args ...uintptr) uintptr {
	result, _, _ := user32.NewProc(function).Call(args...)
	return result
}

// find gives a top-level window of a class for which holds is true, or 0.
func find(class string, holds func(window windows.HWND) bool) (window uintptr) {
	for {
		window = call("FindWindowExW", 0, window, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
		if window == 0 || holds(windows.HWND(window)) {
			return window
		}
	}
}

// await waits for such a window.
func await(t *testing.T, class string, holds func(window windows.HWND) bool) (window uintptr) {
	t.Helper()
	eventually(t, "a window of the class "+class, func() bool {
		window = find(class, holds)
		return window != 0
	})
	return window
}

func (p *process) owns(window windows.HWND) bool {
	var pid uint32
	_, err := windows.GetWindowThreadProcessId(window, &pid)
	return err == nil && int(pid) == p.cmd.Process.Pid
}

// startWindow makes a hidden window with a thread of its own, which lasts until stop or the test's end.
func startWindow(t *testing.T, class string) (window uintptr, stop func()) {
	t.Helper()
	var thread uint32
	made, ended := make(chan uintptr), make(chan struct{})
	go func() {
		defer close(ended)
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		thread = windows.GetCurrentThreadId()
		window := call("CreateWindowExW", 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
		defer call("DestroyWindow", window)
		made <- window
		var message [6]uint64
		for int32(call("GetMessageW", uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 {
			call("DispatchMessageW", uintptr(unsafe.Pointer(&message)))
		}
	}()
	if window = <-made; window == 0 {
		t.Fatalf("cannot make a window of the class %s", class)
	}
	stop = sync.OnceFunc(func() {
		call("PostThreadMessageW", uintptr(thread), wmQuit, 0, 0)
		<-ended
	})
	t.Cleanup(stop)
	return window, stop
}

// removeTaskbar puts Wine's own taskbar inside another window, where no program finds it, until the test ends.
func removeTaskbar(t *testing.T) {
	isAny := func(windows.HWND) bool { return true }
	cupboard, _ := startWindow(t, "STATIC")
	own := await(t, taskbarClass, isAny)
	call("SetParent", own, cupboard)
	t.Cleanup(func() { call("SetParent", own, 0) })
	if find(taskbarClass, isAny) != 0 {
		t.Fatal("Wine's taskbar is still there, want none")
	}
}

// A taskbar stands in for Windows' own, and knows whether it holds an icon. It can refuse icons, as a
// busy one does.
type taskbar struct {
	refusing, hasIcon atomic.Bool
	refused           atomic.Int32
	close             func()
}

// currentTaskbar is the one that the window class serves.
var currentTaskbar atomic.Pointer[taskbar]

// windowClassInfo is a WNDCLASSW, and copyData a COPYDATASTRUCT less the fields that follow its number.
type (
	windowClassInfo struct {
		style     uint32
		procedure uintptr
		_         [6]uintptr
		name      *uint16
	}
	copyData struct{ request uintptr }
)

var registerTaskbar = sync.OnceFunc(func() {
	procedure := windows.NewCallback(func(window, message, first uintptr, second unsafe.Pointer) uintptr {
		if uint32(message) == wmCopyData {
			return currentTaskbar.Load().answer((*copyData)(second).request)
		}
		return call("DefWindowProcW", window, message, first, uintptr(second))
	})
	call("RegisterClassW", uintptr(unsafe.Pointer(&windowClassInfo{procedure: procedure, name: windows.StringToUTF16Ptr(taskbarClass)})))
})

// startTaskbar makes a taskbar and announces it, as Explorer does.
func startTaskbar(t *testing.T, refusing bool) *taskbar {
	registerTaskbar()
	bar := &taskbar{}
	bar.refusing.Store(refusing)
	currentTaskbar.Store(bar)
	_, bar.close = startWindow(t, taskbarClass)
	const everyWindow = 0xFFFF
	call("PostMessageW", everyWindow, call("RegisterWindowMessageW", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("TaskbarCreated")))), 0, 0)
	return bar
}

// answer handles a call of Shell_NotifyIcon.
func (b *taskbar) answer(request uintptr) (done uintptr) {
	const add, remove = 0, 2
	switch {
	case b.refusing.Load():
		b.refused.Add(1)
		return 0
	case request == add:
		b.hasIcon.Store(true)
	case request == remove:
		b.hasIcon.Store(false)
	}
	return 1
}
