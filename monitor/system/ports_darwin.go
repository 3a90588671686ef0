package system

import (
	"context"
	"errors"
	"os/exec"
)

// sockets lists the listening sockets of the user's processes. gopsutil runs lsof too, but for
// every connection.
func sockets(ctx context.Context, _ []*process) ([]socket, error) {
	out, err := Command(ctx, "/usr/sbin/lsof", "-nPw", "-iTCP", "-sTCP:LISTEN", "-Fptn").Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 {
		err = nil // It found none.
	}
	return parseLsof(string(out)), err
}
