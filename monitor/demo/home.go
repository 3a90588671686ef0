package demo

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
)

// MoveHome makes a temporary folder the home of this process and its children, so that nothing
// that they run can find the user's files. The caller removes it.
func MoveHome(name string) (home string, err error) {
	if home, err = os.MkdirTemp("", "pitwall-"+name+"-"); err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(home)
	if err != nil {
		return home, err
	}
	if own, err := os.UserHomeDir(); err == nil && os.Getenv("XAUTHORITY") == "" {
		_ = os.Setenv("XAUTHORITY", filepath.Join(own, ".Xauthority")) // The window still needs the display.
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", claude.ConfigDirVariable, codex.HomeVariable} {
		err = errors.Join(err, os.Unsetenv(name))
	}
	return resolved, errors.Join(err, os.Setenv("HOME", resolved), os.Setenv("USERPROFILE", resolved))
}
