package system

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// selectTab holds, for the terminals that can be scripted, what selects the tab on the tty in argv.
var selectTab = map[string]string{
	"Terminal": `on run argv
	tell application id "com.apple.Terminal"
		repeat with w in windows
			repeat with t in tabs of w
				if tty of t is item 1 of argv then
					set selected of t to true
					set miniaturized of w to false
					set index of w to 1
					return
				end if
			end repeat
		end repeat
	end tell
end run`,
	"iTerm": `on run argv
	tell application id "com.googlecode.iterm2"
		repeat with w in windows
			repeat with t in tabs of w
				repeat with s in sessions of t
					if tty of s is item 1 of argv then
						tell w to select
						tell t to select
						tell s to select
						return
					end if
				end repeat
			end repeat
		end repeat
	end tell
end run`,
}

// raise brings forward the outermost app that the session runs in, and where it can, its very tab.
func raise(ctx context.Context, chain []*process, _ *state.Session) bool {
	bundle := ""
	for _, p := range slices.Backward(chain) {
		program, _, _ := p.launch()
		if path, _, inApp := strings.Cut(program, ".app/"); inApp {
			bundle = path
			break
		}
	}
	app := filepath.Base(bundle)
	open := []string{"-a", bundle + ".app"}
	// iTerm's shells hang from a server that lies outside its bundle and may outlive the app.
	if slices.ContainsFunc(chain, func(p *process) bool { return strings.HasPrefix(p.name, "iTermServer") }) {
		app = "iTerm"
		open = []string{"-b", "com.googlecode.iterm2"}
	} else if bundle == "" {
		return false
	}
	if script, scriptable := selectTab[app]; scriptable {
		_ = programs.Command(ctx, "/usr/bin/osascript", "-e", script, chain[0].terminal(ctx)).Run() // If macOS refuses the script, the app still comes forward.
	}
	return programs.Command(ctx, "/usr/bin/open", open...).Run() == nil
}
