package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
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
		a.explainCommand(), a.handoffCommand(),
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

func (a *app) handoffCommand() *cobra.Command {
	var free, replace bool
	var into string
	cmd := withJSON(&cobra.Command{
		Use: "handoff [SESSION]", Short: "Write the text that lets a fresh session carry on", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
		Long: "Print your standing rules, a summary, git status, your last three asks and other repositories\nwith changes. The summary costs one request, and needs a connected session.",
		RunE: func(cmd *cobra.Command, args []string) error {
			handoff, err := ask(a, cmd, state.Handoff, state.HandoffOrder{Session: sessionRef(args), Summarise: !free})
			if err != nil {
				return err
			}
			err = show(cmd, public.Handoff(handoff), func(w io.Writer) {
				fmt.Fprint(w, handoff.Text)
				if handoff.Note != "" {
					cmd.PrintErrln(handoff.Note)
				}
			})
			if err != nil || into == "" {
				return err
			}
			result, err := ask(a, cmd, state.Fill, state.Draft{Session: sessionRef([]string{into}), Text: handoff.Text, Replace: replace})
			if result.Occupied {
				return errors.New("that prompt box holds a draft, which only --replace overwrites")
			}
			return err
		},
	})
	cmd.Flags().BoolVar(&free, "no-summary", false, "leave the summary out, which makes it free")
	cmd.Flags().StringVar(&into, "into", "", "also put it in the prompt box of that `SESSION`")
	cmd.Flags().BoolVar(&replace, "replace", false, "with --into, overwrite a draft")
	return cmd
}
