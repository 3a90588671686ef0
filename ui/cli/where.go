package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) windowsCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "where", Short: "Where the current plan windows went, as an estimate", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			reports, err := ask(a, cmd, state.PlanWindows, state.None{})
			if err != nil {
				return err
			}
			snap, err := ask(a, cmd, state.Status, state.None{})
			if err != nil {
				return err
			}
			return show(cmd, public.Where(reports), func(w io.Writer) { writeWindows(w, snap, reports) })
		},
	})
}

func writeWindows(w io.Writer, snap *state.Snapshot, reports []state.PlanWindowReport) {
	if len(reports) == 0 {
		fmt.Fprintln(w, words.NoLimits(snap))
		return
	}
	points := func(percent float64) string { return fmt.Sprintf("%6.1f%%", percent) }
	for _, report := range reports {
		limit := report.Limit
		fmt.Fprintln(w, words.Join(words.AccountName(snap, limit.Account), words.PlanWindowName(limit.Window), limitLine(limit, clock.Now())))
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
			rows = append(rows, []string{points(report.UnassignedPercent), "", "Elsewhere, such as claude.ai or another machine"})
		}
		table(w, "rrl", rows)
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "Shares are estimates, apportioned by list-price cost.")
}
