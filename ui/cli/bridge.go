package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// maxStatusInput is far above what Claude Code passes to a status line.
const maxStatusInput = 1 << 20

// switchPositions are the arguments that set a switch.
var switchPositions = []string{"on", "off"}

func (a *app) bridgeCommands() []*cobra.Command {
	var light, quiet bool
	connect := &cobra.Command{
		Use: "connect [FOLDER]...", Short: "Add Pitwall's plugin to Claude Code, for plan limits and actions", GroupID: groupSet,
		Long: paragraphs("Install the mod in the named config folders of Claude Code, such as ~/.claude, or in all that are in use.",
			words.ModIs+" "+words.ModGives+" "+words.ConnectCost(state.ConnectMod, 0)),
		RunE: func(cmd *cobra.Command, args []string) error {
			dirs, err := dirArgs(args)
			if err != nil {
				return err
			}
			order := state.ConnectOrder{Level: state.ConnectMod, Dirs: dirs}
			if light {
				order.Level = state.ConnectLight
			}
			return say(a, cmd, state.Connect, order)
		},
	}
	connect.Flags().BoolVar(&light, "light", false, "plan limits only, through the status line; your own keeps running")

	statusline := &cobra.Command{
		Use: "statusline", Short: "Be Claude Code's status line, as `connect --light` sets up", GroupID: groupSet, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.statusline(quiet) },
	}
	statusline.Flags().BoolVar(&quiet, "quiet", false, "record the plan limits and print nothing")

	return append(a.actionCommands(), withJSON(connect),
		withJSON(&cobra.Command{
			Use: "disconnect [FOLDER]...", Short: "Undo either kind of connect", GroupID: groupSet,
			Long: "Undo either kind of connect, in the named config folders or in all that are in use.",
			RunE: func(cmd *cobra.Command, args []string) error {
				dirs, err := dirArgs(args)
				if err != nil {
					return err
				}
				return say(a, cmd, state.Disconnect, dirs)
			},
		}),
		withJSON(&cobra.Command{
			Use: "guard [NAME on|off]", Short: "List or switch the guards: optional rules, such as hiding secrets from Claude", GroupID: groupSet, Args: cobra.MaximumNArgs(2),
			Long: paragraphs(words.GuardIs+" "+words.ModIs+" `pitwall connect` installs it.",
				"With no arguments, list what each guard does. NAME is one of "+strings.Join(state.Guards, ", ")+"."),
			RunE: a.guard, ValidArgsFunction: completeEach(state.Guards, switchPositions),
		}),
		statusline, a.modCommand(),
	)
}

// paragraphs wraps the parts of a command's help.
func paragraphs(parts ...string) string {
	const helpWidth = 96
	return ansi.Wordwrap(strings.Join(parts, "\n\n"), helpWidth, "")
}

// dirArgs reads arguments that name folders as absolute paths.
func dirArgs(args []string) (dirs []string, err error) {
	for _, arg := range args {
		dir, err := dirArg([]string{arg})
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, dir)
	}
	return dirs, nil
}

// say performs an Op whose result is a sentence.
func say[In any](a *app, cmd *cobra.Command, op state.Op[In, string], in In) error {
	said, err := ask(a, cmd, op, in)
	if err != nil {
		return err
	}
	return show(cmd, public.Result(said), func(w io.Writer) { fmt.Fprintln(w, said) })
}

// completeEach completes each argument from its own list.
func completeEach(lists ...[]string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) < len(lists) {
			return lists[len(args)], cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

func (a *app) guard(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		if len(args) < 2 || !slices.Contains(switchPositions, args[1]) {
			return errors.New("guard takes a name, then on or off; `pitwall guard` lists the names")
		}
		return say(a, cmd, state.Guard, state.GuardChange{Name: args[0], On: args[1] == "on"})
	}
	file, err := ask(a, cmd, state.Settings, state.None{})
	if err != nil {
		return err
	}
	snap, err := ask(a, cmd, state.Status, state.None{})
	if err != nil {
		return err
	}
	on := map[string]bool{}
	var rows [][]string
	for _, setting := range file.Settings {
		name := strings.TrimPrefix(setting.Key, "guards.")
		if !slices.Contains(state.Guards, name) {
			continue
		}
		on[name] = setting.Value == "true"
		position := "off"
		if on[name] {
			position = "on"
		}
		rows = append(rows, []string{name, position, setting.Label})
	}
	return show(cmd, public.Guards(on), func(w io.Writer) {
		table(w, "lll", rows)
		fmt.Fprintln(w, "\nA guard is an optional rule inside Claude Code. Switch one with `pitwall guard NAME on` or `off`.")
		for _, line := range words.UnprotectedSessions(snap) {
			fmt.Fprintln(w, line)
		}
	})
}

// statusline starts no Monitor, since Claude Code runs it at every change.
func (a *app) statusline(quiet bool) error {
	input, err := io.ReadAll(io.LimitReader(os.Stdin, maxStatusInput))
	if err != nil {
		return err
	}
	now := time.Now()
	status, err := bridge.In(a.options.Paths).Record(input, now)
	if status != nil && !quiet {
		settings, _ := config.Load(a.options.Paths) // The last good settings will do.
		fmt.Println(redact.Plain(status.Line(settings, now)))
	}
	return err
}
