package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) attentionCommands() []*cobra.Command {
	return []*cobra.Command{
		withJSON(&cobra.Command{
			Use: "next", Short: "Go to the terminal of the session that most needs you", GroupID: groupAct, Args: cobra.NoArgs,
			RunE: a.next,
		}),
		withJSON(&cobra.Command{
			Use: "dismiss [SESSION]", Short: "Take a session out of those that need you", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
			RunE: a.dismiss,
		}),
	}
}

func (a *app) next(cmd *cobra.Command, _ []string) error {
	visit, err := ask(a, cmd, state.Next, state.None{})
	if err != nil {
		return err
	}
	return show(cmd, public.Next(visit), func(w io.Writer) {
		if visit.Session == nil {
			fmt.Fprintln(w, words.NobodyNeedsYou)
			return
		}
		writeHeadline(w, visit.Session)
		if visit.Whereabouts != "" {
			fmt.Fprintln(w, visit.Whereabouts)
		}
	})
}

func (a *app) dismiss(cmd *cobra.Command, args []string) error {
	if _, err := ask(a, cmd, state.Dismiss, sessionRef(args)); err != nil {
		return err
	}
	const said = "Dismissed."
	return show(cmd, public.Result(said), func(w io.Writer) { fmt.Fprintln(w, said) })
}
