package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes has the old console host obey escape sequences, as Windows Terminal always does.
func enableEscapes(terminal *os.File) {
	var mode uint32
	handle := windows.Handle(terminal.Fd())
	if windows.GetConsoleMode(handle, &mode) == nil {
		_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) // Nothing better can be done without.
	}
}
