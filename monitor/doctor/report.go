package doctor

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/shirou/gopsutil/v3/host"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// report writes what a bug report needs. It is meant to be published, so each part names what it
// takes, and takes nothing else. Remedies are left out: they name paths, and are for the user.
func (d doctor) report(ctx context.Context, _ state.None) (string, error) {
	found, err := d.examine(ctx)
	if err != nil {
		return "", err
	}
	var checks []string
	for _, one := range found {
		checks = append(checks, fmt.Sprintf("%s\t%s\t%s", one.health, one.check, one.text.public))
	}
	var page strings.Builder
	columns := tabwriter.NewWriter(&page, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "Pitwall %s. Paths, names and other text of yours are left out, and shown as %q.\n", pitwall.App().Version, withheld)
	section(columns, "System", systemFacts(ctx))
	section(columns, "Checks", checks)
	section(columns, "Changed settings", changedSettings(d.Settings.Config().Settings()))
	section(columns, "Latest failures", loggedFailures(d.read(desktop.LogFile)))
	section(columns, "Last crash", frames(d.read(desktop.CrashFile)))
	err = columns.Flush()
	return page.String(), err
}

func section(w io.Writer, title string, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n  %s\n", title, strings.Join(lines, "\n  "))
	}
}

// read gives a file of Pitwall's folder, or nothing if there is none.
func (d doctor) read(name string) string {
	content, _ := os.ReadFile(d.Paths.File(name))
	return string(content)
}

// telltales are the variables that change what Pitwall does. A report says only which are set.
var telltales = []string{
	claude.ConfigDirVariable, codex.HomeVariable, "XDG_CONFIG_HOME", "XDG_DATA_HOME", "DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS",
	"SSH_CONNECTION", "TMUX", "WSL_DISTRO_NAME", "TZ",
}

var desktopName = lazy.Regexp(`^[\w:-]{1,40}$`)

func systemFacts(ctx context.Context) []string {
	platform, _, release, _ := host.PlatformInformationWithContext(ctx) // What cannot be read is left out.
	facts := []string{
		"os\t" + words.Join(runtime.GOOS+"/"+runtime.GOARCH, strings.TrimSpace(platform+" "+release)),
		"build\t" + words.Join(runtime.Version(), commit()),
	}
	if name := os.Getenv("XDG_CURRENT_DESKTOP"); desktopName().MatchString(name) {
		facts = append(facts, "desktop\t"+name)
	}
	set := slices.DeleteFunc(slices.Clone(telltales), func(name string) bool { return os.Getenv(name) == "" })
	if len(set) > 0 {
		facts = append(facts, "variables set\t"+strings.Join(set, " "))
	}
	return facts
}

// commit is the one that this program was built from, if that is known.
func commit() string {
	if build, known := debug.ReadBuildInfo(); known {
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%.12s", setting.Value)
			}
		}
	}
	return ""
}

// changedSettings gives a value only if its kind cannot hold free text.
func changedSettings(settings []state.Setting) (lines []string) {
	for _, setting := range settings {
		if setting.Value == setting.Default {
			continue
		}
		value := withheld
		switch setting.Kind {
		case state.SettingSwitch, state.SettingNumber, state.SettingNumbers, state.SettingDuration, state.SettingChoice:
			value = strings.ReplaceAll(setting.Value, "\n", ", ")
		default:
		}
		lines = append(lines, setting.Key+"\t"+value)
	}
	return lines
}
