package devserver

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/stamp"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxTrouble bounds an error that quotes a manifest.
const maxTrouble = 200

// lockfiles name package managers. npm's come last, as they are the ones left behind by mistake.
var lockfiles = []struct{ file, manager string }{
	{"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"},
	{"package-lock.json", "npm"}, {"npm-shrinkwrap.json", "npm"},
}

// Project is the folder that a dev server runs in, and how to start it.
//
// The command may come from a repository that the user has not read. Approval is a hash of the folder,
// the command and the scripts that it would run. An order to start carries the Approval that the user
// was shown, and is refused if the project no longer has it.
type Project struct {
	// DevServer has its Dir, Command, Script, Approval and Trouble set.
	state.DevServer
	// Stamp goes stale when a manifest changes.
	Stamp stamp.Stamp
	// command is the Command before masking, and manager the package manager in it, if Pitwall chose that.
	command, manager string
}

type manifest struct {
	Scripts        map[string]any
	PackageManager string
}

// FindProject looks for a command from dir up to the root of its working tree. home is no project.
func FindProject(dir, home string, settings config.CI) Project {
	p := Project{Stamp: stamp.Stamp{}}
	root := git.Root(dir)
	if root == "" {
		p.Stamp.Add(dir, ".git/HEAD")
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return p
	}
	if root == realPath(home) {
		root = "" // Dotfiles do not make all that is below them one project.
	}
	p.Dir = cmp.Or(root, dir)
	if p.Dir == realPath(home) || p.Dir == filepath.Dir(p.Dir) {
		p.Dir = ""
		return p
	}

	folders := dotgit.Upwards(dir, p.Dir)
	script := ""
	p.command = settings.DevCommand
	for i, folder := range folders {
		if command := configured(folder, home, settings); command != "" {
			p.Dir = folder
			p.command = command
			break
		}
		p.Stamp.Add(folder, "package.json")
		m, err := readManifest(folder)
		if err != nil {
			p.Dir = folder
			p.command = ""
			p.Trouble = "package.json cannot be read: " + redact.Line(err.Error(), maxTrouble)
			break
		}
		script = m.devScript()
		if script != "" {
			p.manager = packageManager(folders[i:], p.Stamp)
			p.Dir = folder
			p.command = p.manager + " run dev"
			break
		}
	}
	if p.command != "" {
		p.Command = redact.Text(p.command)
		p.Script = redact.Text(script)
		p.Approval = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", p.Dir, p.command, script)))
	}
	return p
}

func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path) // What does not exist matches no folder.
	return resolved
}

func configured(folder, home string, settings config.CI) string {
	for dir, command := range settings.DevCommands {
		if rest, ok := strings.CutPrefix(dir, "~"); ok {
			dir = home + rest
		}
		if realPath(dir) == folder {
			return command
		}
	}
	return ""
}

func readManifest(folder string) (m manifest, err error) {
	if text := dotgit.SmallFile(filepath.Join(folder, "package.json")); text != "" {
		err = json.Unmarshal([]byte(text), &m)
	}
	return m, err
}

// devScript is the dev script with those that a package manager runs before and after it, or empty.
func (m manifest) devScript() string {
	if dev, _ := m.Scripts["dev"].(string); dev == "" {
		return ""
	}
	var lines []string
	for _, name := range []string{"predev", "dev", "postdev"} {
		if script, _ := m.Scripts[name].(string); script != "" {
			lines = append(lines, name+": "+script)
		}
	}
	return strings.Join(lines, "\n")
}

// packageManager goes by the nearest lockfile, and with none by a manifest's packageManager.
func packageManager(folders []string, stamp stamp.Stamp) string {
	named := ""
	for _, folder := range folders {
		for _, lock := range lockfiles {
			if _, err := os.Stat(filepath.Join(folder, lock.file)); err == nil {
				stamp.Add(folder, lock.file)
				return lock.manager
			}
		}
		m, _ := readManifest(folder)
		if name, _, _ := strings.Cut(m.PackageManager, "@"); slices.Contains([]string{"bun", "pnpm", "yarn", "npm"}, name) {
			named = cmp.Or(named, name)
		}
	}
	return cmp.Or(named, "npm")
}
