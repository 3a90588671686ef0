package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// killFlags are the answers that `pitwall kill` was given in advance.
type killFlags struct {
	yes, force bool
}

// answer reports whether a flag says yes to the question of that step. None does for a supervisor.
func (f killFlags) answer(step state.KillStep) bool {
	switch step {
	case state.KillStepTerm:
		return f.yes
	case state.KillStepForce:
		return f.force
	default:
		return false
	}
}

func (a *app) killCommand() *cobra.Command {
	var flags killFlags
	cmd := &cobra.Command{
		Use:   "kill :PORT|PID",
		Short: "End the process on a port, or with a pid, after asking",
		Long: "Says who uses the process, asks, sends TERM, waits 3 s, and asks again before sending KILL.\n" +
			"It then says whether the port is really free, and offers the supervisor if one started the\n" +
			"process again.",
		Example: "  pitwall kill :4321\n  pitwall kill 81234 --yes --force",
		GroupID: groupAct,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one port or process, as in `pitwall kill :4321` or `pitwall kill 81234`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := parseTarget(args[0])
			if err != nil {
				return err
			}
			target.Machine = machineOf(cmd)
			return a.kill(cmd, target, flags)
		},
	}
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "answer yes to the first question")
	cmd.Flags().BoolVarP(&flags.force, "force", "f", false, "do not ask before sending KILL to what survives TERM")
	return cmd
}

func parseTarget(arg string) (state.KillTarget, error) {
	digits, isPort := strings.CutPrefix(arg, ":")
	switch number, err := strconv.ParseUint(digits, 10, 31); {
	case isPort && (err != nil || number == 0 || number > math.MaxUint16):
		return state.KillTarget{}, fmt.Errorf("%q is not a port from :1 to :65535", arg)
	case err != nil || number == 0:
		return state.KillTarget{}, fmt.Errorf("%q is neither a port, such as :4321, nor a pid", arg)
	case isPort:
		return state.KillTarget{Port: int(number)}, nil
	default:
		return state.KillTarget{PID: int(number)}, nil
	}
}

// kill asks each question that the monitor gives, until one is declined or none is left.
func (a *app) kill(cmd *cobra.Command, target state.KillTarget, flags killFlags) error {
	question, err := ask(a, cmd, state.AskKill, target)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	answers := bufio.NewReader(cmd.InOrStdin())
	for {
		printKillDetails(out, question)
		if !confirm(cmd.Context(), answers, out, question.Text, flags.answer(question.Step)) {
			return declinedError(question)
		}
		result, err := ask(a, cmd, state.Kill, question.Order)
		switch {
		case err != nil:
			return err
		case result.Done:
			fmt.Fprintln(out, result.Text)
			return nil
		case result.Next == nil:
			return errors.New(result.Text)
		}
		question = *result.Next
	}
}

// printKillDetails prints what the user has to know before answering.
func printKillDetails(out io.Writer, question state.KillQuestion) {
	if question.Reason != "" {
		fmt.Fprintln(out, question.Reason)
	}
	for _, line := range question.Lines {
		fmt.Fprintln(out, line)
	}
	if question.Warning != "" {
		fmt.Fprintln(out, question.Warning)
	}
}

// declinedError says how to go on after a no.
func declinedError(question state.KillQuestion) error {
	switch question.Step {
	case state.KillStepTerm:
		return errors.New("nothing was killed; answer y, or pass --yes")
	case state.KillStepForce:
		return errors.New("left running; answer y, or pass --force")
	default:
		supervisor := question.Order.Processes[0]
		return fmt.Errorf("left running; `%s` ends the supervisor", killLine(strconv.Itoa(supervisor.PID), supervisor.Machine))
	}
}

// killLine is the command that ends a port or a pid on a machine.
func killLine(target, machine string) string {
	return "pitwall kill " + target + words.When(machine != "", " --machine "+machine)
}
