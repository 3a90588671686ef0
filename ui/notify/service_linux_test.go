package notify

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/desktop/bustest"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAnUrgentNoticeIsCriticalOnlyOnAGNOMEThatShowsBanners(t *testing.T) {
	for name, c := range map[string]struct {
		server, gsettings string
		urgent            bool
		want              byte
	}{
		"GNOME":                  {"gnome-shell", "echo true", true, 2},
		"not urgent":             {"gnome-shell", "echo true", false, 1},
		"Do Not Disturb":         {"gnome-shell", `case $2 in *:*) echo true ;; *) echo false ;; esac`, true, 1},
		"no banners for Pitwall": {"gnome-shell", `case $2 in *:*) echo false ;; *) echo true ;; esac`, true, 1},
		"unknown settings":       {"gnome-shell", "exit 1", true, 1},
		"another daemon":         {"dunst", "echo true", true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			bustest.Start(t)
			bin := t.TempDir()
			if err := os.WriteFile(filepath.Join(bin, "gsettings"), []byte("#!/bin/sh\n"+c.gsettings), 0o700); err != nil {
				t.Fatal(err)
			}
			t.Setenv("PATH", bin)
			urgency := make(chan any, 1)
			bustest.Serve(t, desktop.Notifications, "/org/freedesktop/Notifications", map[string]any{
				"GetCapabilities":      func() ([]string, *dbus.Error) { return nil, nil },
				"GetServerInformation": func() (_, _, _, _ string, _ *dbus.Error) { return c.server, "", "", "", nil },
				"Notify": func(_ string, _ uint32, _, _, _ string, _ []string, hints map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
					urgency <- hints["urgency"].Value()
					return 1, nil
				},
			})
			daemon := connect("", New())
			defer daemon.close()
			if err := daemon.show(t.Context(), state.Notice{Urgent: c.urgent}); err != nil {
				t.Fatal(err)
			}
			if got := <-urgency; got != c.want {
				t.Errorf("got the urgency %v, want %d", got, c.want)
			}
		})
	}
}
