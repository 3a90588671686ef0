package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) actionCommands() []*cobra.Command {
	choose := func(op state.Op[state.Choice, string]) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			return say(a, cmd, op, state.Choice{Value: args[0], Session: sessionRef(args[1:])})
		}
	}
	return []*cobra.Command{
		withJSON(&cobra.Command{
			Use: "compact [SESSION]", Short: "Compact a session, now or when its turn ends", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error { return say(a, cmd, state.Compact, sessionRef(args)) },
		}),
		a.warmCommand(), a.whenIdleCommand(), a.explainCommand(), a.handoffCommand(),
		withJSON(&cobra.Command{
			Use: "model MODEL [SESSION]", Short: "Change the model of one session", GroupID: groupAct, Args: cobra.RangeArgs(1, 2),
			Long: "Change the model of one session, leaving your saved default alone.\nMODEL is a family such as opus or haiku, or an id.",
			RunE: choose(state.SetModel),
		}),
		withJSON(&cobra.Command{
			Use: "effort LEVEL [SESSION]", Short: "Change the effort of one session", GroupID: groupAct, Args: cobra.RangeArgs(1, 2),
			Long: "Change the effort of one session, leaving your saved default alone.\nLEVEL is one of " + strings.Join(state.Efforts, ", ") + ".",
			RunE: choose(state.SetEffort), ValidArgsFunction: completeEach(state.Efforts),
		}),
	}
}

func (a *app) explainCommand() *cobra.Command {
	var order state.ExplainOrder
	var last bool
	cmd := withJSON(&cobra.Command{
		Use: "explain [SESSION]", Short: "Have a session explain its last turn, for the price of one request", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var recap state.Recap
			order.Session = sessionRef(args)
			if last {
				recap, err = ask(a, cmd, state.LastRecap, order.Session)
			} else {
				recap, err = ask(a, cmd, state.Explain, order)
			}
			if err != nil {
				return err
			}
			return show(cmd, public.Explain(recap), func(w io.Writer) { printRecap(w, recap) })
		},
	})
	cmd.Flags().BoolVar(&order.Whole, "whole", false, "explain the whole session")
	cmd.Flags().StringVar(&order.FollowUp, "again", "", "ask for another `take`, such as \"more simply\"")
	cmd.Flags().BoolVar(&last, "last", false, "print the last explanation, for free")
	cmd.MarkFlagsMutuallyExclusive("last", "whole")
	cmd.MarkFlagsMutuallyExclusive("last", "again")
	return cmd
}

func printRecap(w io.Writer, recap state.Recap) {
	var parts []string
	for _, section := range recap.Sections {
		parts = append(parts, section.Heading+"\n  "+strings.ReplaceAll(section.Text, "\n", "\n  "))
	}
	if len(parts) == 0 {
		parts = append(parts, "This session has not been explained yet.")
	}
	if len(recap.Files) > 0 {
		parts = append(parts, "Changed files\n  "+strings.Join(recap.Files, "\n  "))
	}
	fmt.Fprintln(w, strings.Join(parts, "\n\n"))
}

const handoffHelp = `Print the text that lets a fresh session carry on: your standing rules, a summary, git status,
your last three prompts and other repositories with changes.

The summary costs one request, and needs a connected session. It is kept, and is used again for
free until the session goes on. --clear and --into put the text in a prompt box, unsent.`

func (a *app) handoffCommand() *cobra.Command {
	var order state.HandoffOrder
	var draft state.Draft
	var last bool
	cmd := withJSON(&cobra.Command{
		Use: "handoff [SESSION]", Short: "Carry a session's work over to a fresh context", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
		Long: handoffHelp,
		RunE: func(cmd *cobra.Command, args []string) error {
			order.Session = sessionRef(args)
			order.Summarise = !order.NoSummary && !last
			began := time.Now()
			handoff, err := ask(a, cmd, state.Handoff, order)
			if err != nil {
				return err
			}
			if last && handoff.Summary == nil {
				handoff.Note = "No summary: none has been written for this session"
			}
			err = show(cmd, public.Handoff(handoff), func(w io.Writer) {
				fmt.Fprint(w, handoff.Text)
				if handoff.Note != "" {
					cmd.PrintErrln(handoff.Note)
				}
				if kept := handoff.Summary; kept != nil && kept.WrittenAt.Before(began) {
					cmd.PrintErrln(words.SummaryAge(*kept, began))
				}
			})
			hasDestination := draft.Clear || draft.Session.Name != ""
			if err != nil || !hasDestination {
				return err
			}
			if draft.Clear && order.Summarise && handoff.Note != "" {
				return errors.New("the session was not cleared, since its summary failed; --no-summary or --last goes on without a new one")
			}
			return a.deliverHandoff(cmd, handoff, draft)
		},
	})
	cmd.Flags().BoolVar(&order.NoSummary, "no-summary", false, "leave the summary out, which makes it free")
	cmd.Flags().BoolVar(&last, "last", false, "use the kept summary however old it is, for free")
	cmd.Flags().BoolVar(&draft.Clear, "clear", false, "clear the session, and put the text in its prompt box")
	cmd.Flags().StringVar(&draft.Session.Name, "into", "", "put the text in the prompt box of that `SESSION`")
	cmd.Flags().BoolVar(&draft.Replace, "replace", false, "with --clear or --into, overwrite a draft")
	cmd.MarkFlagsMutuallyExclusive("no-summary", "last")
	cmd.MarkFlagsMutuallyExclusive("clear", "into")
	return cmd
}

// deliverHandoff puts a handoff in the draft's session, or with none in its own.
func (a *app) deliverHandoff(cmd *cobra.Command, handoff state.HandoffText, draft state.Draft) error {
	draft.Text = handoff.Text
	draft.Session.Name = cmp.Or(draft.Session.Name, handoff.Session)
	result, err := ask(a, cmd, state.Fill, draft)
	switch {
	case err != nil:
		return fmt.Errorf("%w; `pitwall handoff --last %s` gives the text again, for free", err, words.ShortID(handoff.Session))
	case result.Occupied:
		return errors.New("that prompt box holds a draft, which only --replace overwrites")
	}
	cmd.PrintErrln(words.Filled(draft))
	return nil
}
