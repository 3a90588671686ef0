//go:build unix

package desktop

import (
	"errors"
	"io/fs"
	"os"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

func addLoginItem(home, program string, flags []string) error {
	item := loginItem(program, append([]string{"tray"}, flags...))
	for _, path := range loginFiles(home) {
		if err := config.WriteFile(path, []byte(item)); err != nil {
			return err
		}
	}
	return nil
}

func removeLoginItem(home string) error {
	for _, path := range loginFiles(home) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Autostarts reports whether the tray starts at login.
func Autostarts(home string) bool {
	found := false
	for _, path := range loginFiles(home) {
		text, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		if !inForce(string(text)) {
			return false
		}
		found = true
	}
	return found
}
