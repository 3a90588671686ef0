package system

import (
	"context"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// selectPane has tmux show a pane, given as Claude Code records it: "work:@0.%0". It returns the
// pid of the client that now shows it, or with no client, the command that attaches one. With
// neither, tmux did not answer.
func selectPane(ctx context.Context, socket, place string) (client int, attach string) {
	// The id alone still finds a pane that has been moved, or whose session has been renamed.
	pane := regexp.MustCompile(`%\d+$`).FindString(place)
	if pane == "" || socket == "" {
		return 0, ""
	}
	out, err := programs.Command(ctx, "tmux", "-S", socket,
		"select-window", "-t", pane, ";", "select-pane", "-t", pane, ";",
		"display-message", "-p", "-t", pane, "#{session_id}", ";",
		"list-clients", "-F", "#{session_id} #{client_activity} #{client_pid} #{client_name}").Output()
	if err != nil {
		return 0, ""
	}
	wanted, clients, _ := strings.Cut(string(out), "\n")
	var best []string
	for line := range strings.Lines(clients) {
		// One that is on the pane's session already, and of those alike, the last used.
		one := strings.Fields(line)
		switch {
		case len(one) != 4:
		case best == nil:
			best = one
		case (one[0] == wanted) != (best[0] == wanted):
			if one[0] == wanted {
				best = one
			}
		case one[1] > best[1]:
			best = one
		}
	}
	if best == nil {
		return 0, attachCommand(socket, pane)
	}
	if best[0] != wanted && programs.Command(ctx, "tmux", "-S", socket, "switch-client", "-c", best[3], "-t", pane).Run() != nil {
		return 0, ""
	}
	client, _ = strconv.Atoi(best[2])
	return client, ""
}

func attachCommand(socket, pane string) string {
	if filepath.Base(socket) == "default" {
		return "tmux attach -t " + pane
	}
	quoted, _ := syntax.Quote(redact.Line(socket, 200), syntax.LangBash) // Only a zero byte cannot be quoted.
	return "tmux -S " + quoted + " attach -t " + pane
}
