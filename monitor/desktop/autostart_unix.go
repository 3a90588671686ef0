//go:build unix

package desktop

import (
	"errors"
	"io/fs"
	"os"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

func addLoginItem(home, program string) error {
	return config.WriteFile(loginFile(home), []byte(loginItem(program)))
}

func removeLoginItem(home string) error {
	if err := os.Remove(loginFile(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Autostarts reports whether the tray starts at login.
func Autostarts(home string) bool {
	text, err := os.ReadFile(loginFile(home))
	return err == nil && inForce(string(text))
}
