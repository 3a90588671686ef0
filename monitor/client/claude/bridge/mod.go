package bridge

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/pitwall-tray/pitwall/assets"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

const (
	// manifestFile is written last, since Claude Code loads a folder as soon as it has one.
	manifestFile = ".claude-plugin/plugin.json"
	// ownMark says that Pitwall made the folder, when, and how many folders above it.
	ownMark = ".installed-by-pitwall"
)

func modDir(account string) string { return filepath.Join(account, "skills", "pitwall") }

func modSource() fs.FS {
	source, _ := fs.Sub(assets.Mod, "mod") // The name is valid.
	return source
}

// modFiles lists this version's files, in the order in which they are written.
func modFiles() []string {
	names, _ := fs.Glob(modSource(), "hooks/*") // The pattern is valid.
	return append(names, manifestFile)
}

// modInstalledAt is zero where there is no mod.
func modInstalledAt(account string) time.Time {
	if info, err := os.Stat(filepath.Join(modDir(account), ownMark)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// InstallMod puts the mod in a config folder, to follow these settings. It edits no file of the user's.
func (f Folder) InstallMod(account string, settings *config.Config, program string) error {
	if modInstalledAt(account).IsZero() {
		if err := markOwn(modDir(account)); err != nil {
			return err
		}
	}
	return f.writeMod(account, settings, program, installedPolicy(account))
}

// markOwn takes a folder for the mod, unless a skill or a plugin of the user's is there.
func markOwn(dir string) error {
	for _, name := range append(modFiles(), "SKILL.md") {
		if exists(filepath.Join(dir, name)) {
			return fmt.Errorf("%s is not Pitwall's: move it away, or use `pitwall connect --light`", dir)
		}
	}
	made := 0
	for above := filepath.Dir(dir); !exists(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		made++
	}
	return config.WriteFile(filepath.Join(dir, ownMark), []byte(strconv.Itoa(made)))
}

// UpdateMod gives an installed mod this version's code and the current guards. It leaves alone one
// that was connected with another Folder or other settings, and reports whether there was one to update.
func (f Folder) UpdateMod(account string, settings *config.Config, program string) (bool, error) {
	installed := installedPolicy(account)
	if modInstalledAt(account).IsZero() || f.foreignTrouble(installed, settings.File) != "" {
		return false, nil
	}
	if exists(installed.Program) { // Two copies of Pitwall must not take turns at reloading every session.
		program = installed.Program
	}
	return true, f.writeMod(account, settings, program, installed)
}

// writeMod writes only what differs, because each write reloads the mod in every open session.
func (f Folder) writeMod(account string, settings *config.Config, program string, installed policy) error {
	dir := modDir(account)
	wanted := f.policy(settings, program, installed)
	for _, name := range wanted.Files {
		content, err := fs.ReadFile(modSource(), name)
		if err == nil && name == policyFile {
			content, err = wanted.source(content)
		}
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		if old, _ := os.ReadFile(path); bytes.Equal(old, content) {
			continue
		}
		if err := config.WriteFile(path, content); err != nil {
			return err
		}
	}
	retired := slices.DeleteFunc(installed.Files, func(name string) bool { return slices.Contains(wanted.Files, name) })
	return removeFiles(dir, retired)
}

// RemoveMod undoes InstallMod, and reports whether there was a mod. Files that the user has put in
// its folder stay.
func RemoveMod(account string) (bool, error) {
	dir := modDir(account)
	mark, err := os.ReadFile(filepath.Join(dir, ownMark))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return true, err
	}
	// The manifest goes first, so that no session loads half a mod, and the mark last.
	ours := slices.Concat([]string{manifestFile}, modFiles(), installedPolicy(account).Files, []string{ownMark})
	if err := removeFiles(dir, ours); err != nil {
		return true, err
	}
	removeIfEmpty(filepath.Join(dir, filepath.Dir(manifestFile)))
	removeIfEmpty(filepath.Join(dir, filepath.Dir(policyFile)))
	madeAbove, _ := strconv.Atoi(string(mark))
	for range 1 + madeAbove {
		removeIfEmpty(dir)
		dir = filepath.Dir(dir)
	}
	return true, nil
}

// removeFiles deletes those of the names that are in dir.
func removeFiles(dir string, names []string) error {
	for _, name := range names {
		if !filepath.IsLocal(name) {
			continue
		}
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// removeIfEmpty leaves a link alone, which is the user's own.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // It fails for a folder that holds something.
	}
}
