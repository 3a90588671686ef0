//go:build unix

package devserver

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// shell prepares the command to run in a session of its own, away from any terminal.
func (p Project) shell() *exec.Cmd {
	cmd := programs.Command(context.Background(), "/bin/sh", "-c", p.command)
	if _, err := programs.LookPath(p.manager); err != nil && p.manager != "" && os.Getenv("SHELL") != "" {
		// A version manager such as nvm puts it on the PATH only in the user's own shell.
		cmd = programs.Command(context.Background(), os.Getenv("SHELL"), "-l", "-i", "-c", p.command)
	}
	cmd.SysProcAttr.Setsid = true
	return cmd
}

func groupLives(leader int) bool { return syscall.Kill(-leader, 0) == nil }

// endGroup sends TERM to a process group, and KILL to what outlives the grace.
func endGroup(leader int) error {
	err := syscall.Kill(-leader, syscall.SIGTERM)
	for deadline := time.Now().Add(stopGrace); err == nil; err = syscall.Kill(-leader, 0) {
		if time.Now().After(deadline) {
			err = syscall.Kill(-leader, syscall.SIGKILL)
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	// macOS answers EPERM for a group that holds only zombies.
	if errors.Is(err, syscall.ESRCH) || errors.Is(err, syscall.EPERM) {
		return nil
	}
	return err
}
