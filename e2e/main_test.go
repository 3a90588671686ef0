//go:build e2e

// Package e2e drives the built programs beside the real Claude Code. Start it with e2e/run.
package e2e

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if err := sandboxed(); err != nil {
		fmt.Fprintf(os.Stderr, "these tests kill processes and edit settings, so they run only through e2e/run: %v\n", err)
		os.Exit(2)
	}
	code := m.Run()
	if err := checkFields(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func sandboxed() error {
	outside := strings.Fields(os.Getenv("E2E_OUTSIDE"))
	for _, kind := range []string{"net", "pid", "mnt"} {
		own, err := os.Readlink("/proc/self/ns/" + kind)
		if err != nil || len(outside) == 0 || slices.Contains(outside, own) {
			return fmt.Errorf("no %s namespace of their own", kind)
		}
	}
	interfaces, err := net.Interfaces()
	if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		return errors.New("a network is reachable")
	}
	return err
}
