package desktop

import (
	"context"
	"regexp"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// IsGNOMEShell reports whether it is GNOME's shell that holds a bus name.
func IsGNOMEShell(ctx context.Context, conn *dbus.Conn, name string) bool {
	ownerOf := func(name string) (owner string) {
		_ = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, name).Store(&owner) // It fails for a name with no owner.
		return owner
	}
	shell := ownerOf("org.gnome.Shell")
	return shell != "" && shell == ownerOf(name)
}

// GNOMEShowsBanners reports whether GNOME is known to show Pitwall's banners: Do Not Disturb is off,
// and the user has not switched them off for Pitwall.
func GNOMEShowsBanners(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, BusTimeout)
	defer cancel()
	const all = "org.gnome.desktop.notifications"
	app := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(pitwall.App().ID), "-")
	for _, schema := range []string{all, all + ".application:/org/gnome/desktop/notifications/application/" + app + "/"} {
		shows, err := programs.Command(ctx, "gsettings", "get", schema, "show-banners").Output()
		if err != nil || strings.TrimSpace(string(shows)) != "true" {
			return false
		}
	}
	return true
}
