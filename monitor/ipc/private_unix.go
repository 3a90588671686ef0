//go:build unix

package ipc

import (
	"fmt"
	"os"
	"syscall"
)

// shortDir ignores TMPDIR, which can be long and differs between a terminal and the desktop.
func shortDir() string { return "/tmp" }

// checkPrivate refuses a folder in which another user could have put the socket.
func checkPrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s must be yours and closed to other users", dir)
	}
	return nil
}
