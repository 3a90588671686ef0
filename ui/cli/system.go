package cli

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) systemCommands() []*cobra.Command {
	return []*cobra.Command{
		withMachine(withJSON(&cobra.Command{
			Use: "ports", Short: "Open ports, with the session that started each", GroupID: groupLook, Args: cobra.NoArgs,
			RunE: a.ports,
		})),
		withMachine(withJSON(&cobra.Command{
			Use: "system", Short: "RAM, each session's RAM and CPU, and what ended sessions left running", GroupID: groupLook, Args: cobra.NoArgs,
			RunE: a.system,
		})),
		withMachine(a.killCommand()),
		{
			Use: "show [SESSION]", Aliases: []string{"terminal"},
			Short: "Bring a session's terminal forward", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				whereabouts, err := ask(a, cmd, state.ShowNamed, sessionRef(args))
				if whereabouts != "" {
					fmt.Fprintln(cmd.OutOrStdout(), whereabouts)
				}
				return err
			},
		},
	}
}

func (a *app) ports(cmd *cobra.Command, _ []string) error {
	listeners, err := ask(a, cmd, state.Ports, machineOf(cmd))
	if err != nil {
		return err
	}
	return show(cmd, public.Ports(listeners), func(w io.Writer) { writePorts(w, listeners, clock.Now()) })
}

func writePorts(w io.Writer, listeners []state.Listener, now time.Time) {
	if len(listeners) == 0 {
		fmt.Fprintln(w, "Nothing listens on a TCP port.")
		return
	}
	rows := [][]string{{"PORT", "PID", "NAME", "AGE", "FOLDER", "SESSION", "NOTE"}}
	for _, l := range listeners {
		pid, name, age := words.Unknown, words.Unknown, words.Unknown
		if l.PID != 0 {
			pid, name = strconv.Itoa(l.PID), l.Name
			age = words.Span(now.Sub(l.StartedAt))
		}
		note := words.Join(words.InUse(l.Clients), l.Refusal)
		if l.Leaked {
			note = words.Leaked(l.Likely) + ": " + killLine(fmt.Sprint(":", l.Port), l.Machine)
		}
		rows = append(rows, []string{strconv.Itoa(l.Port), pid, name, age, words.Path(l.Cwd), words.Origin(l.Process), note})
	}
	table(w, "rrlrlll", rows)
}

func (a *app) system(cmd *cobra.Command, _ []string) error {
	machine, err := ask(a, cmd, state.Survey, machineOf(cmd))
	if err != nil {
		return err
	}
	return show(cmd, public.System(machine), func(w io.Writer) { writeMachine(w, machine, clock.Now()) })
}

func writeMachine(w io.Writer, machine state.Machine, now time.Time) {
	memory := machine.Memory
	var parts []string
	for _, part := range memory.Parts {
		parts = append(parts, part.Name+" "+words.Bytes(part.Bytes))
	}
	head := [][]string{
		{"RAM", words.Join(words.RAMUse(memory.RAM), "pressure "+words.Pressure(memory.Pressure))},
		{"", words.Join(parts...)},
		{"Swap", words.Swap(memory.Swap)},
	}
	if machine.Celsius != nil {
		head = append(head, []string{"Temperature", words.Celsius(*machine.Celsius)})
	}
	table(w, "ll", head)

	var biggest [][]string
	for _, p := range machine.Biggest {
		biggest = append(biggest, []string{words.Bytes(p.Bytes), strconv.Itoa(p.PID), words.Join(p.Name, words.Origin(p))})
	}
	section := func(title string, rows [][]string) {
		if len(rows) > 0 {
			fmt.Fprintln(w)
			table(w, "rrl", append([][]string{{"    RAM", "    PID", title}}, rows...))
		}
	}
	section("LEAKED", leftoverRows(machine.Leaks, now))
	section("LEFT RUNNING, AND IN USE", leftoverRows(machine.InUse, now))
	section("KEPT", leftoverRows(machine.Kept, now))
	writeSessionTrees(w, machine.Sessions)
	section("BIGGEST", biggest)
}

func writeSessionTrees(w io.Writer, trees []state.SessionTree) {
	if len(trees) == 0 {
		return
	}
	rows := [][]string{{"    RAM", "    PID", " CPU", "SESSIONS"}}
	for _, tree := range trees {
		about := words.Join(tree.SessionName, words.SessionTree(tree))
		rows = append(rows, []string{words.Bytes(tree.TotalBytes), strconv.Itoa(tree.PID), words.CPU(tree.CPU), about})
	}
	fmt.Fprintln(w)
	table(w, "rrrl", rows)
}

func leftoverRows(leftovers []state.Leak, now time.Time) (rows [][]string) {
	for _, leak := range leftovers {
		name := words.Process(leak.Name, leak.Ports, leak.Cwd)
		rows = append(rows, []string{words.Bytes(leak.Bytes), strconv.Itoa(leak.Processes[0].PID), words.Join(name, words.LeakFacts(leak, now))})
	}
	return rows
}
