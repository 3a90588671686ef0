//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
)

func TestShowBringsTheSessionsTerminalForward(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	// The sandbox's display has no socket file, which is all that the Go client knows.
	w.env = append(w.env, "DISPLAY=127.0.0.1"+strings.TrimSpace(w.run("printenv", "DISPLAY")))
	xterm := func(class string, command ...string) (id string) {
		w.start("xterm", slices.Concat([]string{"-class", class, "-geometry", "120x40", "-e"}, command)...)
		eventually(t, class+" to open", func() bool {
			for _, b := range s.windows("--class", class) {
				id = b.id
			}
			return id != ""
		})
		return id
	}
	active := func() string { id, _, _ := w.try("xdotool", "getactivewindow"); return strings.TrimSpace(id) }

	term := w.terminal()
	if said := w.pitwall("show"); !strings.Contains(said, "in tmux, on /dev/pts/") || !strings.Contains(said, "in ~/shop.") || !strings.Contains(said, "tmux attach -t %") {
		t.Errorf("with no terminal attached: %q", said)
	}

	// The user has gone to another pane, window and session of tmux, and then to another terminal.
	pane := w.run("tmux", "display-message", "-p", "-t", term.name, "#{pane_id}")
	w.run("tmux", "split-window", "-t", term.name, ";", "new-window", "-t", term.name+":", ";", "new-session", "-d", "-s", "other")
	t.Cleanup(func() { _, _, _ = w.try("tmux", "kill-server") })
	attached := xterm("Attached", "tmux", "attach", "-t", "other")
	eventually(t, "tmux to attach", func() bool { return w.run("tmux", "list-clients") != "" })
	bare := xterm("Bare", append([]string{"claude"}, permissions...)...)
	eventually(t, "the second terminal to take the focus", func() bool { return active() == bare })
	said := w.pitwall("show", term.id())
	if shown := w.run("tmux", "list-clients", "-F", "#{pane_id}"); said != "" || shown != pane || active() != attached {
		t.Errorf("said %q; tmux shows %q, not %q; window %s is active, not %s", said, shown, pane, active(), attached)
	}

	var second string
	eventually(t, "the second session", func() bool {
		second = w.json("status").Get(`sessions.#(id!="` + term.id() + `").id`).Str
		return second != ""
	})
	w.run("xdotool", "windowminimize", "--sync", bare)
	if said := w.pitwall("show", second); said != "" || active() != bare {
		t.Errorf("said %q; window %s is active, not %s", said, active(), bare)
	}
	if said := w.run("env", "DISPLAY=", "pitwall", "show", second); !strings.HasPrefix(said, "The session runs in xterm, on /dev/pts/") {
		t.Errorf("with no display: %q", said)
	}
}
