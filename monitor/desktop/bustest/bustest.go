// Package bustest gives a test a session bus of its own.
package bustest

import (
	"bufio"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
)

// Start runs a bus that can start no service, and makes it the session's until the test ends.
func Start(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("dbus-daemon"); err != nil {
		t.Skip("this test needs dbus-daemon")
	}
	config := filepath.Join(t.TempDir(), "bus.conf")
	must(t, os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>unix:abstract=pitwall-`+rand.Text()+`</listen>
		<policy context="default"><allow own="*"/><allow receive_sender="*"/><allow send_destination="*"/></policy></busconfig>`), 0o600))
	daemon := exec.CommandContext(t.Context(), "dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	out, err := daemon.StdoutPipe()
	must(t, err)
	must(t, daemon.Start())
	t.Cleanup(func() { _ = daemon.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
}

// Serve joins that bus with the methods of one interface, and takes its name and any others first.
// The connection passes signals on in the order that they came.
func Serve(t *testing.T, name string, path dbus.ObjectPath, methods map[string]any, otherNames ...string) *dbus.Conn {
	t.Helper()
	conn, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"), dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	must(t, conn.ExportMethodTable(methods, path, name))
	for _, name := range append(otherNames, name) {
		_, err := conn.RequestName(name, 0)
		must(t, err)
	}
	return conn
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
