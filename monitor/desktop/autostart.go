package desktop

import (
	"fmt"
	"os"
)

// SetAutostart has the tray start at login, or not, for the user whose home folder is given.
func SetAutostart(home string, on bool) error {
	var err error
	if on {
		var program string
		if program, err = os.Executable(); err == nil {
			err = addLoginItem(home, program)
		}
	} else {
		err = removeLoginItem(home)
	}
	if err != nil {
		return fmt.Errorf("cannot change what starts at login: %w", err)
	}
	return nil
}
