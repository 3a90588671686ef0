//go:build windows || darwin

package window

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/sqweek/dialog"
)

// chooseOnDesktop waits for the system's own chooser. The path is empty if the user cancels.
func chooseOnDesktop(request fileRequest) (path string, err error) {
	// A dialog of Windows belongs to the thread that opened it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if request.saveAs == "" {
		path, err = dialog.Directory().Title(request.title).SetStartDir(request.dir).Browse()
	} else {
		path, err = dialog.File().Title(request.title).SetStartDir(request.dir).SetStartFile(request.saveAs).Save()
	}
	switch {
	case errors.Is(err, dialog.ErrCancelled):
		return "", nil
	case err != nil:
		return "", fmt.Errorf("%w: %w", errNoChooser, err)
	default:
		return path, nil
	}
}
