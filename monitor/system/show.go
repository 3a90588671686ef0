package system

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Show brings forward the terminal of a session that has a local process. Where it cannot, it says
// where to look.
func Show(ctx context.Context, session *state.Session) (whereabouts string, err error) {
	t, err := readTable()
	if err != nil {
		return "", err
	}
	claude := t.byPID[*session.PID]
	if claude == nil {
		return whereToLook(session, "", ""), nil
	}
	// macOS may ask the user's permission to talk to the terminal.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()

	// inside is what the terminal runs: Claude Code, or the tmux client that shows its pane.
	inside := claude
	if session.Tmux != "" {
		client, attach := selectPane(ctx, claude.marked().tmuxSocket, session.Tmux)
		if attach != "" {
			return whereToLook(session, "tmux", claude.terminal(ctx)) + " " + detachedText(attach), nil
		}
		if p := t.byPID[client]; p != nil {
			inside = p
		}
	}
	// The desktop's own windows are no terminal.
	chain := slices.Collect(inside.lineage())
	isDesktop := func(p *process) bool { return p.name != "login" && p.isDesktop() }
	if top := slices.IndexFunc(chain, func(p *process) bool { return p.PID == 1 || isDesktop(p) }); top >= 0 {
		chain = chain[:top]
	}
	selectTerminalPane(ctx, chain)
	if len(chain) > 0 && raise(ctx, chain, session) {
		return "", nil
	}
	return whereToLook(session, appOf(chain), inside.terminal(ctx)), nil
}

// hostOf gives the terminal or editor that the first of chain runs in, or nil.
func hostOf(chain []*process) *process {
	for _, p := range chain[min(len(chain), 1):] {
		if p.isHost() {
			return p
		}
	}
	return nil
}

// appOf names that host.
func appOf(chain []*process) string {
	host := hostOf(chain)
	if host == nil {
		return ""
	}
	name, _, _ := strings.Cut(host.label(), ":")
	return name
}

// window is a top-level window of the desktop.
type window struct {
	id    uintptr
	pid   int
	title string
}

// pickWindow finds the window of the nearest process in chain that has any. One program often has
// many, so then it takes the one that the terminal named, or the only one with the session's
// title or project in its own.
func pickWindow(windows []window, chain []*process, session *state.Session) (id uintptr, found bool) {
	for _, p := range chain {
		own := slices.DeleteFunc(slices.Clone(windows), func(w window) bool { return w.pid != p.PID })
		if len(own) == 0 {
			continue
		}
		for _, fits := range []func(window) bool{
			func(window) bool { return true },
			func(w window) bool { return w.id == uintptr(chain[0].marked().window) },
			func(w window) bool { return strings.Contains(w.title, strings.TrimSuffix(session.Title, "…")) },
			func(w window) bool { return strings.Contains(w.title, session.Project) },
			func(w window) bool { return strings.Contains(w.title, "Claude Code") },
		} {
			if some := slices.DeleteFunc(slices.Clone(own), func(w window) bool { return !fits(w) }); len(some) == 1 {
				return some[0].id, true
			}
		}
		break
	}
	return 0, false
}

// showInDemo is what Show says in a demo.
const showInDemo = "The demo's sessions are made up, so they have no terminal."

// sessionEndedText is why Show fails for a session that has ended.
func sessionEndedText(s *state.Session) string {
	return "that session has ended; `pitwall session " + words.ShortID(s.ID) + "` gives the command that resumes it"
}

// whereToLook says where to look for a session whose window cannot be raised.
func whereToLook(s *state.Session, app, tty string) string {
	text := "The session runs"
	switch {
	case s.Elsewhere == inContainer:
		text += " in a container,"
	case s.Elsewhere == onAnotherMachine:
		text += " on another machine,"
	case s.Elsewhere != "":
		text += " in " + s.Elsewhere + ","
	case app != "":
		text += " in " + app + ","
	}
	if tty != "" {
		text += " on " + tty + ","
	}
	return text + " in " + words.Path(s.Cwd) + "."
}

// detachedText says how to reach a pane of a tmux that no terminal shows.
func detachedText(command string) string { return "Its tmux is detached: run `" + command + "`." }
