package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/project"
)

// maxFolders bounds the folders that count as one project.
const maxFolders = 64

var (
	usualHome = lazy.Regexp(`^(/home/[^/]+|([A-Z]:)?/Users/[^/]+|/root)(/|$)`)
	temporary = lazy.Regexp(`^((/private)?(/tmp|/var/tmp|/var/folders)|/dev/shm|/run/user|[A-Z]:/Windows/Temp)(/|$)`)
	// windowsTemporary is inside the home folder.
	windowsTemporary = lazy.Regexp(`/AppData/Local/Temp(/|$)`)
	cache            = lazy.Regexp(`(^|/)(__pycache__|\.(pytest|mypy|ruff)_cache|node_modules/\.(cache|vite))(/|$)|\.pyc$|/\.DS_Store$`)
)

// A place is where a session works. Its paths have forward slashes, whatever the system.
type place struct {
	// root is the top of the session's repository, and others are the folders that it was given besides.
	root   string
	others []string
	// rootUnsure is set while root is only the folder that the session started in, which is not on this machine.
	rootUnsure bool
	home       string
	// isAgentsOwn knows the notes that the coding agent keeps for itself.
	isAgentsOwn func(path string) bool
}

// visit notes a folder that the session's shell is in. The client lets it stay only in the project.
func (p *place) visit(dir string) {
	if p.root == "" {
		p.start(dir)
	} else if !project.Within(p.root, dir) {
		p.allow(dir)
	}
}

func (p *place) allow(dir string) {
	if !p.holds(dir) && len(p.others) < maxFolders {
		p.others = append(p.others, dir)
	}
}

func (p *place) holds(file string) bool {
	return project.Within(file, p.root) || slices.ContainsFunc(p.others, func(dir string) bool { return project.Within(file, dir) })
}

// homeDir is the home of whoever ran the session, who in a container or in WSL is not this user.
func (p *place) homeDir() string {
	if usual := usualHome().FindStringSubmatch(p.root); usual != nil && !project.Within(p.root, bash.Slashed(p.home)) {
		return usual[1]
	}
	return p.home
}

func (p *place) resolve(dir, name string) string {
	if rest, tilde := strings.CutPrefix(name, "~/"); tilde {
		name = p.homeDir() + "/" + rest
	}
	if dir == "" && !path.IsAbs(name) {
		return bash.Slashed(name)
	}
	return bash.Resolve(bash.Slashed(dir), name)
}

// name gives a file's path from the project's folder if it lies inside, and otherwise as it is.
func (p *place) name(file string) string {
	if file == p.root {
		return "."
	}
	if project.Within(file, p.root) {
		return strings.TrimPrefix(file[len(p.root):], "/")
	}
	return file
}

// shown is name, with "~" for the home folder.
func (p *place) shown(file string) string {
	name := p.name(file)
	if home := bash.Slashed(p.homeDir()); name == file && project.Within(file, home) && home != "/" {
		return "~" + file[len(home):]
	}
	return name
}

// isScratch knows the files whose changes are no news.
func (p *place) isScratch(file string) bool {
	name := "/" + p.name(file)
	if cache().MatchString(file) || p.isAgentsOwn(name) || windowsTemporary().MatchString(name) {
		return true
	}
	home := bash.Slashed(p.homeDir())
	// A home that lies somewhere under a temporary folder does not make its files scratch files.
	inOwnHome := project.Within(file, home) && temporary().FindString(home) != home
	return temporary().MatchString(file) && !p.holds(file) && !inOwnHome
}
