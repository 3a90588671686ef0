package system

import (
	"context"
	"errors"
	"os/exec"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// readSockets lists the sockets of the user's processes. gopsutil runs lsof too, but always for
// every connection, and drops the peers of Unix sockets.
func readSockets(ctx context.Context, _ []*process, scope socketScope) ([]*socket, error) {
	args := []string{"-nPw", lsofFields, "-iTCP", "-sTCP:LISTEN"}
	if scope == allSockets {
		args = []string{"-nPw", lsofFields, "-iTCP", "-U"}
	}
	out, err := programs.Command(ctx, "/usr/sbin/lsof", args...).Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() == 1 {
		err = nil // It found none.
	}
	return parseLsof(string(out)), err
}
