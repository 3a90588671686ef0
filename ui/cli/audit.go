package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

// auditWidth is where an audit's sentences wrap.
const auditWidth = 92

func (a *app) auditCommand() *cobra.Command {
	var markdown bool
	var query state.AuditQuery
	cmd := withJSON(&cobra.Command{
		Use: "audit", Short: "The friction in past sessions, and its remedies", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			query.Except = os.Getenv(claude.SessionVariable)
			report, err := ask(a, cmd, state.Audit, query)
			if err != nil {
				return err
			}
			return show(cmd, public.Audit(report), func(w io.Writer) {
				if markdown {
					fmt.Fprint(w, words.AuditMarkdown(&report, clock.Now()))
				} else {
					writeAudit(w, &report)
				}
			})
		},
	})
	cmd.Flags().IntVar(&query.Sessions, "sessions", state.DefaultAuditSessions, "read the newest `N` sessions")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

func writeAudit(w io.Writer, report *state.AuditReport) {
	now := clock.Now()
	paragraph := func(text string) {
		if text != "" {
			fmt.Fprintln(w, indented(ansi.Wrap(text, auditWidth, "")))
		}
	}
	fmt.Fprintln(w, words.AuditScope(report, now))
	if report.Sessions == 0 {
		return
	}
	if len(report.Findings) == 0 {
		fmt.Fprintln(w, words.NoFindings)
	}
	for i, f := range report.Findings {
		fmt.Fprintf(w, "\n%2d. %s\n", i+1, words.Join(f.Title, words.FindingCount(f), words.FindingCost(f)))
		fmt.Fprintf(w, "    > %s (%s)\n", f.Example, words.FindingSource(f, now))
		paragraph(f.Detail)
		paragraph("Remedy: " + f.Remedy)
		paragraph("Estimate: " + f.Basis)
	}
	list := func(title string, items []string) {
		fmt.Fprintf(w, "\n%s:\n", title)
		for _, item := range items {
			fmt.Fprintln(w, "  -"+indented(ansi.Wrap(item, auditWidth, ""))[3:])
		}
	}
	list(words.AuditAssumed, report.Assumptions)
	list(words.AuditLeftOut, report.BuiltIn)
	for _, gap := range words.AuditGaps(report) {
		fmt.Fprintln(w, "\n"+gap)
	}
}
