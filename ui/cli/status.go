package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// statusFlags choose the form of the status command.
type statusFlags struct {
	watch, line, waybar bool
}

func (a *app) statusCommands() []*cobra.Command {
	var flags statusFlags
	status := withJSON(&cobra.Command{
		Use: "status", Short: "Plan limits and live sessions, most urgent first", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.status(cmd, flags) },
	})
	status.Flags().BoolVar(&flags.watch, "watch", false, "keep the board on screen; with another form, print a line at each change")
	status.Flags().BoolVar(&flags.line, "line", false, "print one short line, for tmux or another status bar")
	status.Flags().BoolVar(&flags.waybar, "waybar", false, "print that line as waybar's JSON")
	return slices.Concat([]*cobra.Command{status, a.sessionCommand(), a.windowsCommand()}, a.attentionCommands())
}

func (a *app) status(cmd *cobra.Command, flags statusFlags) error {
	asJSON, _ := cmd.Flags().GetBool("json")
	var draw view
	switch {
	case flags.line && flags.waybar, asJSON && (flags.line || flags.waybar):
		return errors.New("give only one of --line, --waybar and --json")
	case flags.line:
		draw = barLine
	case flags.waybar:
		draw = waybarLine
	case flags.watch && asJSON:
		draw = func(snap *state.Snapshot, _ time.Time) string { return jsonLine(public.Status(snap)) }
	case flags.watch:
		return a.watchBoard(cmd)
	default:
		return a.printStatus(cmd)
	}
	if flags.watch {
		return a.watchStatus(cmd, draw)
	}
	snap, err := ask(a, cmd, state.Glance, state.None{})
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), draw(snap, clock.Now()))
	}
	return err
}

func barLine(snap *state.Snapshot, now time.Time) string {
	return redact.Plain(glance.Line(snap, now)) + "\n"
}

var markup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func waybarLine(snap *state.Snapshot, now time.Time) string {
	const tooltipWidth = 90
	board := strings.Join(textBoard{width: tooltipWidth}.lines(snap, now), "\n")
	text := markup.Replace(glance.Line(snap, now))
	return jsonLine(public.Waybar(text, "<tt>"+markup.Replace(board)+"</tt>", glance.Classes(snap), state.FirstLimit(snap.Limits)))
}

// limitName is "5h", after the account's name where there are several.
func limitName(snap *state.Snapshot, l state.Limit) string {
	return strings.TrimSpace(words.PlanName(snap, l.Account) + " " + words.PlanWindowShort(l.Window))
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
		for _, l := range state.LimitsByUrgency(snap.Limits) {
			line := words.Join(words.LimitLine(l, now), words.LastTurn(l))
			rows = append(rows, []string{limitName(snap, l), words.TextMeter(l.UsedPercent) + " " + line})
		}
		table(w, "ll", rows)
		if first := state.FirstLimit(snap.Limits); first == nil {
			fmt.Fprintln(w, words.NoLimits(snap))
		} else if burner := words.Burner(snap, *first); burner != "" {
			fmt.Fprintln(w, burner)
		}
		fmt.Fprintln(w)
		for _, s := range snap.Board() {
			writeSession(w, s, now)
			fmt.Fprintln(w)
		}
		if len(snap.Sessions) == 0 {
			fmt.Fprintf(w, "%s\n\n", noSessions(snap))
		}
		for _, m := range snap.Machines {
			if m.Reach != state.Connected {
				fmt.Fprintf(w, "%s is %s.\n", m.Name, words.Reach(m, now))
			}
		}
		fmt.Fprintln(w, "Today", words.TodayCost(snap.Today))
		if len(snap.Today.Unpriced) > 0 {
			fmt.Fprintln(w, words.Unpriced(snap.Today.Unpriced))
		}
	})
}

// writeHeadline names a session, and says how it stands.
func writeHeadline(w io.Writer, s *state.Session) {
	fmt.Fprintf(w, "%s  %s — %s\n", words.ShortID(s.ID), words.Join(words.SessionName(s), words.OtherClient(s), s.Elsewhere), words.SessionState(s))
	if (s.Attention != "" || s.OutOfReach) && s.Says != "" {
		fmt.Fprintln(w, " ", s.Says)
	}
}

func writeSession(w io.Writer, s *state.Session, now time.Time) {
	writeHeadline(w, s)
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
