package system

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// names lists programs in lower case. One that ends in a star stands for all that begin so.
type names []string

func (n names) has(p *process) bool { return n.match(p.name) }

func (n names) match(name string) bool {
	// Nix wraps a program as .NAME-wrapped.
	name = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "."), "-wrapped")
	return slices.ContainsFunc(n, func(pattern string) bool {
		if prefix, open := strings.CutSuffix(pattern, "*"); open {
			return strings.HasPrefix(name, prefix)
		}
		return name == pattern
	})
}

// Linux cuts a name at 15 bytes, so none of these is longer unless it is Windows's alone.
var (
	editors = names{
		"code", "code-*", "code helper*", "code - *", "codium", "vscodium*", "cursor", "cursor helper*", "windsurf*", "antigravity*", "kiro*",
		"zed", "zed-editor", "zeditor", "sublime*", "subl", "vi", "vim", "vim.*", "gvim", "macvim", "nvim*", "neovide", "emacs*", "nano", "hx", "helix",
		"micro", "kak", "gedit", "gnome-text-edit*", "kate", "kwrite", "geany", "mousepad", "xed", "pluma", "notepad*", "textedit", "textmate", "bbedit",
		"nova", "xcode", "devenv", "idea*", "goland*", "pycharm*", "webstorm*", "phpstorm*", "rubymine*", "clion*", "rider*", "rustrover*", "datagrip*",
		"studio", "studio.sh", "studio64", "eclipse", "obsidian*",
	}
	browsers = names{
		"chrome", "chrome_crashpad*", "chrome-sandbox", "google chrome*", "google-chrome*", "chromium*", "firefox*", "crashhelper", "librewolf*", "waterfox*",
		"floorp*", "zen", "zen-bin", "safari*", "msedge*", "microsoft edge*", "microsoft-edge*", "brave", "brave-browser*", "brave browser*", "opera", "opera helper*",
		"vivaldi*", "arc", "epiphany*", "falkon", "qutebrowser", "konqueror", "x-www-browser",
	}
	terminals = names{
		"xterm", "uxterm", "urxvt*", "rxvt*", "st", "foot", "footclient", "alacritty", "kitty", "wezterm*", "ghostty", "konsole", "yakuake", "gnome-terminal*",
		"kgx", "ptyxis*", "xfce4-terminal", "mate-terminal", "lxterminal", "qterminal", "terminator", "terminology", "tilix", "guake", "sakura", "cosmic-term",
		"x-terminal-emul*", "rio", "hyper", "tabby", "warp", "warp-terminal", "terminal", "iterm*", "windowsterminal", "mintty", "conemu*",
	}
	multiplexers = names{"tmux", "tmux:*", "screen", "screen-*", "zellij", "dtach", "abduco", "shpool", "mosh-server"}
	shells       = names{"sh", "bash", "zsh", "dash", "ash", "ksh", "fish", "tcsh", "nu", "cmd", "pwsh", "powershell", "xdg-open", "conhost"}

	tmuxServers = names{"tmux", "tmux:*"}
	// screenSharers show a display to a user elsewhere.
	screenSharers = names{"x11vnc", "x0vncserver", "x0tigervnc*", "xpra", "rustdesk", "sunshine"}

	// Only a leak that is made of the next four kinds, and of shells, can be ended without a question.
	headlessBrowsers = names{"headless_shell", "chrome-headless*", "chromium-headle*", "phantomjs"}
	virtualDisplays  = names{"xvfb"}
	runtimes         = names{"node", "nodejs", "deno", "bun", "python", "python2*", "python3*", "ruby", "ruby2*", "ruby3*", "php", "php7*", "php8*"}
	// plumbing runs a project's scripts, or passes on their output.
	plumbing = names{
		"npm", "npm *", "npm-cli", "npx", "npx-cli", "pnpm", "yarn", "bunx", "uv", "uvx", "poetry", "bundle", "xvfb-run",
		"sleep", "timeout", "tail", "cat", "tee", "grep", "head",
	}

	// forwarders hold the ports of containers and virtual machines.
	forwarders = names{
		"docker-proxy", "dockerd", "containerd*", "com.docker.*", "docker desktop*", "vpnkit*", "rootlesskit", "rootlessport*", "slirp4netns", "pasta", "pasta.*",
		"conmon", "gvproxy", "limactl", "orbstack*", "wslrelay", "wslhost", "wslservice", "vmmem*",
	}

	// The desktop's programs are those without which the user's login would end.
	linuxDesktop = names{
		"systemd", "systemd-*", "(sd-pam)", "init", "login", "sshd", "sshd-*", "dbus-*", "xorg", "x", "xwayland", "xvfb", "xvnc", "xtigervnc", "xinit", "startx",
		"gdm*", "sddm*", "lightdm*", "gnome-shell*", "gnome-session*", "gnome-keyring*", "gnome-remote-de*", "gsd-*", "mutter*", "gvfs*", "dconf-*", "at-spi*", "ibus-*", "fcitx*",
		"xdg-desktop-por*", "xdg-document-po*", "xdg-permission*", "pipewire*", "wireplumber", "pulseaudio", "polkit*", "ssh-agent", "gpg-agent",
		"plasma*", "startplasma*", "kwin*", "ksmserver", "kded*", "kglobalaccel*", "kwallet*", "kdeconnectd", "xfce4-session", "xfce4-panel", "xfce4-notifyd", "xfwm4", "xfdesktop",
		"xfsettingsd", "xfconfd", "cinnamon*", "csd-*", "mate-session", "mate-panel", "mate-settings*", "marco", "lxqt-*", "lxsession", "lxpanel", "budgie-*",
		"cosmic-comp", "cosmic-session", "cosmic-panel", "openbox", "fluxbox", "i3", "i3bar", "sway", "swaybar", "hyprland", "niri", "labwc", "wayfire", "river", "weston",
		"awesome", "bspwm", "dwm", "xmonad*", "qtile", "picom", "waybar", "polybar", "dunst", "mako",
	}
	macDesktop = names{
		"login", "sshd*", "ssh-agent", "gpg-agent", "launchd", "loginwindow", "windowserver", "dock", "finder", "systemuiserver", "controlcenter", "notificationcen*", "rapportd", "sharingd",
	}
	windowsDesktop = names{
		"explorer", "csrss", "winlogon", "svchost", "sihost", "ctfmon", "taskhostw", "runtimebroker", "dllhost", "fontdrvhost", "searchhost", "searchapp", "textinputhost",
		"shellhost", "shellexperiencehost", "startmenuexperiencehost", "applicationframehost",
	}
)

// isHost reports whether p has the name of a program that the user works in.
func (p *process) isHost() bool {
	if p.name == "Electron" {
		return p.runsFrom("Visual Studio Code", "VSCodium")
	}
	return editors.has(p) || browsers.has(p) || terminals.has(p) || multiplexers.has(p)
}

// isDesktop also knows macOS's own services, by their folders.
func (p *process) isDesktop() bool {
	switch runtime.GOOS {
	case "darwin":
		isService := p.ppid == 1 && strings.HasPrefix(p.executable(), "/System/Library/")
		return isService || macDesktop.has(p)
	case "windows":
		return windowsDesktop.has(p)
	default:
		return linuxDesktop.has(p)
	}
}

// isForwarder also knows the ssh that forwards for Lima and Colima.
func (p *process) isForwarder() bool {
	if p.name == "ssh" {
		return p.runsFrom("/.lima/", "/_lima/")
	}
	return forwarders.has(p)
}

// isClaude reports whether p looks like a client, for sessions that no watched folder lists.
func (p *process) isClaude() bool { return p.program() != nil }

// program is the client that p looks like, or nil.
func (p *process) program() client.Client {
	title := p.title()
	for _, c := range p.clients {
		if c.IsProgram(title, p.args) {
			return c
		}
	}
	return nil
}

// isServer reports whether p runs a client's sessions, and is none itself.
func (p *process) isServer() bool {
	c := p.program()
	return c != nil && c.IsServer(p.args())
}

func (p *process) isUnderServer() bool {
	return slices.ContainsFunc(slices.Collect(p.parent.lineage()), (*process).isServer)
}

// isPrompt reports whether p is a shell that waits for its user, rather than one that runs a script.
func (p *process) isPrompt() bool {
	if !shells.has(p) {
		return false
	}
	args := p.args()
	return len(args) > 0 && !slices.ContainsFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
}

// runsFrom reports whether the first arguments hold one of the parts of a path.
func (p *process) runsFrom(parts ...string) bool {
	args := p.args()
	line := filepath.ToSlash(strings.Join(args[:min(len(args), 2)], " "))
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
}
