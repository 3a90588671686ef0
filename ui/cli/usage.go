package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) usageCommand() *cobra.Command {
	var by string
	var flags historyFlags
	cmd := withJSON(&cobra.Command{
		Use: "usage", Short: "Tokens used and their cost at list prices, by day, model, project and more", GroupID: groupLook,
		Args:    refuseGrouping,
		Example: "  pitwall usage --by project --since 7d\n  pitwall usage --project shop --model opus --csv",
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := flags.filter()
			if err != nil {
				return err
			}
			query := state.UsageQuery{By: groupingOf(by), Filter: filter}
			report, err := ask(a, cmd, state.Usage, query)
			if err != nil {
				return err
			}
			return flags.show(cmd, report, public.Usage(report), func(w io.Writer) { writeUsage(w, query, report) })
		},
	})
	cmd.Flags().StringVar(&by, "by", string(state.ByDay), "a row for each `GROUP`: day, week, month, window (of 5 hours), model, project, session, client or machine")
	flags.addTo(cmd)
	groupings := each(state.Groupings, func(g state.Grouping) string { return string(g) })
	_ = cmd.RegisterFlagCompletionFunc("by", cobra.FixedCompletions(groupings, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	return cmd
}

// groupingOf also takes a grouping as people say it, such as "Projects" or "daily". Any other is left
// as it is, for the error to name.
func groupingOf(typed string) state.Grouping {
	name := strings.Replace(strings.ToLower(typed), "daily", "day", 1)
	for _, by := range state.Groupings {
		if slices.Contains([]string{string(by), string(by) + "s", string(by) + "ly"}, name) {
			return by
		}
	}
	return state.Grouping(typed)
}

// refuseGrouping takes no argument, and says how to ask for what was probably meant.
func refuseGrouping(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if by := groupingOf(args[0]); slices.Contains(state.Groupings, by) {
		return fmt.Errorf("usage takes only flags; try `pitwall usage --by %s`", by)
	}
	return fmt.Errorf("usage takes only flags, and not %q; see `pitwall usage --help`", args[0])
}

// refuseBoth says in plain words what cobra's own check of exclusive flags does not.
func refuseBoth(cmd *cobra.Command, one, other string) error {
	if cmd.Flags().Changed(one) && cmd.Flags().Changed(other) {
		return fmt.Errorf("give --%s or --%s, not both", one, other)
	}
	return nil
}

// historyFlags are those that `usage` and `sessions` share.
type historyFlags struct {
	since, until, project, model, window string
	client, machine                      string
	asCSV                                bool
}

func (f *historyFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.since, "since", "", "from that `DAY` on: 2027-01-31, yesterday, or 7d for the last seven days")
	flags.StringVar(&f.until, "until", "", "up to and including that `DAY`")
	flags.StringVar(&f.project, "project", "", "only that `PROJECT`: its name, or any folder in it")
	flags.StringVar(&f.model, "model", "", "only that `MODEL`: its id, or a part such as opus")
	flags.StringVar(&f.client, "client", "", "only that `CLIENT`: claude or codex")
	flags.StringVar(&f.machine, "machine", "", "only that `MACHINE`: its name, or "+state.LocalMachine+" for this one")
	flags.StringVar(&f.window, "window", "", "only one 5-hour window, by the `KEY` that usage --by window --csv gives it")
	flags.BoolVar(&f.asCSV, "csv", false, "print CSV")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return refuseBoth(cmd, "csv", "json") }
}

func (f *historyFlags) filter() (filter state.Filter, err error) {
	filter = state.Filter{Project: f.project, Model: f.model, Window: f.window, Client: state.ClientName(strings.ToLower(f.client)), Machine: f.machine}
	filter.Since, filter.Until, err = clock.Between(f.since, f.until, clock.Now())
	if errors.Is(err, clock.ErrBackwards) {
		return filter, errors.New("--until is before --since")
	}
	// The tray, which may be the one to answer, runs in another folder.
	if first, _, _ := strings.Cut(filepath.ToSlash(f.project), "/"); err == nil && (first == "." || first == "..") {
		filter.Project, err = filepath.Abs(f.project)
	}
	return filter, err
}

// show prints a report in the form that was asked for.
func (f *historyFlags) show(cmd *cobra.Command, report state.UsageReport, document public.Document, text func(io.Writer)) error {
	defer warn(cmd, report.Problems)
	if f.asCSV {
		defer writeGaps(cmd.ErrOrStderr(), report)
		return words.WriteCSV(cmd.OutOrStdout(), report)
	}
	return show(cmd, document, text)
}

// minuteLayout is of a fixed width, and sorts.
const minuteLayout = "2006-01-02 15:04"

func localMinute(t time.Time) string { return words.When(!t.IsZero(), t.Local().Format(minuteLayout)) }

// noneRecorded does not let a filter that nothing passes look like an empty history.
func noneRecorded(what string, filter state.Filter) string {
	return "No " + what + " recorded" + words.When(filter != state.Filter{}, " within those filters") + "."
}

func writeUsage(w io.Writer, query state.UsageQuery, report state.UsageReport) {
	by := query.By
	defer writeGaps(w, report)
	if len(report.Rows) == 0 {
		fmt.Fprintln(w, noneRecorded("usage", query.Filter))
		return
	}
	figures := func(label string, t state.Totals) []string {
		return []string{
			label, words.Count(t.Requests), words.Count(t.Input), words.Count(t.Output),
			words.Count(t.CacheRead), words.Count(t.Written()), words.Cost(t.CostUSD),
		}
	}
	header := []string{words.Capital(string(by)), "Requests", "Input", "Output", "Cache read", "Cache write", "Cost"}
	switch by {
	case state.ByWindow:
		header = append(header, "Peak")
	case state.ByProject:
		header = append(header, "Last used", "Folder")
	case state.BySession:
		header = append(header, "Last used", "Title")
	}
	rows := [][]string{header}
	for _, row := range report.Rows {
		cells := figures(row.Label, row.Totals)
		switch {
		case by == state.ByDay, by == state.ByModel, by == state.ByClient, by == state.ByMachine:
			cells[0] = row.Key
		case by == state.ByProject:
			cells = append(cells, localMinute(row.LastAt), words.Path(row.Key))
		case by == state.BySession:
			cells[0] = words.Join(words.On(row.Project, row.Machine), words.ShortID(row.Key))
			cells = append(cells, localMinute(row.LastAt), words.Cut(row.Title, 60))
		case row.Round != nil:
			cells = append(cells, words.Percent(row.Round.PeakPercent))
		}
		rows = append(rows, cells)
	}
	table(w, "lrrrrrrll", append(rows, figures("Total", report.Total)))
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
