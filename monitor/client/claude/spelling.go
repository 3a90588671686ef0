package claude

import (
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

// FindProject is the project folder for dir, however Claude Code spelt dir when it made that. If
// there is none yet, it is ProjectDir.
func FindProject(account, dir string) string {
	exact := ProjectDir(account, dir)
	if config.IsDir(exact) {
		return exact
	}
	projects, _ := Projects(account) // The history reports a folder that cannot be listed.
	asGiven, composed := slug(dir), slug(norm.NFC.String(dir))
	for _, project := range projects {
		name := filepath.Base(project)
		if (isSpeltAlike(name, asGiven) || isSpeltAlike(name, composed)) && isProjectOf(project, dir) {
			return project
		}
	}
	return exact
}

// isSpeltAlike compares two slugs in any letter case, less the hash that ends a long one.
func isSpeltAlike(a, b string) bool {
	return strings.EqualFold(a[:min(len(a), slugLimit)], b[:min(len(b), slugLimit)])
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
		if slug(spelling) == name && config.SameFolder(spelling, dir) {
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
