package config

import (
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

// Paths says where Pitwall's own files are.
type Paths struct {
	// Config is config.toml.
	Config string
	// Data is the private folder that holds everything else.
	Data string
}

// UserPaths returns the places that the OS expects.
func UserPaths() Paths {
	return Paths{
		Config: filepath.Join(xdg.ConfigHome, "pitwall", "config.toml"),
		Data:   filepath.Join(xdg.DataHome, "pitwall"),
	}
}

// RereadVariables makes UserPaths follow XDG variables that were set after the program started.
func RereadVariables() { xdg.Reload() }

// PathsUnder keeps all of Pitwall's files in one folder.
func PathsUnder(dir string) Paths {
	return Paths{Config: filepath.Join(dir, "config.toml"), Data: filepath.Join(dir, "data")}
}

// File is a file or folder inside the private folder.
func (p Paths) File(name string) string { return filepath.Join(p.Data, name) }

// Ledger is the history of responses.
func (p Paths) Ledger() string { return p.File("ledger.db") }

// WriteFile replaces a file in one step, so that no reader sees half of it. It writes through a
// symlink and keeps the mode of an existing file; new files and folders are private.
func WriteFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return replace(path, content)
}
