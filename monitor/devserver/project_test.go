package devserver

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
)

const devManifest = `{"scripts": {"dev": "vite"}}`

func TestFindProject(t *testing.T) {
	for name, c := range map[string]struct {
		files        map[string]string
		settings     config.CI
		dir, command string
	}{
		"no lockfile":           {files: map[string]string{"package.json": devManifest}, command: "npm run dev"},
		"yarn":                  {files: map[string]string{"package.json": devManifest, "yarn.lock": ""}, command: "yarn run dev"},
		"bun beside a stray":    {files: map[string]string{"package.json": devManifest, "bun.lockb": "", "package-lock.json": ""}, command: "bun run dev"},
		"a workspace's package": {files: map[string]string{"web/package.json": devManifest, "pnpm-lock.yaml": ""}, dir: "web", command: "pnpm run dev"},
		"named in the manifest": {files: map[string]string{"package.json": `{"packageManager":"pnpm@9","scripts":{"dev":"x","//":[]}}`}, command: "pnpm run dev"},
		"a hostile manager":     {files: map[string]string{"package.json": `{"packageManager":"rm -r;@9","scripts":{"dev":"x"}}`}, command: "npm run dev"},
		"saved on Windows":      {files: map[string]string{"package.json": "\ufeff{\r\n\"scripts\":{\"dev\":\"é\"}}\r\n"}, command: "npm run dev"},
		"above the repository":  {files: map[string]string{"../package.json": devManifest}},
		"the default command":   {files: map[string]string{"package.json": `{}`}, settings: config.CI{DevCommand: "make serve"}, command: "make serve"},
		"its own command": {
			files: map[string]string{"package.json": devManifest}, settings: config.CI{DevCommands: map[string]string{"~/shop/": "just up"}}, command: "just up",
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := gittest.Scratch(t)
			root := gittest.NewRepository(t, home, "shop")
			for file, text := range c.files {
				gittest.Write(t, root, file, text)
			}
			p := FindProject(filepath.Dir(gittest.Write(t, root, "web/src/x", "")), home, c.settings)
			if p.Dir != filepath.Join(root, c.dir) || p.Command != c.command || p.Trouble != "" {
				t.Errorf("got %+v, want the command %q in %q", p.DevServer, c.command, c.dir)
			}
		})
	}
}

func TestApprovalCoversAllThatWouldRun(t *testing.T) {
	home := gittest.Scratch(t)
	dir := filepath.Dir(gittest.Write(t, home, "shop/package.json", devManifest))
	first := FindProject(dir, home, config.CI{})
	gittest.Write(t, dir, "package.json", `{"version": "2.0.0", "scripts": {"dev": "vite"}}`)
	if FindProject(dir, home, config.CI{}).Approval != first.Approval || !first.Stamp.Stale() {
		t.Error("a new version number asks for approval again, or went unnoticed; want the same Approval and a stale Stamp")
	}
	gittest.Write(t, dir, "package.json", `{"scripts": {"dev": "vite", "predev": "\u001b[8m./other"}}`)
	if p := FindProject(dir, home, config.CI{}); p.Approval == first.Approval || p.Script != "predev: ./other\ndev: vite" {
		t.Errorf("got %+v, want a new Approval, and both scripts without the escape", p.DevServer)
	}
	gittest.Write(t, dir, "package.json", `{"scripts": {"dev": "vite",}}`)
	if p := FindProject(dir, home, config.CI{DevCommand: "make"}); p.Command != "" || !strings.HasPrefix(p.Trouble, "package.json cannot be read") {
		t.Errorf("got %+v, want no command, and the trouble that package.json cannot be read", p.DevServer)
	}
	if p := FindProject(home, home, config.CI{DevCommand: "make"}); p.Dir != "" || p.Command != "" {
		t.Errorf("the home folder is a project: %+v, want no folder and no command", p.DevServer)
	}
}
