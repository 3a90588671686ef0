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
	for _, name := range askWSL(context.Background(), "--list", "--running", "--quiet") {
		root := `\\wsl$\` + name
		users, _ := os.ReadDir(filepath.Join(root, "home"))
		for _, user := range users {
			homes = append(homes, filepath.Join(root, "home", user.Name()))
		}
		homes = append(homes, filepath.Join(root, "root"))
	}
	return homes
}

// Distributions lists those that WSL has, running or not.
func Distributions(ctx context.Context) []string { return askWSL(ctx, "--list", "--quiet") }

func askWSL(ctx context.Context, args ...string) []string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := programs.Command(ctx, "wsl.exe", args...)
	cmd.Env = append(cmd.Env, "WSL_UTF8=0") // Older versions write only UTF-16.
	list, err := cmd.Output()
	if err != nil {
		return nil
	}
	return distributions(list)
}
