//go:build !windows && !darwin

package window

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	portalName     = "org.freedesktop.portal.Desktop"
	portalPath     = "/org/freedesktop/portal/desktop"
	portalResponse = "org.freedesktop.portal.Request.Response"
	// portalStartTimeout is how long the portal gets to start and take a request.
	portalStartTimeout = 5 * time.Second
)

// chooseOnDesktop waits for the chooser of the XDG desktop portal, which is GNOME's or KDE's own. The
// path is empty if the user cancels.
//
// It does not use rymdport/portal, which comes with Fyne: v0.4.2 turns a + in a path into a space, and
// takes any signal on the shared connection for its answer.
func chooseOnDesktop(request fileRequest) (path string, err error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return "", err
	}
	defer bus.Close()
	if err := bus.Auth(nil); err != nil {
		return "", err
	}
	if err := bus.Hello(); err != nil {
		return "", err
	}
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	// The portal sends its response to this connection alone, so only its exit needs a match.
	if err := bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, portalName)); err != nil {
		return "", err
	}
	handle, err := askPortal(bus, request)
	if err != nil {
		return "", err
	}
	for signal := range signals {
		if signal.Path == handle && signal.Name == portalResponse {
			return chosenPath(signal)
		}
		if portalExited := len(signal.Body) == 3 && signal.Body[2] == ""; portalExited {
			break
		}
	}
	return "", errNoChooser
}

// askPortal opens the chooser, and gives the object that will respond.
func askPortal(bus *dbus.Conn, request fileRequest) (handle dbus.ObjectPath, err error) {
	method := "OpenFile"
	options := map[string]any{"current_folder": []byte(request.dir + "\x00")}
	if request.saveAs == "" {
		options["directory"] = true
	} else {
		method = "SaveFile"
		options["current_name"] = request.saveAs
	}
	ctx, cancel := context.WithTimeout(context.Background(), portalStartTimeout)
	defer cancel()
	portal := bus.Object(portalName, portalPath)
	err = portal.CallWithContext(ctx, "org.freedesktop.portal.FileChooser."+method, 0, "", request.title, options).Store(&handle)
	return handle, err
}

func chosenPath(response *dbus.Signal) (string, error) {
	var status uint32
	var results map[string]dbus.Variant
	if err := dbus.Store(response.Body, &status, &results); err != nil {
		return "", err
	}
	// GTK's chooser gives 1 for Cancel and 2 for Escape, so anything but 0 is the user's no.
	uris, _ := results["uris"].Value().([]string)
	if status != 0 || len(uris) == 0 {
		return "", nil
	}
	address, err := url.Parse(uris[0])
	if err != nil || address.Scheme != "file" {
		return "", fmt.Errorf("%w for local files: it gave %q", errNoChooser, uris[0])
	}
	return address.Path, nil
}
