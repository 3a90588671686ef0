package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := withJSON(&cobra.Command{
		Use: "doctor", Short: "Check everything that Pitwall needs, and say how to fix what is wrong", GroupID: groupSet,
		Args: cobra.NoArgs, RunE: a.doctor,
	})
	cmd.Flags().Bool("report", false, "print what a bug report needs, with no prompt, secret, name or path")
	return cmd
}

func (a *app) doctor(cmd *cobra.Command, _ []string) error {
	if wanted, _ := cmd.Flags().GetBool("report"); wanted {
		return a.bugReport(cmd)
	}
	checks, err := ask(a, cmd, state.Doctor, state.None{})
	if err != nil {
		return err
	}
	ok := !anyIs(checks, state.HealthFault)
	err = show(cmd, public.Doctor(ok, checks), func(w io.Writer) {
		var rows [][]string
		for _, d := range checks {
			rows = append(rows, []string{string(d.Health), d.Check, d.Text})
			if d.Remedy != "" {
				rows = append(rows, []string{"", "", "→ " + d.Remedy})
			}
		}
		table(w, "lll", rows)
		switch {
		case !ok:
		case anyIs(checks, state.HealthUnknown):
			fmt.Fprintln(w, "\nNothing that could be checked is broken.")
		default:
			fmt.Fprintln(w, "\nNothing is broken.")
		}
	})
	if err == nil && !ok {
		return errReported
	}
	return err
}

func anyIs(checks []state.Diagnosis, health state.Health) bool {
	return slices.ContainsFunc(checks, func(d state.Diagnosis) bool { return d.Health == health })
}

// bugReport succeeds whatever the checks find, since it is run when something is wrong.
func (a *app) bugReport(cmd *cobra.Command) error {
	report, err := ask(a, cmd, state.BugReport, state.None{})
	if err != nil {
		return err
	}
	return show(cmd, public.BugReport(report), func(w io.Writer) { fmt.Fprint(w, report) })
}
