package desktop

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/pitwall-tray/pitwall"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager and Settings switch an entry of runKey off, by an odd first byte.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	// longestRunCommand is the most that Windows documents for a value of runKey.
	longestRunCommand = 260
)

func addLoginItem(_, program string, flags []string) error {
	args := []string{program}
	// pitwallw has no console. pitwall has one, so it is told to start the tray apart and end.
	if quiet, found := beside("pitwallw"); found {
		args = []string{quiet, "tray"}
	}
	command := windows.ComposeCommandLine(append(args, flags...))
	if length := len(windows.StringToUTF16(command)) - 1; length > longestRunCommand {
		return fmt.Errorf("the command for login has %d characters, and Windows runs at most %d: move Pitwall or its folders to shorter paths", length, longestRunCommand)
	}
	if err := deleteValue(approvedKey); err != nil {
		return err
	}
	return editKey(runKey, func(key registry.Key) error { return key.SetStringValue(pitwall.App().Name, command) })
}

func removeLoginItem(string) error { return deleteValue(runKey) }

func deleteValue(path string) error {
	err := editKey(path, func(key registry.Key) error { return key.DeleteValue(pitwall.App().Name) })
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func editKey(path string, edit func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return edit(key)
}

// Autostarts reports whether the tray starts at login.
func Autostarts(string) bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	command, _, _ := key.GetStringValue(pitwall.App().Name)
	args, err := windows.DecomposeCommandLine(command)
	if err != nil || len(args) == 0 {
		return false
	}
	_, err = os.Stat(args[0])
	return err == nil && !isSwitchedOff()
}

func isSwitchedOff() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, approvedKey, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer key.Close()
	choice, _, _ := key.GetBinaryValue(pitwall.App().Name) // With none, it is on.
	return len(choice) > 0 && choice[0]%2 == 1
}
