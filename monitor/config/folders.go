package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// AddedFolders gives the full paths of general.folders.
func (c *Config) AddedFolders(home string) (dirs []string) {
	for _, dir := range c.General.Folders {
		dirs = append(dirs, filepath.Clean(Expand(dir, home)))
	}
	return dirs
}

// Expand puts the home folder in place of a leading "~".
func Expand(dir, home string) string {
	if rest, fromHome := strings.CutPrefix(dir, "~"); fromHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return dir
}

func rooted(dir string) bool { return filepath.IsAbs(dir) || Expand(dir, "") != dir }

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := statHere(path)
	return err == nil && info.IsDir()
}

// SameFolder reports whether two paths lead to one folder, through any links and bind mounts.
func SameFolder(a, b string) bool {
	first, err := statHere(a)
	if err != nil {
		return false
	}
	second, err := statHere(b)
	return err == nil && os.SameFile(first, second)
}

// statHere is os.Stat, except that it never asks the disk about another machine's path.
func statHere(path string) (os.FileInfo, error) {
	if machine, _ := state.SplitMachine(path); machine != "" {
		return nil, os.ErrNotExist
	}
	return os.Stat(path)
}
