package ipc

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

// On Windows the socket is a named pipe, since some machines refuse Unix sockets. All users share
// the names of pipes, so one that could be guessed could be taken first by another. The name is
// therefore random, and the file at the address holds its end. Any spelling of that path finds it.
const (
	pipePrefix = `\\.\pipe\pitwall-`
	// pipeBuffer lets a request or a small answer be sent before the other end reads.
	pipeBuffer = 64 << 10
)

var errStranger = errors.New("the tray's pipe belongs to another user")

// Listen opens a pipe that only this user can open, in place of one that a killed tray left. The
// caller holds the tray's lock.
func Listen(_ context.Context, address string) (net.Listener, error) {
	if err := makePrivate(filepath.Dir(address)); err != nil {
		return nil, err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	name := rand.Text()
	listener, err := winio.ListenPipe(pipePrefix+name, &winio.PipeConfig{
		// The owner is named, or an elevated tray's pipe would belong to the administrators.
		SecurityDescriptor: fmt.Sprintf("O:%[1]sD:P(A;;GA;;;%[1]s)", user.User.Sid),
		InputBufferSize:    pipeBuffer,
		OutputBufferSize:   pipeBuffer,
	})
	if err != nil {
		return nil, err
	}
	// go-winio holds the name with an end that it never reads. Windows lets no caller reach that end, but
	// Wine gives it to the first, who would wait for ever.
	if unread, err := os.Open(pipePrefix + name); err == nil {
		_ = unread.Close()
	}
	if err := os.WriteFile(address, []byte(name), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// Dial connects to a pipe of this user's. Another user may have taken the name that a killed tray left.
func Dial(ctx context.Context, address string) (net.Conn, error) {
	name, err := os.ReadFile(address)
	if err != nil {
		return nil, err
	}
	conn, err := winio.DialPipeContext(ctx, pipePrefix+filepath.Base(string(name)))
	if err != nil {
		return nil, err
	}
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err == nil {
		err = checkOwner(conn, user.User.Sid)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// checkOwner refuses a pipe that the user did not make. Windows lets nobody name another as the owner.
func checkOwner(conn net.Conn, user *windows.SID) error {
	security, err := windows.GetSecurityInfo(handleOf(conn), windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := security.Owner()
	if err != nil || owner == nil || !owner.Equals(user) {
		return errStranger
	}
	return nil
}

// handleOf gives a pipe's handle, or for another kind of connection one that Windows refuses.
func handleOf(conn net.Conn) windows.Handle {
	if pipe, isPipe := conn.(interface{ Fd() uintptr }); isPipe {
		return windows.Handle(pipe.Fd())
	}
	return 0
}

// shortDir asks the login and not the variables, which differ between Git Bash and the desktop.
func shortDir() string {
	profile, err := windows.GetCurrentProcessToken().GetUserProfileDirectory()
	if err != nil {
		return os.TempDir()
	}
	return filepath.Join(profile, "AppData", "Local", "Temp")
}

// checkPrivate has nothing to do: the pipe has an access list of its own.
func checkPrivate(string) error { return nil }
