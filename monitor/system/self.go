package system

import "os"

// RunsThisProgram reports whether a process runs the same program as this one. An upgrade may have
// replaced the file since either began.
func RunsThisProgram(pid int) bool {
	other, otherRuns := lookup(pid)
	self, selfRuns := lookup(os.Getpid())
	return otherRuns && selfRuns && self.executable() != "" && other.executable() == self.executable()
}
