package bridge

import (
	"encoding/json"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Folder is where Pitwall and Claude Code leave files for each other.
//
// Neither side needs the other to be running, and nothing is locked. The mod and the status line write
// reports, Pitwall writes orders, and Sweep deletes both once they are old.
type Folder string

// In is the Folder among Pitwall's private files.
func In(paths config.Paths) Folder { return Folder(paths.File("bridge")) }

func (f Folder) path(parts ...string) string {
	return filepath.Join(string(f), filepath.Join(parts...))
}

// Prepare makes the folders that sessions write in, private to the user, and returns them.
func (f Folder) Prepare() (dirs []string, err error) {
	dirs = []string{f.path("reports"), f.path("spent")}
	for _, dir := range dirs {
		err = errors.Join(err, os.MkdirAll(dir, 0o700))
	}
	return dirs, err
}

// fileName keeps an id that came from outside from naming another path.
func fileName(id string) string {
	if id != "" && strings.Trim(strings.ToLower(id), "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" && len(id) <= 100 {
		return id
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return strconv.FormatUint(hash.Sum64(), 16)
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return config.WriteFile(path, text)
}

// list gives nothing for a folder that is missing, as it is until something is written there.
func (f Folder) list(parts ...string) (files []fs.FileInfo) {
	entries, _ := os.ReadDir(f.path(parts...))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	return files
}

// Show leaves the lines for a session's mod to find.
func (f Folder) Show(session string, lines state.SessionLines) error {
	return writeJSON(f.path("inbox", fileName(session), "view.json"), lines)
}

// Hide takes back what Show left.
func (f Folder) Hide(session string) { _ = os.Remove(f.path("inbox", fileName(session), "view.json")) }
