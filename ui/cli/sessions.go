package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) sessionsCommand() *cobra.Command {
	var flags historyFlags
	cmd := withJSON(&cobra.Command{
		Use: "sessions [TEXT]", Short: "List or search past and live sessions", GroupID: groupLook,
		Long: "List sessions, newest first. With TEXT, list those that hold all of its words in their\n" +
			"prompts, answers, title, branch or changed files.",
		Example:           "  pitwall sessions --since 7d\n  pitwall sessions retry queue --project api",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			filter, err := flags.filter()
			if err != nil {
				return err
			}
			query := state.SessionsQuery{Filter: filter, Text: strings.Join(args, " ")}
			asJSON, _ := cmd.Flags().GetBool("json")
			report, printed, err := a.findSessions(cmd, query, !asJSON && !flags.asCSV)
			if err != nil {
				return err
			}
			return flags.show(cmd, report, public.Sessions(report.Rows), func(w io.Writer) {
				writeSessions(w, report.Rows[printed:])
				writeSessionsTotal(w, query, report)
			})
		},
	})
	flags.addTo(cmd)
	return cmd
}

// findSessions asks for the sessions. If early is set it prints the first as they are found, and says how many.
func (a *app) findSessions(cmd *cobra.Command, query state.SessionsQuery, early bool) (report state.UsageReport, printed int, err error) {
	indexing, wipe := withProgress(cmd.Context())
	indexed := sync.OnceFunc(wipe)
	defer indexed()
	ctx := state.WithProgress(indexing, func(p state.Progress) {
		soFar, searching := state.Sessions.Partial(p)
		if !searching {
			state.Report(indexing, p)
			return
		}
		indexed()
		if early {
			writeSessions(cmd.OutOrStdout(), soFar.Rows[printed:])
			printed = len(soFar.Rows)
		}
	})
	report, err = state.Sessions.Call(ctx, a.backend(ctx), query)
	return report, printed, err
}

// writeSessions has columns of a fixed width, since it does not know the rows that are still to come.
func writeSessions(w io.Writer, rows []state.UsageRow) {
	for _, row := range rows {
		title := cmp.Or(words.Cut(row.Title, 70), "("+strings.ToLower(words.Untitled(row))+")")
		fmt.Fprintf(w, "%-16s  %-8s  %8s  %s\n", localMinute(row.LastAt), words.ShortID(row.Key), words.Cost(row.CostUSD),
			words.Join(words.On(row.Project, row.Machine), title))
		if row.Match != nil {
			fmt.Fprintf(w, "    %s: %s\n", row.Match.In, row.Match.Line)
		}
	}
}

func writeSessionsTotal(w io.Writer, query state.SessionsQuery, report state.UsageReport) {
	defer writeGaps(w, report)
	switch {
	case len(report.Rows) > 0:
		fmt.Fprintf(w, "\n%s, %s. `pitwall session ID` shows one, with the command that resumes it.\n",
			words.Plural(len(report.Rows), "session"), words.Cost(report.Total.CostUSD))
	case strings.TrimSpace(query.Text) != "":
		fmt.Fprintf(w, "No session%s holds all of those words.\n", words.When(query.Filter != state.Filter{}, " within those filters"))
	default:
		fmt.Fprintln(w, noneRecorded("sessions", query.Filter))
	}
}
