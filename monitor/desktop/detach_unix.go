//go:build unix

package desktop

import "os/exec"

// Detach lets a command from programs.Command outlive the terminal that starts it.
func Detach(cmd *exec.Cmd) { cmd.SysProcAttr.Setsid = true }
