package system

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// RunsThisProgram reports whether a process runs the same program as this one. It compares files, since
// macOS gives the path by which a process was started, which may be a link.
func RunsThisProgram(pid int) bool {
	other, runs := lookup(pid)
	self, err := os.Executable()
	if !runs || err != nil {
		return false
	}
	builds := []string{self}
	if runtime.GOOS == "windows" { // There it is built twice, with a console and without.
		builds = append(builds, filepath.Join(filepath.Dir(self), "pitwall.exe"), filepath.Join(filepath.Dir(self), "pitwallw.exe"))
	}
	theirs, err := os.Stat(other.executable())
	return err == nil && slices.ContainsFunc(builds, func(path string) bool {
		ours, err := os.Stat(path)
		return err == nil && os.SameFile(ours, theirs)
	})
}
