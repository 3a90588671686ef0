package desktop

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

// Detach lets a command from programs.Command outlive the terminal that starts it.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP }
