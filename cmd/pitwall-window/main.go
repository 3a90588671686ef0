// Command pitwall-window is Pitwall's window. The tray starts it with its socket's address and
// writes a state.View to its standard input each time that it should come forward.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/assets"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/window"
)

func main() {
	if len(os.Args) != 2 || os.Args[1] == "" || os.Args[1][0] == '-' {
		fail("the tray opens this window: run `pitwall`")
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		fail("no display to open the window on (DISPLAY is not set): `pitwall status` works without one")
	}
	views := make(chan state.View)
	go func() {
		defer close(views)
		for lines := json.NewDecoder(os.Stdin); ; {
			var view state.View
			if lines.Decode(&view) != nil {
				return
			}
			views <- view
		}
	}()
	details := pitwall.App()
	// With an id, Fyne would keep a preferences file, for which the window has no use.
	app.SetMetadata(fyne.AppMetadata{Name: details.Name, Version: details.Version, Icon: fyne.NewStaticResource("icon.png", assets.Icon), Migrations: map[string]bool{"fyneDo": true}})
	open(ipc.Client(os.Args[1])).Run(context.Background(), views)
}

// open makes the window. Fyne has no error for a display that does not answer: it carries on,
// and GLFW then panics with this one.
func open(backend state.Backend) *window.Window {
	defer func() {
		switch cause := recover(); {
		case cause == nil:
		case strings.HasPrefix(fmt.Sprint(cause), "NotInitialized"):
			fail("the display cannot be opened: `pitwall status` works without one")
		default:
			panic(cause)
		}
	}()
	return window.New(app.NewWithID(""), backend)
}

func fail(message string) {
	fmt.Fprintln(os.Stderr, "pitwall-window:", message)
	os.Exit(1)
}
