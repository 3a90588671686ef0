package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) doctor(cmd *cobra.Command, _ []string) error {
	checks, err := ask(a, cmd, state.Doctor, state.None{})
	if err != nil {
		return err
	}
	ok := !slices.ContainsFunc(checks, func(d state.Diagnosis) bool { return d.Health == state.HealthFault })
	err = show(cmd, public.Doctor(ok, checks), func(w io.Writer) {
		var rows [][]string
		for _, d := range checks {
			rows = append(rows, []string{string(d.Health), d.Check, d.Text})
			if d.Remedy != "" {
				rows = append(rows, []string{"", "", "→ " + d.Remedy})
			}
		}
		table(w, "lll", rows)
		if ok {
			fmt.Fprintln(w, "\nNothing is broken.")
		}
	})
	if err == nil && !ok {
		return errReported
	}
	return err
}
