package claude

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// FindProject is the project folder for dir, however Claude Code spelt dir when it made that. If
// there is none yet, it is ProjectDir.
func FindProject(account, dir string) string {
	found := ProjectDir(account, dir)
	exact := found
	projects, _ := Projects(account) // The history reports a folder that cannot be listed.
	for _, project := range projects {
		if project == exact {
			return project
		}
		if isProjectOf(project, dir) {
			found = project
		}
	}
	return found
}

// isProjectOf reports whether a project folder is named after dir, or after another spelling of it.
//
// macOS and Windows take a path in any letter case, and macOS takes "é" as one character or as two,
// but each spelling has its own slug. Whether two spellings are one folder depends on the disk, so
// the disk is asked.
func isProjectOf(project, dir string) bool {
	name := filepath.Base(project)
	if name == slug(dir) {
		return true
	}
	for _, form := range []string{dir, norm.NFC.String(dir)} {
		spelling := withCaseOf(name, form)
		if slug(spelling) == name && sameFolder(spelling, dir) {
			return true
		}
	}
	return false
}

// withCaseOf gives dir's letters the case that they have in a slug, which has a byte for each UTF-16 unit.
func withCaseOf(name, dir string) string {
	units := utf16.Encode([]rune(dir))
	for i := range min(len(units), len(name), slugLimit) {
		if strings.EqualFold(string(rune(units[i])), name[i:i+1]) {
			units[i] = uint16(name[i])
		}
	}
	return string(utf16.Decode(units))
}

func sameFolder(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
