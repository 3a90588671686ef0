package system

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// sway is the windowManager that swaymsg speaks to.
type sway struct{}

// A swayNode is an output, a workspace, a container or, if it has a pid, a window.
type swayNode struct {
	ID       uintptr    `json:"id"`
	PID      int        `json:"pid"`
	Name     string     `json:"name"`
	Tiled    []swayNode `json:"nodes"`
	Floating []swayNode `json:"floating_nodes"`
}

func (sway) windows(ctx context.Context) []window {
	var root swayNode
	if !askForJSON(ctx, &root, "swaymsg", "--raw", "--type", "get_tree") {
		return nil
	}
	return root.windows()
}

func (n swayNode) windows() (windows []window) {
	if n.PID > 0 {
		windows = append(windows, window{id: n.ID, pid: n.PID, title: n.Name})
	}
	for _, child := range slices.Concat(n.Tiled, n.Floating) {
		windows = append(windows, child.windows()...)
	}
	return windows
}

func (sway) activate(ctx context.Context, id uintptr) bool {
	return programs.Command(ctx, "swaymsg", fmt.Sprintf("[con_id=%d] focus", id)).Run() == nil
}

// hyprland is the windowManager that hyprctl speaks to.
type hyprland struct{}

func (hyprland) windows(ctx context.Context) (windows []window) {
	var clients []struct {
		Address string `json:"address"`
		Mapped  bool   `json:"mapped"`
		PID     int    `json:"pid"`
		Title   string `json:"title"`
	}
	if !askForJSON(ctx, &clients, "hyprctl", "-j", "clients") {
		return nil
	}
	for _, c := range clients {
		if address, err := strconv.ParseUint(c.Address, 0, 64); err == nil && c.Mapped {
			windows = append(windows, window{id: uintptr(address), pid: c.PID, title: c.Title})
		}
	}
	return windows
}

// activate tries both of Hyprland's languages: one that is configured in Lua, as from 0.55, takes only the second.
func (hyprland) activate(ctx context.Context, id uintptr) bool {
	address := fmt.Sprintf("address:%#x", id)
	for _, order := range [][]string{{"dispatch", "focuswindow", address}, {"dispatch", `hl.dsp.focus({ window = "` + address + `" })`}} {
		// Older versions of hyprctl exit with 0 whatever the answer.
		if answer, err := programs.Command(ctx, "hyprctl", order...).Output(); err == nil && strings.TrimSpace(string(answer)) == "ok" {
			return true
		}
	}
	return false
}

func askForJSON(ctx context.Context, answer any, program string, args ...string) (answered bool) {
	out, err := programs.Command(ctx, program, args...).Output()
	return err == nil && json.Unmarshal(out, answer) == nil
}
