package words

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// Join puts a dot between the parts that are not empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " · ")
}

// Capital starts a phrase with a capital letter.
func Capital(phrase string) string {
	first, size := utf8.DecodeRuneInString(phrase)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + phrase[size:]
}

// Path makes a real path fit to show, with "~" for the home folder.
func Path(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if rest, ok := strings.CutPrefix(path, home); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
			path = "~" + rest
		}
	}
	return redact.Line(path, 400)
}

// PathList is "~/.claude, ~/.claude-work".
func PathList(paths []string) string {
	shown := make([]string, len(paths))
	for i, path := range paths {
		shown[i] = Path(path)
	}
	return strings.Join(shown, ", ")
}

// Cut shortens text that is already masked to that many characters, ending in an ellipsis.
func Cut(text string, length int) string { return redact.Cut(text, length) }

// Project names a project by its folder, which may be written for another OS.
func Project(dir string) string {
	name := strings.TrimRight(dir, `/\`)
	return redact.Line(cmp.Or(name[strings.LastIndexAny(name, `/\`)+1:], dir), 60)
}

// ShortID is enough of a session's id to name it on the command line.
func ShortID(id string) string {
	short, _, _ := strings.Cut(id, "-")
	if len(id) == 36 && id[14] == '7' && id[13] == '-' { // A UUID of that version starts with the time, which sessions share.
		short = id[len(id)-8:]
	}
	if len(short) < 8 {
		short = id
	}
	return redact.Line(short, 20)
}

// When gives the phrase if the condition holds, and otherwise nothing.
func When(holds bool, phrase string) string {
	if !holds {
		return ""
	}
	return phrase
}

// Excerpt puts text that is already masked on one short line.
func Excerpt(text string, length int) string {
	return Cut(strings.Join(strings.Fields(text), " "), length)
}
