package desktop

import (
	"html"
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall"
)

func loginFiles(home string) []string {
	return []string{filepath.Join(home, "Library", "LaunchAgents", pitwall.App().ID+".plist")}
}

// loginItem is a launch agent, which launchd loads at the next login. Without AbandonProcessGroup,
// launchd would kill what the tray has opened when the tray quits.
func loginItem(program string, args []string) string {
	command := ""
	for _, arg := range append([]string{program}, args...) {
		command += "<string>" + html.EscapeString(arg) + "</string>"
	}
	return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>` + pitwall.App().ID + `</string>
<key>AssociatedBundleIdentifiers</key><string>` + pitwall.App().ID + `</string>
<key>ProgramArguments</key><array>` + command + `</array>
<key>RunAtLoad</key><true/>
<key>AbandonProcessGroup</key><true/>
<key>LimitLoadToSessionType</key><string>Aqua</string>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`
}

// inForce is false for an agent whose program is gone.
func inForce(item string) bool {
	_, rest, _ := strings.Cut(item, "<array><string>")
	program, _, _ := strings.Cut(rest, "</string>")
	_, err := os.Stat(html.UnescapeString(program))
	return err == nil
}
