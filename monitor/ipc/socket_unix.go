//go:build unix

package ipc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// Listen opens the socket, replacing one that a killed tray left. The caller holds the tray's lock.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	if err := makePrivate(filepath.Dir(address)); err != nil {
		return nil, err
	}
	if err := os.Remove(address); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", address)
	if err == nil {
		_ = os.Chmod(address, 0o600) // The folder is closed already.
	}
	return listener, err
}

// Dial connects to a socket that no other user can have put at the address.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	if err := checkPrivate(filepath.Dir(address)); err != nil {
		return nil, err
	}
	return new(net.Dialer).DialContext(ctx, "unix", address)
}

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
