package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) statusCommands() []*cobra.Command {
	status := withJSON(&cobra.Command{
		Use: "status", Short: "Plan limits and live sessions", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.printStatus(cmd) },
	})
	return []*cobra.Command{status, a.sessionCommand(), a.windowsCommand()}
}

// printStatus is the status command.
func (a *app) printStatus(cmd *cobra.Command) error {
	snap, err := ask(a, cmd, state.Status, state.None{})
	if err != nil {
		return err
	}
	defer warn(cmd, snap.Problems)
	return show(cmd, public.Status(snap), func(w io.Writer) {
		now := clock.Now()
		var rows [][]string
		for _, l := range snap.Limits {
			rows = append(rows, []string{
				strings.TrimSpace(words.AccountName(snap, l.Account) + " " + words.PlanWindowShort(l.Window)),
				words.TextMeter(l.UsedPercent) + " " + words.Join(limitLine(l, now), words.LastTurn(l)),
			})
		}
		table(w, "ll", rows)
		if len(rows) == 0 {
			fmt.Fprintln(w, words.NoLimits(snap))
		}
		fmt.Fprintln(w)
		for i := range snap.Sessions {
			writeSession(w, &snap.Sessions[i], now)
			fmt.Fprintln(w)
		}
		if len(snap.Sessions) == 0 {
			fmt.Fprintf(w, "%s\n\n", noSessions(snap))
		}
		fmt.Fprintln(w, "Today", words.TodayCost(snap.Today))
		if len(snap.Today.Unpriced) > 0 {
			fmt.Fprintln(w, words.Unpriced(snap.Today.Unpriced))
		}
	})
}

func writeSession(w io.Writer, s *state.Session, now time.Time) {
	fmt.Fprintf(w, "%s  %s — %s\n", words.ShortID(s.ID), words.Join(words.SessionName(s), s.Elsewhere), words.SessionState(s))
	model := ""
	if s.Model != nil {
		model = words.Model(*s.Model)
	}
	fmt.Fprintln(w, " ", words.Join(model, words.CacheLine(s, now), "session "+words.SessionCost(s)))
	for _, call := range s.Running {
		fmt.Fprintln(w, "  running", words.Join(words.Call(call), words.Timer(now.Sub(call.StartedAt))))
	}
	for _, shell := range s.Shells {
		fmt.Fprintln(w, "  in the background:", words.Join(shell.Command, words.Timer(now.Sub(shell.StartedAt))))
	}
	var rows [][]string
	for _, agent := range s.Agents {
		end, doing := agent.EndedAt, ""
		if end.IsZero() {
			end = now
		}
		if agent.Doing != nil {
			doing = words.Cut(words.Call(*agent.Doing), 60)
		}
		rows = append(rows, []string{
			strings.Repeat("  ", agent.Depth+1) + "└ " + words.Cut(words.Join(agent.Type, agent.Task), 48), string(agent.State),
			words.Maybe(agent.Model, words.Model), words.Cost(agent.CostUSD), words.Tokens(agent.TokensRead) + " read",
			words.Plural(agent.Steps, "step"), words.Timer(end.Sub(agent.StartedAt)), doing,
		})
	}
	table(w, "lllrrrrl", rows)
}

// warn tells of what may make the figures wrong, where a script's reading of them is not disturbed.
func warn(cmd *cobra.Command, problems []state.Problem) {
	for _, problem := range problems {
		fmt.Fprintf(cmd.ErrOrStderr(), "pitwall: %s. %s\n", strings.TrimSuffix(problem.Text, "."), problem.Remedy)
	}
}
