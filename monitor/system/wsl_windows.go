package system

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// OtherHomes lists more home folders to search for config folders: those of the WSL distributions
// in use. Opening a stopped distribution's files would start it, so they are asked for by name.
func OtherHomes() (homes []string) {
	// With no wsl.exe, no terminal or editor is inside one, and only our own reads could keep it up.
	entries, _ := snapshot()
	if !slices.ContainsFunc(entries, func(p *process) bool { return strings.EqualFold(p.name, "wsl") }) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	cmd := programs.Command(ctx, "wsl.exe", "--list", "--running", "--quiet")
	cmd.Env = append(cmd.Env, "WSL_UTF8=0") // Older versions write only UTF-16.
	list, err := cmd.Output()
	if err != nil {
		return nil
	}
	for _, name := range distributions(list) {
		root := `\\wsl$\` + name
		users, _ := os.ReadDir(filepath.Join(root, "home"))
		for _, user := range users {
			homes = append(homes, filepath.Join(root, "home", user.Name()))
		}
		homes = append(homes, filepath.Join(root, "root"))
	}
	return homes
}
