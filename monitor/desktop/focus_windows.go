package desktop

import "golang.org/x/sys/windows"

var allowSetForeground = windows.NewLazySystemDLL("user32.dll").NewProc("AllowSetForegroundWindow")

// ShareFocus lets another process bring its window forward, until the user's next input. Windows gives
// that right only to the process that the user has just clicked or started, which never is the window's.
func ShareFocus() {
	const anyProcess = 0xFFFFFFFF
	_, _, _ = allowSetForeground.Call(anyProcess) // It fails if this process has no such right to give.
}
