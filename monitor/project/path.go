package project

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The paths of history may be another OS's, so they are read by their shape and not with filepath.

// collections are the folders of a home that hold many repositories, and are none themselves.
var collections = strings.Fields("code src source projects repos git github dev work workspace workspaces developer documents desktop downloads")

// IsCollection reports whether a folder of that name in a home is one that holds many repositories.
func IsCollection(name string) bool { return slices.Contains(collections, strings.ToLower(name)) }

// Key is the same for all spellings of a path. On Windows, c:/x and C:\X are one. On a Mac, so are
// "é" as one character and as two.
func Key(dir string) string {
	dir = clean(dir)
	if isMac(dir) {
		dir = norm.NFC.String(dir)
	}
	if ignoresCase(dir) {
		return strings.ToLower(dir)
	}
	return dir
}

// Within reports whether a path is dir, or lies under it. Both are clean.
func Within(file, dir string) bool {
	if dir == "" {
		return false
	}
	if ignoresCase(dir) {
		file = slashed(Key(file))
		dir = slashed(Key(dir))
	}
	rest, found := strings.CutPrefix(file, dir)
	return found && (rest == "" || rest[0] == '/' || strings.HasSuffix(dir, "/"))
}

// ignoresCase reports whether a path is on a disk that takes any letter case, as nearly all of theirs do.
func ignoresCase(dir string) bool { return isWindows(dir) || isMac(dir) }

func isMac(dir string) bool {
	return strings.HasPrefix(dir, "/Users/") || strings.HasPrefix(dir, "/Volumes/")
}

func isWindows(dir string) bool {
	hasDrive := len(dir) >= 2 && dir[1] == ':' && dir[0] != '/'
	return hasDrive || strings.HasPrefix(dir, `\\`)
}

func slashed(dir string) string {
	if isWindows(dir) {
		return strings.ReplaceAll(dir, `\`, "/")
	}
	return dir
}

// clean drops needless separators. A Windows path gets backslashes and a capital for its drive.
func clean(dir string) string {
	if dir == "" {
		return ""
	}
	if !isWindows(dir) {
		return path.Clean(dir)
	}
	drive := strings.ToUpper(dir[:2])
	rest := strings.ReplaceAll(path.Clean("/"+slashed(dir)[2:]), "/", `\`)
	if drive == `\\` {
		return `\` + rest
	}
	return drive + rest
}

func parts(dir string) []string {
	return strings.FieldsFunc(slashed(dir), func(r rune) bool { return r == '/' })
}

// parent gives the folder above a clean path, or nothing if that is the top of its disk.
func parent(dir string) string {
	at := strings.LastIndexByte(slashed(dir), '/')
	if at <= 0 || (isWindows(dir) && at <= len("C:")) {
		return ""
	}
	return dir[:at]
}

func base(dir string) string { return dir[strings.LastIndexByte(slashed(dir), '/')+1:] }

// ending gives the last parts of a root, less the suffix of a bare repository.
func ending(root string, count int) string {
	all := parts(root)
	if len(all) == 0 {
		return root
	}
	name := strings.Join(all[max(len(all)-count, 0):], "/")
	if base(root) == ".git" {
		return name
	}
	return strings.TrimSuffix(name, ".git")
}

// holdsHome reports whether dir is a home folder, here or on another machine, or lies above one.
func (f *Finder) holdsHome(dir string) bool {
	if slices.ContainsFunc(f.homes, func(home string) bool { return Within(home, dir) }) {
		return true
	}
	return LooksLikeHome(dir)
}

// LooksLikeHome reports whether dir has the shape of a home folder, or of one above it.
func LooksLikeHome(dir string) bool {
	names := parts(dir)
	if isWindows(dir) && len(names) > 0 {
		names = names[1:]
	}
	switch len(names) {
	case 0:
		return true
	case 1, 2:
		isRoots := len(names) == 1 && names[0] == "root"
		return isRoots || names[0] == "home" || strings.EqualFold(names[0], "Users")
	default:
		return false
	}
}

func (f *Finder) isCollection(dir string) bool {
	return IsCollection(base(dir)) && parent(dir) != "" && f.holdsHome(parent(dir))
}
