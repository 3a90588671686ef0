package transcript

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	extension = ".jsonl"
	slugLimit = 200
)

// ProjectsDir holds a config folder's transcripts.
func ProjectsDir(account string) string { return filepath.Join(account, "projects") }

// ProjectDir holds the transcripts of the sessions that started in dir, which has no symlinks.
func ProjectDir(account, dir string) string { return filepath.Join(ProjectsDir(account), slug(dir)) }

// MainPath is where a session that started in dir writes.
func MainPath(account, dir, session string) string {
	return filepath.Join(ProjectDir(account, dir), session+extension)
}

// AgentsDir holds the subagents' files of the session whose transcript is at path.
func AgentsDir(path string) string {
	return filepath.Join(strings.TrimSuffix(path, extension), "subagents")
}

func slug(dir string) string {
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if (unit|0x20 < 'a' || unit|0x20 > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) <= slugLimit {
		return string(name)
	}
	return string(name[:slugLimit]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
