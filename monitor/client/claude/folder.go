package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// ownNames are files and folders that show a config folder even when it has no transcript left.
var ownNames = []string{".claude.json", "settings.json", "history.jsonl", "shell-snapshots", "session-env", "file-history"}

// CheckFolder says why a folder that the user names is no config folder, if it is none. Connecting
// writes to a config folder, so any other is refused.
func (c *Client) CheckFolder(dir string) error {
	inner := UsualAccount(dir)
	switch {
	case !filepath.IsAbs(dir):
		return errors.New("give the folder's full path, or one that starts with ~")
	case !config.IsDir(dir):
		return fmt.Errorf("%s is not a folder", words.Path(dir))
	case isCowork(dir), hasTranscripts(dir):
		return nil
	case config.SameFolder(dir, c.Home): // It has a .claude.json, and often a folder of projects.
		return fmt.Errorf("the home folder is not a config folder; Pitwall finds %s by itself", words.Path(inner))
	case hasTranscripts(inner):
		return fmt.Errorf("%s is not a config folder, but %s is", words.Path(dir), words.Path(inner))
	case !mayBeConfigFolder(dir):
		return fmt.Errorf("%s holds none of Claude Code's settings or transcripts", words.Path(dir))
	default:
		return nil
	}
}

func hasTranscripts(dir string) bool {
	isTranscript := func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), extension) }
	projects, _ := Projects(dir) // The history reports a folder that cannot be listed.
	return slices.ContainsFunc(projects, func(project string) bool {
		entries, _ := os.ReadDir(project)
		return slices.ContainsFunc(entries, isTranscript)
	})
}

// mayBeConfigFolder is also true of one that is yet to be used, or cannot be listed.
func mayBeConfigFolder(dir string) bool {
	entries, _ := os.ReadDir(dir)
	isUnused := true
	for _, entry := range entries {
		name := entry.Name()
		if slices.Contains(ownNames, name) {
			return true
		}
		isUnused = isUnused && (name == "projects" || name == "sessions" || name == ".DS_Store")
	}
	return isUnused
}
