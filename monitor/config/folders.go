package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// NamedFolders gives the full paths of the folders in configDirs, the value of CLAUDE_CONFIG_DIR.
func NamedFolders(configDirs, home string) (dirs []string) {
	names := strings.Split(configDirs, ",")
	if IsDir(configDirs) { // A name with a comma in it.
		names = []string{configDirs}
	}
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			dir, _ := filepath.Abs(expand(name, home)) // It fails only without a working folder.
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// AddedFolders gives the full paths of general.folders.
func (c *Config) AddedFolders(home string) (dirs []string) {
	for _, dir := range c.General.Folders {
		dirs = append(dirs, filepath.Clean(expand(dir, home)))
	}
	return dirs
}

// Folders finds Claude Code's config folders, with symlinks resolved, and lists where it looked.
// configDirs is the value of CLAUDE_CONFIG_DIR; when it is set, only its folders count.
func (c *Config) Folders(configDirs string, homes ...string) (found, searched []string) {
	add := func(dir string, wanted bool) {
		searched = append(searched, dir)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
			wanted = true
		}
		if wanted && !slices.Contains(found, dir) {
			found = append(found, dir)
		}
	}
	for _, dir := range NamedFolders(configDirs, homes[0]) {
		add(dir, true)
	}
	if len(found) > 0 {
		return found, searched
	}

	for _, home := range homes {
		if home == "" {
			continue
		}
		add(filepath.Join(home, ".claude"), false)
		add(filepath.Join(home, ".config", "claude"), false)
		entries, _ := os.ReadDir(home) // A home that cannot be listed has no further folders.
		for _, entry := range entries {
			if dir := filepath.Join(home, entry.Name()); strings.HasPrefix(entry.Name(), ".claude-") && IsDir(filepath.Join(dir, "projects")) {
				add(dir, true)
			}
		}
		searched = append(searched, filepath.Join(home, ".claude-*"))
	}
	for _, dir := range c.AddedFolders(homes[0]) {
		add(dir, false)
	}
	return found, searched
}

func expand(dir, home string) string {
	if rest, fromHome := strings.CutPrefix(dir, "~"); fromHome && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return dir
}

func rooted(dir string) bool { return filepath.IsAbs(dir) || expand(dir, "") != dir }

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
