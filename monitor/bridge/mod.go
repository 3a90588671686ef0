package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/assets"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

const (
	policyFile = "hooks/policy.ts"
	policyMark = "export const policy: Policy = "
	// manifestFile is written last, since Claude Code loads a folder as soon as it has one.
	manifestFile = ".claude-plugin/plugin.json"
	// ownMark says that Pitwall made the folder, when, and how many folders above it.
	ownMark = ".installed-by-pitwall"
)

func modDir(account string) string { return filepath.Join(account, "skills", "pitwall") }

// modInstalledAt is zero where there is no mod.
func modInstalledAt(account string) time.Time {
	if info, err := os.Stat(filepath.Join(modDir(account), ownMark)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// installedPolicy is the zero policy where none can be read.
func installedPolicy(account string) (p struct {
	Dir     Folder
	Program string
},
) {
	text, _ := os.ReadFile(filepath.Join(modDir(account), policyFile))
	_, literal, _ := bytes.Cut(text, []byte(policyMark))
	_ = json.Unmarshal(literal, &p)
	return p
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// InstallMod puts the mod in a config folder. It edits no file of the user's.
func (f Folder) InstallMod(account string, settings *config.Config, program string) error {
	dir := modDir(account)
	if modInstalledAt(account).IsZero() {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			return fmt.Errorf("%s is not Pitwall's: move it away, or use `pitwall connect --light`", dir)
		}
		made := 0
		for above := filepath.Dir(dir); !exists(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
			made++
		}
		if err := config.WriteFile(filepath.Join(dir, ownMark), []byte(strconv.Itoa(made))); err != nil {
			return err
		}
	}
	return writeMod(dir, f.policy(settings, program))
}

// UpdateMod gives an installed mod this version's code and the current guards. It leaves alone
// one that reports to another Folder, and reports whether there was one to update.
func (f Folder) UpdateMod(account string, settings *config.Config, program string) (bool, error) {
	installed := installedPolicy(account)
	if modInstalledAt(account).IsZero() || installed.Dir != "" && installed.Dir != f {
		return false, nil
	}
	if exists(installed.Program) { // Two copies of Pitwall must not take turns at reloading every session.
		program = installed.Program
	}
	return true, writeMod(modDir(account), f.policy(settings, program))
}

// writeMod writes only what differs, because each write reloads the mod in every open session.
func writeMod(dir string, p policy) error {
	mod, _ := fs.Sub(assets.Mod, "mod")
	names, _ := fs.Glob(mod, "hooks/*")
	for _, name := range append(names, manifestFile) {
		content, err := fs.ReadFile(mod, name)
		if err == nil && name == policyFile {
			head, _, _ := bytes.Cut(content, []byte(policyMark))
			content, err = json.MarshalIndent(p, "", "  ")
			content = fmt.Appendf(nil, "%s%s%s\n", head, policyMark, content)
		}
		path := filepath.Join(dir, name)
		if old, _ := os.ReadFile(path); err == nil && !bytes.Equal(old, content) {
			err = config.WriteFile(path, content)
		}
		if err != nil {
			return err
		}
	}
	installed, _ := fs.Glob(os.DirFS(dir), "hooks/*.ts*")
	for _, name := range installed {
		if _, err := fs.Stat(mod, name); err != nil && (strings.HasSuffix(name, ".ts") || strings.HasSuffix(name, ".tsx")) {
			_ = os.Remove(filepath.Join(dir, name)) // An older version's, which nothing imports.
		}
	}
	return nil
}

// RemoveMod undoes InstallMod, and reports whether there was a mod.
func RemoveMod(account string) (bool, error) {
	dir := modDir(account)
	mark, err := os.ReadFile(filepath.Join(dir, ownMark))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		err = os.RemoveAll(dir)
	}
	made, _ := strconv.Atoi(string(mark))
	for ; err == nil && made > 0; made-- {
		dir = filepath.Dir(dir)
		if entries, unread := os.ReadDir(dir); unread != nil || len(entries) > 0 {
			break
		}
		err = os.Remove(dir)
	}
	return true, err
}
