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
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// whereFlags choose the windows that `where` reports on. Left out, they choose the current ones.
type whereFlags struct {
	window string
	past   int
	on     string
}

func (a *app) windowsCommand() *cobra.Command {
	var flags whereFlags
	cmd := withJSON(&cobra.Command{
		Use: "where", Short: "Which sessions used up the 5-hour and weekly limits, now or in the past", GroupID: groupLook, Args: cobra.NoArgs,
		Example: "  pitwall where\n  pitwall where --window 7d --past 1\n  pitwall where --window 5h --on 2027-01-04",
		RunE: func(cmd *cobra.Command, _ []string) error {
			reports, err := a.chosenWindows(cmd, flags)
			if err != nil {
				return err
			}
			snap, err := ask(a, cmd, state.Status, state.None{})
			if err != nil {
				return err
			}
			return show(cmd, public.Where(reports), func(w io.Writer) { writeWindows(w, snap, reports, flags) })
		},
	})
	cmd.Flags().StringVar(&flags.window, "window", "", "only the windows of that `LENGTH`: 5h or 7d")
	cmd.Flags().IntVar(&flags.past, "past", 0, "the last `N` windows of each kind that have ended, newest first")
	cmd.Flags().StringVar(&flags.on, "on", "", "the windows that were open on that `DAY`, such as 2027-01-04 or yesterday")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return refuseBoth(cmd, "past", "on") }
	return cmd
}

// check gives the day that the flags name, if any.
func (f whereFlags) check() (day time.Time, err error) {
	switch {
	case !slices.Contains([]string{"", "5h", "7d"}, f.window):
		return day, fmt.Errorf("--window is 5h or 7d, not %q", f.window)
	case f.past < 0:
		return day, errors.New("--past cannot be negative")
	case f.on == "":
		return day, nil
	}
	day, _, err = clock.Between(f.on, "", clock.Now())
	if err != nil || day.IsZero() {
		return day, fmt.Errorf("--on takes a day such as 2027-01-04 or yesterday, not %q", f.on)
	}
	return clock.Midnight(day, 0), nil
}

func (f whereFlags) wants(window state.PlanWindow) bool {
	return strings.HasPrefix(words.PlanWindowShort(window), f.window)
}

// chosenWindows gives current windows before past ones.
func (a *app) chosenWindows(cmd *cobra.Command, flags whereFlags) (reports []state.PlanWindowReport, err error) {
	day, err := flags.check()
	if err != nil {
		return nil, err
	}
	unwanted := func(window state.PlanWindow, start time.Time) bool {
		startsLater := flags.on != "" && !start.Before(clock.Midnight(day, 1))
		return startsLater || !flags.wants(window)
	}
	if flags.past == 0 && !day.After(clock.Now()) {
		reports, err = ask(a, cmd, state.PlanWindows, state.None{})
		reports = slices.DeleteFunc(reports, func(r state.PlanWindowReport) bool { return unwanted(r.Limit.Window, r.StartsAt) })
	}
	wantsPast := flags.past > 0 || flags.on != ""
	if err != nil || !wantsPast {
		return reports, err
	}
	rounds, err := ask(a, cmd, state.PastRounds, day)
	if err != nil {
		return nil, err
	}
	taken := map[[2]string]int{}
	for _, round := range slices.Backward(rounds) {
		kind := [2]string{round.Account, string(round.Window)}
		hasEnough := flags.past > 0 && taken[kind] == flags.past
		if hasEnough || unwanted(round.Window, round.StartsAt) {
			continue
		}
		taken[kind]++
		report, err := ask(a, cmd, state.PastWindow, round)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func writeWindows(w io.Writer, snap *state.Snapshot, reports []state.PlanWindowReport, flags whereFlags) {
	switch {
	case len(reports) > 0:
	case flags == whereFlags{}:
		fmt.Fprintln(w, words.NoLimits(snap))
		return
	default:
		fmt.Fprintln(w, "Pitwall knows of no such window. It sees the limits only from the time that you run `pitwall connect`.")
		return
	}
	for _, report := range reports {
		writeWindow(w, snap, report, clock.Now())
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, words.HowShared)
}

func writeWindow(w io.Writer, snap *state.Snapshot, report state.PlanWindowReport, now time.Time) {
	limit := report.Limit
	standing := words.LimitLine(limit, now)
	if report.Ended {
		standing = words.Join(words.WindowSpan(report.StartsAt, limit.ResetsAt, now), words.WindowResult(limit.UsedPercent, report.ReachedAt, now))
	}
	fmt.Fprintln(w, words.Join(words.PlanName(snap, limit.Account), words.PlanWindowName(limit.Window), standing))
	if burner := words.Burner(snap, limit); burner != "" {
		fmt.Fprintln(w, "Right now,", burner)
	}
	points := func(percent float64) string { return fmt.Sprintf("%6.1f%%", percent) }
	var rows [][]string
	for _, share := range report.Shares {
		rows = append(rows, []string{points(share.Percent), words.USD(share.CostUSD), share.Label})
		for _, part := range share.Parts {
			if len(share.Parts) > 1 || part.Kind != state.ShareMain {
				rows = append(rows, []string{points(part.Percent), words.USD(part.CostUSD), "  " + part.Label})
			}
		}
	}
	if report.UnassignedPercent > 0 {
		rows = append(rows, []string{points(report.UnassignedPercent), "", words.UsedElsewhere})
	}
	table(w, "rrl", rows)
}
