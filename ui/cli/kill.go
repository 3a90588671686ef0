package cli

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// killing is one run of `pitwall kill`.
type killing struct {
	*app
	cmd        *cobra.Command
	answers    *bufio.Reader
	yes, force bool
}

func (a *app) killCommand() *cobra.Command {
	k := &killing{app: a}
	k.cmd = &cobra.Command{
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
			k.answers = bufio.NewReader(cmd.InOrStdin())
			return k.run(target)
		},
	}
	k.cmd.Flags().BoolVarP(&k.yes, "yes", "y", false, "answer yes to the first question")
	k.cmd.Flags().BoolVarP(&k.force, "force", "f", false, "answer yes to the second: KILL what outlives TERM")
	return k.cmd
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

func (k *killing) run(target state.KillTarget) error {
	out := k.cmd.OutOrStdout()
	question, err := ask(k.app, k.cmd, state.AskKill, target)
	if err != nil {
		return err
	}
	for _, line := range question.Lines {
		fmt.Fprintln(out, line)
	}
	declined := errors.New("nothing was killed; answer y, or pass --yes")
	if target.Processes != nil {
		declined = fmt.Errorf("left running; `pitwall kill %d` ends the supervisor", target.Processes[0].PID)
	}
	order := state.KillOrder{Processes: question.Processes, Accepted: question.Concerns}
	result, err := k.offer(&order, question.Warning, question.Text, k.yes, declined)
	if err == nil && len(result.Survivors) > 0 {
		order.Processes, order.Force = result.Survivors, true
		result, err = k.offer(&order, result.Text, words.ForceQuestion, k.force, errors.New("left running; answer y, or pass --force"))
	}
	switch {
	case err != nil:
		return err
	case result.Done:
		fmt.Fprintln(out, result.Text)
		return nil
	case result.Supervisor != nil:
		fmt.Fprintln(out, result.Text)
		k.yes, k.force = false, false // They answered for the target, not for a process that the user has yet to see.
		return k.run(state.KillTarget{Processes: result.Next()})
	default:
		return errors.New(result.Text)
	}
}

// offer asks a question under its warning, and on a yes sends the order. If something has changed in
// the meantime, such as a client that has connected, it says so and asks again.
func (k *killing) offer(order *state.KillOrder, warning, question string, answered bool, declined error) (state.KillResult, error) {
	for {
		if warning != "" {
			fmt.Fprintln(k.cmd.OutOrStdout(), warning)
		}
		if !k.confirm(question, answered) {
			return state.KillResult{}, declined
		}
		result, err := ask(k.app, k.cmd, state.Kill, *order)
		if err != nil || result.Question == nil {
			return result, err
		}
		warning = result.Text
		order.Accepted = append(order.Accepted, result.Question.Concerns...)
	}
}

// confirm takes anything but yes for no, the end of the input and Ctrl+C included.
func (k *killing) confirm(question string, answered bool) bool {
	out := k.cmd.OutOrStdout()
	if answered {
		fmt.Fprintln(out, question, "yes")
		return true
	}
	fmt.Fprint(out, question, " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := k.answers.ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-k.cmd.Context().Done():
	}
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(out)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
