package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) desktopCommands() []*cobra.Command {
	tabs := make([]string, len(state.Tabs))
	for i, tab := range state.Tabs {
		tabs[i] = string(tab)
	}
	places := slices.Concat(tabs, []string{string(state.ModeCompact), string(state.ModeFull)})
	return []*cobra.Command{
		{
			Use: "tray", Short: "Run Pitwall in this terminal, with its tray icon and no window", GroupID: groupApp, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				err := a.tray(cmd.Context(), a.options, nil)
				if errors.Is(err, ipc.ErrRunning) {
					return fmt.Errorf("%w: `pitwall open` shows it, and `pitwall quit` stops it", err)
				}
				return err
			},
		},
		{
			Use: "open [TAB|compact|full]", Short: "Show the window, starting Pitwall if it is not running", GroupID: groupApp,
			Long: "Show the window as you left it, starting Pitwall if it is not running.\nTAB is one of " + strings.Join(tabs, ", ") + ".\n" +
				"`compact` shows the narrow window that stays on top, and `full` shows the whole one.",
			Args: cobra.MaximumNArgs(1), ValidArgs: places,
			RunE: func(cmd *cobra.Command, args []string) error {
				if len(args) == 0 {
					return a.open(cmd, state.View{})
				}
				switch place := strings.ToLower(args[0]); {
				case slices.Contains(tabs, place):
					return a.open(cmd, state.View{Tab: state.Tab(place), Mode: state.ModeFull})
				case slices.Contains(places, place):
					return a.open(cmd, state.View{Mode: state.WindowMode(place)})
				default:
					return fmt.Errorf("there is no tab named %q: choose from %s", args[0], strings.Join(places, ", "))
				}
			},
		},
		{
			Use: "quit", Short: "Stop Pitwall, with its tray icon and its window", GroupID: groupApp, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error {
				ran, err := a.stopTray(cmd.Context())
				if !ran && err == nil {
					cmd.PrintErrln("Pitwall is not running.")
				}
				return err
			},
		},
		withJSON(&cobra.Command{
			Use: "autostart [on|off]", Short: "Start Pitwall at login, or say whether it does", GroupID: groupSet,
			Args: cobra.MaximumNArgs(1), ValidArgs: switchPositions, RunE: a.autostart,
		}),
		a.doctorCommand(),
	}
}

func (a *app) autostart(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		if !slices.Contains(cmd.ValidArgs, args[0]) {
			return fmt.Errorf("autostart takes on or off, not %q", args[0])
		}
		if _, err := ask(a, cmd, state.SetAutostart, args[0] == "on"); err != nil {
			return err
		}
	}
	on, err := ask(a, cmd, state.Autostarts, state.None{})
	if err != nil {
		return err
	}
	return show(cmd, public.Autostart(on), func(w io.Writer) { fmt.Fprintln(w, autostartText(on)+".") })
}
