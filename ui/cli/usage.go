package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) usageCommand() *cobra.Command {
	var by, since, until string
	var asCSV bool
	cmd := withJSON(&cobra.Command{
		Use: "usage", Short: "Tokens and list-price cost over all history", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query, err := usageQuery(by, since, until)
			if err != nil {
				return err
			}
			report, err := ask(a, cmd, state.Usage, query)
			if err != nil {
				return err
			}
			defer warn(cmd, report.Problems)
			if asCSV {
				defer writeGaps(cmd.ErrOrStderr(), report)
				return words.WriteCSV(cmd.OutOrStdout(), report)
			}
			return show(cmd, public.Usage(report), func(w io.Writer) { writeUsage(w, query.By, report) })
		},
	})
	cmd.Flags().StringVar(&by, "by", string(state.ByDay), "a row for each day, week, month, model, project or session")
	cmd.Flags().StringVar(&since, "since", "", "the first local day, as 2027-01-31")
	cmd.Flags().StringVar(&until, "until", "", "the last local day, which is included")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	cmd.MarkFlagsMutuallyExclusive("csv", "json")
	groupings := each(state.Groupings, func(g state.Grouping) string { return string(g) })
	_ = cmd.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(groupings, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	return cmd
}

func usageQuery(by, since, until string) (query state.UsageQuery, err error) {
	day := func(flag, text string, after int) (time.Time, error) {
		if text == "" {
			return time.Time{}, nil
		}
		for _, layout := range []string{"2006-1-2", "20060102"} {
			if date, err := time.Parse(layout, text); err == nil {
				return clock.Midnight(time.Date(date.Year(), date.Month(), date.Day(), 12, 0, 0, 0, time.Local), after), nil
			}
		}
		return time.Time{}, fmt.Errorf("--%s %q is not a date such as 2027-01-31", flag, text)
	}
	query.By = state.Grouping(by)
	if query.Since, err = day("since", since, 0); err != nil {
		return query, err
	}
	if query.Until, err = day("until", until, 1); err != nil {
		return query, err
	}
	if until != "" && !query.Until.After(query.Since) {
		return query, errors.New("--until is before --since")
	}
	return query, nil
}

func writeUsage(w io.Writer, by state.Grouping, report state.UsageReport) {
	defer writeGaps(w, report)
	if len(report.Rows) == 0 {
		fmt.Fprintln(w, "No usage recorded.")
		return
	}
	cells := func(label string, t state.Totals) []string {
		return []string{
			label, words.Count(t.Requests), words.Count(t.Input), words.Count(t.Output),
			words.Count(t.CacheRead), words.Count(t.Written()), words.Cost(t.CostUSD),
		}
	}
	rows := [][]string{{words.Capital(string(by)), "Requests", "Input", "Output", "Cache read", "Cache write", "Cost"}}
	for _, row := range report.Rows {
		if by == state.ByDay || by == state.ByModel {
			row.Label = row.Key
		}
		rows = append(rows, cells(row.Label, row.Totals))
	}
	table(w, "lrrrrrr", append(rows, cells("Total", report.Total)))
}

// writeGaps says what a report's figures leave out.
func writeGaps(w io.Writer, report state.UsageReport) {
	if report.Loss != nil {
		fmt.Fprintf(w, "%s. %s\n", words.Lost(*report.Loss), words.LossCause(*report.Loss))
	}
	if len(report.Unpriced) > 0 {
		fmt.Fprintln(w, words.Unpriced(report.Unpriced))
	}
	if report.SkippedLines > 0 {
		fmt.Fprintf(w, "Skipped %s that could not be read.\n", words.Plural(report.SkippedLines, "transcript line"))
	}
}
