//go:build e2e

package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// A tour is a user's morning on one desktop: a session whose cache is about to go cold, on a plan that is over pace.
type tour struct {
	*screen
	t    *testing.T
	name string
}

const appIndicator = "['ubuntu-appindicators@ubuntu.com']"

// TestDesktops is `make desktops`.
func TestDesktops(t *testing.T) {
	if os.Getenv("E2E_ROOT") == "" {
		t.Skip("`make desktops` runs this")
	}
	for _, desktop := range []struct {
		name string
		run  func(tour)
	}{
		{"gnome", tour.gnome},
		{"stock-gnome", tour.stockGNOME},
		{"plasma-wayland", func(d tour) { d.plasma("wayland") }},
		{"plasma-x11", func(d tour) { d.plasma("x11") }},
		{"sway-waybar", tour.waybar},
		{"sway-swaybar", tour.swaybar},
	} {
		t.Run(desktop.name, func(t *testing.T) {
			d := tour{newWorld(t).emptyScreen(), t, desktop.name}
			defer func() {
				if t.Failed() {
					t.Logf("the screen reads %v in dark letters, and %v in light ones", d.read(false), d.read(true))
					d.picture("failure") // The desktop has ended by the time of any clean-up.
				}
			}()
			desktop.run(d)
		})
	}
}

func (d tour) gnome() {
	d.startGNOME(appIndicator)
	d.begin()
	d.outwaitGNOME()
	d.compactFromTheBanner(func() { d.clickOn("Compact") })
	d.sees("62%")
	d.submenuDuringUpdates()
	d.openFromTheMenu(d.minimise)
	d.quitFromTheMenu()
}

func (d tour) stockGNOME() {
	d.startGNOME("[]")
	d.begin()
	d.compactFromTheBanner(func() { d.clickOn("Compact") })
	d.w.pitwall()
	d.sees("no system tray")
	d.picture("window")
	d.w.pitwall("open", "compact")
	d.pauseAndQuitInTheCompactWindow()
}

func (d tour) plasma(session string) {
	d.startPlasma(session)
	d.begin()
	d.compactFromTheBanner(func() { d.clickOn("Compact") })
	d.tooltip()
	d.submenuDuringUpdates()
	d.openFromTheMenu(d.minimise)
	if session == "x11" {
		d.goToAKittyTab()
	}
	d.quitFromTheMenu()
}

func (d tour) waybar() {
	d.startSway("waybar")
	d.begin()
	// mako draws no buttons: its users bind a key to this command.
	d.compactFromTheBanner(func() { d.w.run("makoctl", "menu", "grep", "Compact") })
	d.tooltip()
	d.submenuDuringUpdates()
	d.openFromTheMenu(func() { d.w.run("swaymsg", "[class=(?i)pitwall] move scratchpad") })
	d.w.run("swaymsg", "workspace 3")
	d.goToAKittyTab()
	d.w.run("swaymsg", "workspace 4")
	d.goToTmuxInFoot()
	d.quitFromTheMenu()
}

func (d tour) swaybar() {
	d.startSway("swaybar")
	d.begin()
	d.sees("goes cold")
	d.w.run("makoctl", "dismiss", "--all")
	d.clickIcon(3)
	d.sees("Full window")
	// sway refuses the size that each mode asks for, so the window has to draw at the size that it has.
	d.w.pitwall("open", "usage")
	eventually(d.t, "the sidebar to start at the top of the tile", func() bool { return d.sees("Overview").Y < 140 })
	d.w.pitwall("open", "compact")
	d.pauseAndQuitInTheCompactWindow()
}

func (d tour) picture(step string) { d.shoot(d.name + "-" + step) }

func (d tour) begin() {
	d.w.warnOfColdAfter(time.Second)
	d.w.plan(62)
	d.w.pitwall("connect")
	d.w.tray()
	d.w.connected("--name", "my_big_app").turn("read it all")
}

// outwaitGNOME moves the pointer for longer than the 4 seconds that GNOME gives an ordinary banner while the user is at work.
func (d tour) outwaitGNOME() {
	d.sees("goes cold")
	for range 8 {
		d.point(screenWidth/8, screenHeight/2)
		time.Sleep(time.Second)
	}
}

func (d tour) compactFromTheBanner(press func()) {
	d.sees("goes cold")
	d.picture("notification")
	press()
	eventually(d.t, "the compaction to reach the API", func() bool {
		return slices.ContainsFunc(d.w.api.Requests(), func(r fakeapi.Request) bool { return r.Compaction })
	})
	// On Plasma the notification that follows would cover the icon's tooltip.
	told := d.notified("Compact")
	d.bus.Object(notifierName, "/org/freedesktop/Notifications").Call(notifierName+".CloseNotification", 0, told.Number)
	d.lacks("goes cold")
}

func (d tour) clickIcon(button int) {
	at := d.findIcon()
	d.click(at.X, at.Y, button)
}

func (d tour) tooltip() {
	at := d.findIcon()
	d.point(at.X, at.Y)
	d.sees("62%")
	d.picture("tooltip")
	d.point(screenWidth/4, screenHeight/2)
}

// submenuDuringUpdates rests the pointer on a choice while a label changes and a session starts, and then clicks.
func (d tour) submenuDuringUpdates() {
	d.clickIcon(3)
	d.sees("my_big_app", "Quit")
	d.picture("menu")
	d.clickOn("Pause alerts")
	choice := d.sees("For an hour")
	below := d.sees("Until tomorrow")
	d.point(choice.X, choice.Y)

	d.w.connected("--name", "latecomer")
	d.w.write(d.w.paths.Config, "[general]\ndaily_budget_usd = 20\n")
	// The choice itself is hard to read under the pointer.
	if now := d.sees("tomorrow", "$20.00"); max(now.Y-below.Y, below.Y-now.Y) > 5 {
		d.t.Fatalf("the next choice moved from %v to %v, want it where it was", below, now)
	}
	d.picture("submenu")
	d.xdotool("click", "1")
	d.awaitPause()
	d.row("latecomer")
}

func (d tour) awaitPause() {
	eventually(d.t, "an hour's pause", func() bool {
		return time.Until(d.w.json("status").Get("paused_until").Time()).Round(10*time.Minute) == time.Hour
	})
}

// choose waits to see the second session too, since GNOME takes up changes only as its menu opens.
func (d tour) choose(row string) {
	d.clickIcon(3)
	at := d.sees(row, "latecomer")
	d.click(at.X, at.Y, 1)
}

// inTheWindow is a phrase that only the full window has.
const inTheWindow = "Recent alerts"

func (d tour) minimise() { d.w.run("xdotool", "windowminimize", d.window().id) }

// openFromTheMenu opens the window, and then brings it back from being hidden and from under another.
func (d tour) openFromTheMenu(hide func()) {
	d.choose("Open Pitwall")
	d.sees(inTheWindow)
	for _, putAway := range []func(){hide, d.cover} {
		putAway()
		d.lacks(inTheWindow)
		d.choose("Open Pitwall")
		d.sees(inTheWindow)
	}
	d.picture("window")
}

// cover puts a terminal over the window, or on sway goes to another workspace.
func (d tour) cover() {
	if strings.HasPrefix(d.name, "sway") {
		d.w.run("swaymsg", "workspace 2")
		return
	}
	d.w.start("kitty", "--start-as", "maximized", "sleep", "600")
}

// namedSession gives the command of a session with that name, which its prompt box shows.
func namedSession(name string) []string {
	return slices.Concat([]string{"claude", "--name", name}, permissions)
}

// show goes to the terminal of the session with that name, where nothing else is to show the name.
func (d tour) show(name string) {
	var id string
	eventually(d.t, "the session "+name, func() bool {
		id = d.w.json("status").Get(`sessions.#(title=="` + name + `").id`).Str
		return id != ""
	})
	d.w.pitwall("open", "settings")
	d.sees("Overview")
	d.lacks("Claude Code v")
	if said := d.w.pitwall("show", id); said != "" {
		d.t.Errorf("show said %q, want it to raise the terminal", said)
	}
	d.sees("Claude Code v", name)
	d.picture(name)
}

func (d tour) goToAKittyTab() {
	tabs := d.w.write("~/run/kitty.session", "launch "+strings.Join(namedSession("kitten"), " ")+"\nnew_tab\nlaunch sh -c 'echo the other tab; sleep 600'\nfocus\n")
	d.w.start("kitty", "-o", "allow_remote_control=socket-only", "--listen-on", "unix:"+d.w.path("~/run/kitty"), "--session", tabs)
	d.sees("the other tab")
	d.show("kitten")
}

func (d tour) goToTmuxInFoot() {
	d.t.Cleanup(func() { _, _, _ = d.w.try("tmux", "kill-server") })
	d.w.start("foot", slices.Concat([]string{"--font", "monospace:size=12", "tmux", "new-session"}, namedSession("footman"), []string{";", "new-window", "echo the other window; sleep 600"})...)
	d.sees("the other window")
	d.show("footman")
}

func (d tour) pauseAndQuitInTheCompactWindow() {
	d.sees("Full window", "my_big_app")
	d.picture("compact")
	d.clickOn("Alerts")
	d.sees("Pause for an hour")
	d.picture("compact-alerts")
	d.clickOn("Pause for an hour")
	d.awaitPause()
	d.clickOn("Quit")
	d.awaitEnd()
}

func (d tour) quitFromTheMenu() {
	d.choose("Quit")
	d.awaitEnd()
}

func (d tour) awaitEnd() {
	eventually(d.t, "the tray to end", func() bool {
		_, err := d.w.backend().Hello(d.t.Context())
		return err != nil
	})
	d.noWindow()
}
