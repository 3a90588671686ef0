package programs

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

var programDirs = []string{
	`${USERPROFILE}\.local\bin`, `${ProgramFiles}\Git\cmd`, `${ProgramFiles}\GitHub CLI`,
	`${USERPROFILE}\scoop\shims`, `${LOCALAPPDATA}\Microsoft\WinGet\Links`,
}

// childAttributes leaves HideWindow alone, which would also hide a graphical child's first window.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// EndWithChildren does nothing here, where the end of a command's context kills only the command.
func EndWithChildren(*exec.Cmd) {}

// WithoutTerminal has little to do, since no child has our console. The end of its context kills all that it starts.
func WithoutTerminal(cmd *exec.Cmd) { EndWithChildren(cmd) }
