package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/machine"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) machineCommands() []*cobra.Command {
	group := withJSON(&cobra.Command{
		Use: "machine", Short: "Add, list or remove other machines: SSH hosts, containers and WSL", GroupID: groupSet,
		Args: cobra.NoArgs, RunE: a.listMachines,
	})
	group.AddCommand(
		a.addMachineCommand(),
		withJSON(&cobra.Command{Use: "list", Short: "Try each machine, and say how its link stands", Args: cobra.NoArgs, RunE: a.listMachines}),
		withJSON(&cobra.Command{
			Use: "remove NAME", Short: "Stop following a machine; its usage stays in the history", Args: cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error { return say(a, cmd, state.RemoveMachine, args[0]) },
		}),
	)
	serve := &cobra.Command{
		Use: "serve", Short: "Answer another machine's Pitwall on standard input and output", GroupID: groupSet, Args: cobra.NoArgs,
		Long: "Another machine runs this by itself, after `pitwall machine add` there.", RunE: a.serve,
	}
	return []*cobra.Command{group, serve}
}

func (a *app) addMachineCommand() *cobra.Command {
	var install bool
	cmd := withJSON(&cobra.Command{
		Use: "add NAME [-- PREFIX...]", Short: "Follow the sessions of another machine",
		Long:    "Runs `PREFIX... pitwall serve`, and saves the machine if that works. The prefix defaults to `ssh NAME`.",
		Example: "  pitwall machine add devbox\n  pitwall machine add api -- docker exec -i api\n  pitwall machine add Ubuntu -- wsl.exe -d Ubuntu",
		Args: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); len(args) == 0 || (len(args) > 1 && dash != 1) || dash == 0 {
				return errors.New("the command is `pitwall machine add NAME`, with `-- PREFIX...` after it for anything but `ssh NAME`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.addMachine(cmd, state.MachineOrder{Name: args[0], Prefix: args[1:], Install: install})
		},
	})
	cmd.Flags().BoolVarP(&install, "yes", "y", false, "copy Pitwall there without asking, if it has none")
	return cmd
}

func (a *app) addMachine(cmd *cobra.Command, order state.MachineOrder) error {
	added, err := ask(a, cmd, state.AddMachine, order)
	if err != nil {
		return err
	}
	if added.Offer == "" {
		return show(cmd, public.Result(added.Text), func(w io.Writer) { fmt.Fprintln(w, added.Text) })
	}
	if !confirm(cmd.Context(), bufio.NewReader(cmd.InOrStdin()), cmd.ErrOrStderr(), added.Offer, false) {
		return fmt.Errorf("%s was not added: answer y, pass --yes, or install Pitwall there yourself", order.Name)
	}
	order.Install = true
	return a.addMachine(cmd, order)
}

func (a *app) listMachines(cmd *cobra.Command, _ []string) error {
	machines, err := ask(a, cmd, state.TryMachines, state.None{})
	if err != nil {
		return err
	}
	nearby, err := ask(a, cmd, state.NearbyMachines, state.None{})
	if err != nil {
		return err
	}
	return show(cmd, public.Machines(machines), func(w io.Writer) {
		writeMachines(w, machines)
		for _, order := range nearby {
			fmt.Fprintf(w, "WSL has %s, which `pitwall machine add %s -- wsl.exe -d %q` adds.\n", order.Name, order.Name, order.Prefix[len(order.Prefix)-1])
		}
	})
}

func writeMachines(w io.Writer, machines []state.OtherMachine) {
	if len(machines) == 0 {
		fmt.Fprintln(w, "No other machine has been added. `pitwall machine add NAME` adds one that `ssh NAME` reaches.")
		return
	}
	rows := [][]string{{"NAME", "PITWALL", "THROUGH", "LINK"}}
	for _, m := range machines {
		rows = append(rows, []string{m.Name, m.Version, m.Command, words.Join(words.Reach(m, clock.Now()), words.MachineTrouble(m))})
	}
	table(w, "llll", rows)
}

// serve uses the running tray whichever folders it watches, since a login with no terminal lacks the
// variables that name them.
func (a *app) serve(cmd *cobra.Command, _ []string) error {
	ctx := cmd.Context()
	tray := a.client(ctx)
	var backend state.Backend = tray
	if hello, err := tray.Hello(ctx); err != nil || hello.Version != pitwall.App().Version {
		a.options.Watching = true
		a.options.Serving = true
		a.own = monitor.Start(a.options)
		backend = a.own
	}
	return machine.Serve(ctx, backend, clock.Now, cmd.InOrStdin(), cmd.OutOrStdout())
}

// withMachine gives a command on processes its --machine flag.
func withMachine(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String("machine", "", "on the other machine of that `NAME`, and not on this one")
	return cmd
}

// machineOf reads that flag. It is empty for this machine.
func machineOf(cmd *cobra.Command) string {
	name, _ := cmd.Flags().GetString("machine") // withMachine has declared it.
	return words.When(name != state.LocalMachine, name)
}
