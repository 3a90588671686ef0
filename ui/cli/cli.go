// Package cli is the command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The groups of the help text.
const (
	groupApp  = "app"
	groupLook = "look"
	groupAct  = "act"
	groupSet  = "set-up"
)

// Tray runs the resident tray until it is told to quit, opening the window at view if that is not nil.
// It is passed in so that this package builds without the tray's C code.
type Tray func(ctx context.Context, options monitor.Options, view *state.View) error

// app is what the commands share.
type app struct {
	options monitor.Options
	tray    Tray
	// own is the Monitor that this process started, if any.
	own *monitor.Monitor
}

// errReported ends a command with a non-zero status when its output has already said why.
var errReported = errors.New("failed")

// Main runs the command in os.Args and returns its exit status.
func Main(tray Tray) int {
	home, _ := os.UserHomeDir() // With none, only folders that are named are searched.
	a := &app{tray: tray, options: monitor.Options{Paths: config.UserPaths(), Home: home, ConfigDirs: os.Getenv(claude.ConfigDirVariable)}}
	a.options.CodexHome = os.Getenv(codex.HomeVariable)

	// Claude Code runs this at every change, so it skips the other commands and the signal handler.
	if args := strings.Join(os.Args[1:], " "); args == "statusline" || args == "statusline --quiet" {
		return exitStatus(a.statusline(args != "statusline"))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := a.root().ExecuteContext(ctx)
	if a.own != nil {
		a.own.Close()
	}
	if err != nil && ctx.Err() != nil {
		return 130
	}
	return exitStatus(err)
}

func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "pitwall:", redact.Text(err.Error()))
	}
	return 1
}

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // A double click on Windows starts the tray.
	root := &cobra.Command{
		Use:           "pitwall",
		Short:         "Usage pace, cache countdowns and leaked ports for Claude Code",
		Long:          "Pitwall watches every Claude Code session on this machine from the system tray.\nWith no command it starts the tray, or raises the window if the tray is running.",
		Version:       pitwall.App().Version,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          a.launch,
	}
	a.folderFlags(root)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddGroup(
		&cobra.Group{ID: groupApp, Title: "The app:"},
		&cobra.Group{ID: groupLook, Title: "Look:"},
		&cobra.Group{ID: groupAct, Title: "Act:"},
		&cobra.Group{ID: groupSet, Title: "Set up:"},
	)
	root.SetCompletionCommandGroupID(groupSet)
	root.AddCommand(slices.Concat(
		a.desktopCommands(), []*cobra.Command{a.demoCommand()}, a.statusCommands(), a.historyCommands(), a.systemCommands(),
		a.memoryCommands(), a.ciCommands(), a.reviewCommands(), a.bridgeCommands(), a.machineCommands(),
	)...)
	root.AddCommand(a.metricsCommand())
	for _, cmd := range root.Commands() {
		explainArguments(cmd)
	}
	return root
}

const sessionIs = "SESSION is any name that Pitwall shows for one: its title, its project or the start of its id.\n" +
	"Left out, it is the latest session of the current folder."

// explainArguments says in a command's help what SESSION is, and answers a wrong number of arguments with its form.
func explainArguments(cmd *cobra.Command) {
	if strings.Contains(cmd.Use, "SESSION") && !strings.Contains(cmd.Long, "SESSION") {
		cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" + sessionIs
	}
	check := cmd.Args
	if check == nil {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err != nil && strings.Contains(err.Error(), "arg(s)") { // That is how cobra words a wrong count.
			return fmt.Errorf("the command is `pitwall %s`; put quotes around a name with spaces", cmd.Use)
		}
		return err
	}
}

// folderFlags lets a program that has none of the shell's variables, such as the tray at login, use its folders.
func (a *app) folderFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.options.Paths.Config, "settings", a.options.Paths.Config, "the path of config.toml")
	flags.StringVar(&a.options.Paths.Data, "data-dir", a.options.Paths.Data, "Pitwall's folder")
	flags.StringVar(&a.options.ConfigDirs, "claude-dir", a.options.ConfigDirs, "in place of "+claude.ConfigDirVariable)
	flags.StringVar(&a.options.CodexHome, "codex-dir", a.options.CodexHome, "in place of "+codex.HomeVariable)
	for _, name := range []string{"settings", "data-dir", "claude-dir", "codex-dir"} {
		flags.Lookup(name).Hidden = true
	}
}

// client reaches the tray, if one runs.
func (a *app) client(ctx context.Context) ipc.Client { return ipc.Locate(ctx, a.options.Places()) }

// backend is the running tray if it watches the same folders, and otherwise a Monitor of our own.
func (a *app) backend(ctx context.Context) state.Backend {
	if a.own == nil {
		if tray, found := a.matchingTray(ctx); found {
			return tray
		}
		a.own = monitor.Start(a.options)
	}
	return a.own
}

// matchingTray finds a tray of this version that watches the same folders.
func (a *app) matchingTray(ctx context.Context) (tray ipc.Client, found bool) {
	tray = a.client(ctx)
	hello, err := tray.Hello(ctx)
	return tray, err == nil && hello.Version == pitwall.App().Version && hello.Scope == a.options.Scope()
}

// ask performs an Op for a command, showing its progress on a terminal.
func ask[In, Out any](a *app, cmd *cobra.Command, op state.Op[In, Out], in In) (Out, error) {
	ctx, done := withProgress(cmd.Context())
	defer done()
	return op.Call(ctx, a.backend(ctx), in)
}

// sessionRef reads an optional SESSION argument.
func sessionRef(args []string) state.SessionRef {
	dir, _ := os.Getwd() // A deleted folder has no sessions.
	if len(args) == 0 {
		return state.SessionRef{Dir: dir}
	}
	return state.SessionRef{Name: args[0], Dir: dir}
}

// dirArg reads an optional DIR argument as an absolute path.
func dirArg(args []string) (string, error) {
	if len(args) == 0 {
		return os.Getwd()
	}
	info, err := os.Stat(args[0])
	if err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", args[0])
	}
	return filepath.Abs(args[0])
}
