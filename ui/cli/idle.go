package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

const whenIdleHelp = `Choose what Pitwall does when a cache that is worth a warning is about to go cold.

  warn       send a notification
  keep-warm  renew the cache with a small request, for up to cache.keep_warm_for
  compact    compact the session while that is still cheap

With a SESSION the choice is that session's alone, and "default" takes it back. With none it is the
default for all. With no argument, the command says what holds, and what that has cost and saved.
The last two choices spend usage while you are away, and need the tray and the mod.`

func (a *app) warmCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "warm [SESSION]", Short: "Renew a session's cache once, for the price of reading it", GroupID: groupAct, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return say(a, cmd, state.Warm, sessionRef(args)) },
	})
}

func (a *app) whenIdleCommand() *cobra.Command {
	var tryAgain bool
	cmd := withJSON(&cobra.Command{
		Use: "when-idle [warn|keep-warm|compact] [SESSION]", Short: "Choose what is done before a cache goes cold", Long: whenIdleHelp,
		GroupID: groupAct, Args: cobra.MaximumNArgs(2),
		ValidArgsFunction: completeEach([]string{string(state.IdleWarn), string(state.IdleKeepWarm), string(state.IdleCompact)}),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case tryAgain && len(args) > 0:
				return errors.New("--try-again takes no choice and no session")
			case tryAgain:
				return say(a, cmd, state.TryWarmAgain, state.None{})
			case len(args) == 0:
				return a.showWhenIdle(cmd)
			}
			order := state.IdleOrder{Choice: state.IdleChoice(args[0])}
			if len(args) > 1 {
				order.Session = new(sessionRef(args[1:]))
			}
			return say(a, cmd, state.SetWhenIdle, order)
		},
	})
	cmd.Flags().BoolVar(&tryAgain, "try-again", false, "keep caches warm again where a renewal did not hold")
	return cmd
}

func (a *app) showWhenIdle(cmd *cobra.Command) error {
	report, err := ask(a, cmd, state.IdleStatus, state.None{})
	if err != nil {
		return err
	}
	snap, err := ask(a, cmd, state.Status, state.None{})
	if err != nil {
		return err
	}
	return show(cmd, public.WhenIdle(report, snap.Sessions), func(w io.Writer) { printWhenIdle(w, report, snap, time.Now()) })
}

func printWhenIdle(w io.Writer, report state.IdleReport, snap *state.Snapshot, now time.Time) {
	fmt.Fprintf(w, "Default: %s. Before a cache goes cold, Pitwall %s.\n", report.Choice, words.IdleEffect(report.Choice, report.KeepWarmFor, report.Ending))
	if !report.Acting {
		fmt.Fprintln(w, words.IdleNeedsTray)
	}
	for _, miss := range report.Misses {
		fmt.Fprintln(w, words.WarmMiss(miss, now), "`pitwall when-idle --try-again` does that.")
	}
	for _, s := range snap.Board() {
		idle := s.WhenIdle
		if news := words.IdleNews(idle); idle.Own || news != "" {
			fmt.Fprintf(w, "  %s  %s: %s\n", words.ShortID(s.ID), words.SessionName(s), words.Join(string(idle.Choice), news))
		}
	}
	if outcome := report.Outcome; outcome.Acted() {
		fmt.Fprintf(w, "\nLast %d days: %s\n%s\n%s\n", state.IdleDays, words.IdleBalance(outcome), words.IdleCounts(outcome), words.IdleBasis(outcome))
	}
}
