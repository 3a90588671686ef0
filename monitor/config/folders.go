package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folders finds Claude Code's config folders, with symlinks resolved, and lists where it looked.
// configDirs is the value of CLAUDE_CONFIG_DIR; when it is set, only its folders count.
func (c *Config) Folders(configDirs string, homes ...string) (found, searched []string) {
	add := func(dir string, wanted bool) {
		dir, _ = filepath.Abs(dir) // It fails only without a working folder.
		searched = append(searched, dir)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir, wanted = resolved, true
		}
		if wanted && !slices.Contains(found, dir) {
			found = append(found, dir)
		}
	}
	if IsDir(configDirs) { // A name with a comma in it.
		add(configDirs, true)
		return found, searched
	}
	for dir := range strings.SplitSeq(configDirs, ",") {
		if dir = strings.TrimSpace(dir); dir != "" {
			add(expand(dir, homes[0]), true)
		}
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
	for _, dir := range c.General.Folders {
		add(expand(dir, homes[0]), false)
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
