package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) reviewCommands() []*cobra.Command {
	var turn int
	cmd := withJSON(&cobra.Command{
		Use: "review [SESSION]", Short: "What each turn changed, and whether its tests can be trusted", GroupID: groupLook, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("turn") {
				calls, err := ask(a, cmd, state.TurnCalls, state.TurnRef{Session: sessionRef(args), Number: turn})
				if err != nil {
					return err
				}
				return show(cmd, public.TurnCalls(calls), func(w io.Writer) { writeCalls(w, calls) })
			}
			review, err := ask(a, cmd, state.ReviewTurns, sessionRef(args))
			if err != nil {
				return err
			}
			return show(cmd, public.Review(review), func(w io.Writer) { writeReview(w, &review) })
		},
	})
	cmd.Flags().IntVar(&turn, "turn", 0, "print the tool calls and diffs of turn `N`")
	return []*cobra.Command{cmd, a.auditCommand()}
}

func writeReview(w io.Writer, review *state.Review) {
	if len(review.Turns) == 0 {
		fmt.Fprintln(w, words.NoTurns)
	}
	digits := len(fmt.Sprint(len(review.Turns)))
	indent := strings.Repeat(" ", digits+3)
	for i := range review.Turns {
		turn := &review.Turns[i]
		fmt.Fprintf(w, "%*d %s %s — %s\n", digits, turn.Number, words.VerdictMark(turn.Verdict), words.Cut(words.TurnPrompt(turn), 70), words.TurnVerdict(turn))
		if work := words.Join(words.TurnFiles(turn), words.UnknownChanges(turn), words.TurnTests(turn)); work != "" {
			fmt.Fprintln(w, indent+work)
		}
		for _, flag := range turn.Flags {
			fmt.Fprintf(w, "%s! %s (%s)\n", indent, flag.Text, flag.Kind)
		}
	}
	if review.Drift != nil {
		fmt.Fprintf(w, "\n%s. To start afresh:\n\n%s\n", words.Drift(review.Drift), indented(review.Drift.Starter))
	}
	if review.SkippedLines > 0 {
		fmt.Fprintln(w, "\n"+words.DamagedLines(review.SkippedLines))
	}
}

func writeCalls(w io.Writer, calls []state.TurnCall) {
	if len(calls) == 0 {
		fmt.Fprintln(w, words.NoCalls)
	}
	for _, call := range calls {
		fmt.Fprintln(w, words.Join(words.Call(call.ToolCall), words.CallNote(call)))
		if text := call.Diff + call.Output; text != "" {
			fmt.Fprintln(w, indented(text))
		}
	}
}

func indented(text string) string {
	return "    " + strings.ReplaceAll(text, "\n", "\n    ")
}
