package desktop

import (
	"fmt"
)

// SetAutostart has the tray start at login, or not, for the user whose home folder is given. The
// flags name the tray's folders, since a login sees none of the variables that a shell sets.
func SetAutostart(home string, on bool, flags []string) error {
	program, err := Program()
	switch {
	case !on:
		err = removeLoginItem(home)
	case err == nil:
		err = addLoginItem(home, program, flags)
	}
	if err != nil {
		return fmt.Errorf("cannot change what starts at login: %w", err)
	}
	return nil
}
