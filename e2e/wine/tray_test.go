//go:build e2e && windows

package wine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/pitwall-tray/pitwall"
)

func needWindow(t *testing.T) {
	if os.Getenv("E2E_NO_WINDOW") != "" {
		t.Skip("E2E_NO_WINDOW is set")
	}
}

func TestTheTrayQuitsWithNoTaskbar(t *testing.T) {
	removeTaskbar(t)
	w := newWorld(t)
	tray := w.tray()
	eventually(t, "word of the wait", func() bool { return strings.Contains(w.log(), "waiting for the taskbar") })
	w.pitwall("quit")
	tray.output()
}

func TestTheIconOutlastsALateTaskbarItsRestartAndACancelledShutdown(t *testing.T) {
	removeTaskbar(t)
	w := newWorld(t)
	tray := w.tray()
	bar := startTaskbar(t, true)
	eventually(t, "refused offers", func() bool { return bar.refused.Load() >= 3 })
	bar.refusing.Store(false)
	eventually(t, "the icon", bar.hasIcon.Load)

	bar.close()
	bar = startTaskbar(t, false)
	eventually(t, "the icon in a new taskbar", bar.hasIcon.Load)

	call("SendMessageW", await(t, iconClass, tray.owns), wmEndSession, 0, 0)
	if !bar.hasIcon.Load() {
		t.Error("after a cancelled shutdown got no icon, want it still there")
	}

	w.pitwall("quit")
	tray.output()
	if bar.hasIcon.Load() {
		t.Error("after quit got an icon, want none")
	}
}

// openMenu right-clicks the icon, and gives the window that takes the menu's keys.
func openMenu(t *testing.T, tray *process) (icon uintptr) {
	t.Helper()
	eventually(t, "the menu", func() bool {
		if find(menuClass, windows.IsWindowVisible) != 0 {
			return true
		}
		icon = find(iconClass, tray.owns)
		call("PostMessageW", icon, wmIcon, 0, wmRightUp)
		return false
	})
	return icon
}

func TestQuitInTheMenuEndsTheProcess(t *testing.T) {
	tray := newWorld(t).tray()
	icon := openMenu(t, tray)
	// Quit is the last row.
	call("PostMessageW", icon, wmKeyDown, windows.VK_END, 0)
	call("PostMessageW", icon, wmKeyDown, windows.VK_RETURN, 0)
	call("PostMessageW", icon, wmChar, '\r', 0)
	tray.output()
}

func TestQuitEndsATrayWhoseMenuIsOpen(t *testing.T) {
	w := newWorld(t)
	tray := w.tray()
	openMenu(t, tray)
	w.pitwall("quit")
	tray.output()
}

func TestAHomeHasOneTrayUnderAnyVariables(t *testing.T) {
	w := newWorld(t)
	tray := w.tray()
	elsewhere := filepath.Join(w.home, "elsewhere")
	w.env = append(w.env, "XDG_CONFIG_HOME="+elsewhere, "XDG_DATA_HOME="+elsewhere, "LOCALAPPDATA="+elsewhere, "USERPROFILE="+strings.ToLower(w.home))
	if second := w.start("pitwall", "tray"); second.wait() || !strings.Contains(second.stderr.String(), "already running") {
		t.Errorf("a second tray: got %v, %q; want it refused", second.cmd.ProcessState, &second.stderr)
	}
	w.pitwall("quit")
	tray.output()
}

func TestOpenRestoresAndRaisesTheWindow(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	tray := w.tray()
	w.pitwall("open")
	window := await(t, windowClass, windows.IsWindowVisible)
	for how, open := range map[string]func(){
		"`pitwall open`":      func() { w.pitwall("open") },
		"a click on the icon": func() { call("PostMessageW", await(t, iconClass, tray.owns), wmIcon, 0, wmLeftUp) },
	} {
		eventually(t, "the window to be minimised", func() bool {
			call("ShowWindow", window, windows.SW_MINIMIZE)
			return call("IsIconic", window) != 0
		})
		open()
		eventually(t, "the window in front after "+how, func() bool {
			return call("IsIconic", window) == 0 && call("GetForegroundWindow") == window
		})
	}
	w.pitwall("quit")
	tray.output()
}

func TestTheDemoLeavesTheIconOfToastsAlone(t *testing.T) {
	needWindow(t)
	toastIcon := func() string {
		key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\Pitwall`, registry.QUERY_VALUE)
		if err != nil {
			return ""
		}
		defer key.Close()
		path, _, _ := key.GetStringValue("IconUri")
		return path
	}
	w := newWorld(t)
	w.tray()
	want := w.paths.File("icon.png")
	eventually(t, "the tray's own icon, in place of any earlier one", func() bool { return toastIcon() == want })
	demo := w.start("pitwall", "demo")
	call("PostMessageW", await(t, windowClass, windows.IsWindowVisible), wmClose, 0, 0)
	demo.output()
	if got := toastIcon(); got != want {
		t.Errorf("after the demo got %q, want %q", got, want)
	}
}

func TestTheProgramsShowAnIconAndAVersion(t *testing.T) {
	needWindow(t)
	for _, name := range []string{"pitwall", "pitwallw", "pitwall-window"} {
		info := make([]byte, 4096)
		must(t, windows.GetFileVersionInfo(program(name), 0, uint32(len(info)), unsafe.Pointer(&info[0])))
		var version *uint16
		var length uint32
		must(t, windows.VerQueryValue(unsafe.Pointer(&info[0]), `\StringFileInfo\040904B0\ProductVersion`, unsafe.Pointer(&version), &length))
		if got, want := windows.UTF16PtrToString(version), pitwall.App().Version; got != want {
			t.Errorf("%s: got the version %q, want %q", name, got, want)
		}
		if icons := call("PrivateExtractIconsW", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(program(name)))), 0, 0, 0, 0, 0, 0, 0); icons != 1 {
			t.Errorf("%s: got %d icons, want 1", name, icons)
		}
	}
}
