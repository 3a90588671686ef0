package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// sender is a tray whose notifications were refused.
type sender struct{ Tray }

func (sender) ExamineNotifications() (Finding, bool) { return faulty("refused", "Allow them."), true }

func TestNothingIsOKOnADesktopThatLacksIt(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "nowhere")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+nowhere)
	t.Setenv("WAYLAND_DISPLAY", nowhere)
	for display, want := range map[string]string{"": "XWayland", nowhere + ":0": "no X server"} {
		t.Setenv("DISPLAY", display)
		found := Examine(t.Context(), sender{})
		if found.Window.Health != state.HealthFault || !strings.Contains(found.Window.Text, want) {
			t.Errorf("with DISPLAY=%q the window is %+v, want a fault with %q", display, found.Window, want)
		}
		if found.TrayHost.Text != noBus.Text || found.Notifications.Text != noBus.Text {
			t.Errorf("got %+v, want the missing bus named as the cause for the icon and for notifications", found)
		}
	}
}

func TestTheWindowsProgramIsStartedBeforeItIsCalledOK(t *testing.T) {
	for script, want := range map[string]state.Health{
		"exit 1": state.Healthy,
		"echo 'libGL.so.1: cannot open' >&2; exit 127": state.HealthFault,
		"exit 0": state.HealthUnknown,
	} {
		program := filepath.Join(t.TempDir(), "pitwall-window")
		if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		got := examineProgram(t.Context(), program)
		if got.Health != want || (want == state.HealthFault && !strings.Contains(got.Detail, "libGL")) {
			t.Errorf("for %q got %+v, want %s, and the cause with a fault", script, got, want)
		}
	}
}
