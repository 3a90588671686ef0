//go:build unix

package programs

import (
	"os/exec"
	"syscall"
)

var programDirs = []string{
	"$HOME/.local/bin", "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin", "/opt/local/bin", "/snap/bin",
	"$HOME/.nix-profile/bin", "/etc/profiles/per-user/$USER/bin", "/nix/var/nix/profiles/default/bin", "/run/current-system/sw/bin",
}

func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }

// EndWithChildren makes the end of a command's context kill what it has started too.
func EndWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr.Setpgid = true
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// WithoutTerminal keeps a command, and all that it starts, from asking anything on our terminal. The
// end of its context kills them all.
func WithoutTerminal(cmd *exec.Cmd) {
	EndWithChildren(cmd)
	cmd.SysProcAttr.Setpgid = false // The leader of a new session has a group of its own already.
	cmd.SysProcAttr.Setsid = true
}
