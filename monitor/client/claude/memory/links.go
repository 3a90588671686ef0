package memory

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// targets lists the local files that a line links to, as written.
func targets(text string) (found []string) {
	text = syntax().definition.ReplaceAllString(syntax().span.ReplaceAllString(text, ""), "[](<$1>)")
	for _, link := range syntax().link.FindAllStringSubmatch(text, -1) {
		target, _, _ := strings.Cut(link[2]+link[3], "#")
		// Looking at an address, or at a network share, would be a fetch.
		remote := strings.Index(target, ":") > 1 || strings.HasPrefix(strings.ReplaceAll(target, `\`, "/"), "//")
		if target != "" && !remote {
			found = append(found, target)
		}
	}
	return found
}

// resolve is the file that a link's target names.
func (f Folder) resolve(target string) string {
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
	if target = expandHome(target, f.home); filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(f.Dir, target)
}

// crossCheck notes for each file whether the index names it, and finds the links that lead nowhere.
func (f Folder) crossCheck(x *index, memory *state.Memory) {
	named := map[string]state.Fate{}
	dead := map[string]bool{}
	var code fence
	for _, l := range x.lines {
		if l.fate == state.FateIgnored || code.holds(l.sent) {
			continue
		}
		var names []string
		for _, target := range targets(l.sent) {
			file := f.resolve(target)
			if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) && !dead[file] {
				dead[file] = true
				memory.DeadLinks = append(memory.DeadLinks, redact.Line(target, maxLineShown))
			}
			if inside, err := filepath.Rel(f.Dir, file); err == nil {
				names = append(names, filepath.ToSlash(inside))
			}
		}
		for _, name := range slices.Concat(names, mentions(l.sent)) {
			// macOS may store an accent apart from its letter.
			if name = norm.NFC.String(name); named[name] == "" {
				named[name] = l.fate
			}
		}
	}
	for i := range memory.Files {
		file := &memory.Files[i]
		file.Entry = named[norm.NFC.String(file.Path)]
		if file.Entry == "" {
			memory.Unlisted = append(memory.Unlisted, file.Path)
		}
	}
	slices.Sort(memory.Unlisted)
}

// mentions lists the files that a line names without a link, which is enough for Claude to find them.
func mentions(text string) (names []string) {
	for _, link := range syntax().wikiLink.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.TrimSuffix(strings.TrimSpace(link[1]), extension)+extension)
	}
	text = syntax().link.ReplaceAllString(text, " ")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`*()[]<>,;:\"'|", r) }) {
		if word = strings.TrimRight(word, "."); strings.HasSuffix(word, extension) {
			names = append(names, path.Clean(word))
		}
	}
	return names
}
