package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"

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
	var markdown, all bool
	var dismiss, restore, apply string
	var query state.AuditQuery
	cmd := withJSON(&cobra.Command{
		Use: "audit", Short: "Where past sessions lost money and time, and what would help", GroupID: groupLook, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if kind := cmp.Or(dismiss, restore); kind != "" {
				return say(a, cmd, state.DismissFinding, state.Dismissal{Kind: state.FindingKind(kind), Dismissed: dismiss != ""})
			}
			query.Except = os.Getenv(claude.SessionVariable)
			report, err := ask(a, cmd, state.Audit, query)
			if err != nil {
				return err
			}
			if apply != "" {
				return a.applyFix(cmd, report.Findings, state.FindingKind(apply))
			}
			return show(cmd, public.Audit(report), func(w io.Writer) {
				if markdown {
					fmt.Fprint(w, words.AuditMarkdown(&report, clock.Now()))
				} else {
					writeAudit(w, &report, all)
				}
			})
		},
	})
	flags := cmd.Flags()
	flags.IntVar(&query.Sessions, "sessions", state.DefaultAuditSessions, "read the newest `N` sessions")
	flags.BoolVar(&markdown, "markdown", false, "print Markdown")
	flags.BoolVar(&all, "all", false, "print the smaller findings in full")
	flags.StringVar(&dismiss, "dismiss", "", "leave that `KIND` of finding out from now on")
	flags.StringVar(&restore, "restore", "", "bring back a dismissed `KIND`")
	flags.StringVar(&apply, "apply", "", "apply Pitwall's own remedy for that `KIND`")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.MarkFlagsMutuallyExclusive("dismiss", "restore", "apply", "markdown")
	return cmd
}

// applyFix does what the button on a finding's card does.
func (a *app) applyFix(cmd *cobra.Command, findings []state.Finding, kind state.FindingKind) error {
	at := slices.IndexFunc(findings, func(f state.Finding) bool { return f.Kind == kind && f.Fix != nil })
	if at < 0 {
		return fmt.Errorf("the audit has nothing to apply for %q", kind)
	}
	button := findings[at].Fix.Button
	result, err := ask(a, cmd, button.Action(), button.Args)
	if err != nil {
		return err
	}
	said, _ := result.(string)
	said = cmp.Or(said, "Switched on.")
	return show(cmd, public.Result(said), func(w io.Writer) { fmt.Fprintln(w, said) })
}

func writeFinding(w io.Writer, number int, f state.Finding) {
	paragraph := func(text string) {
		if text != "" {
			fmt.Fprintln(w, indented(ansi.Wrap(text, auditWidth, "")))
		}
	}
	fmt.Fprintf(w, "\n%2d. %s\n", number, findingLine(f))
	for _, instance := range f.Instances {
		fmt.Fprintf(w, "    > %s (%s)\n", instance.Text, words.Join(words.InstanceCost(f, instance), words.InstanceSource(instance, clock.Now())))
	}
	paragraph(f.Detail)
	if f.Replay != nil {
		paragraph(words.ReplayTitle(f.Replay) + ":")
		for _, line := range words.ReplayLines(f.Replay) {
			fmt.Fprintln(w, "      "+line)
		}
		paragraph(words.ReplayBasis(f.Replay))
	}
	paragraph("Remedy: " + f.Remedy)
	if f.Fix != nil {
		paragraph(f.Fix.Effect)
		fmt.Fprintln(w, "    $ "+f.Fix.Command)
	}
	paragraph("Estimate: " + f.Basis)
}

func findingLine(f state.Finding) string {
	return words.Join(f.Title, words.FindingCount(f), words.FindingCost(f)) + " (" + string(f.Kind) + ")"
}

// writeAudit gives a minor finding one line, unless all are wanted in full.
func writeAudit(w io.Writer, report *state.AuditReport, all bool) {
	fmt.Fprintln(w, words.AuditScope(report, clock.Now()))
	if report.Sessions == 0 {
		return
	}
	if len(report.Findings) == 0 {
		fmt.Fprintln(w, words.NothingLeft(report))
	}
	var minor []string
	for i, f := range report.Findings {
		if f.Minor && !all {
			minor = append(minor, findingLine(f))
		} else {
			writeFinding(w, i+1, f)
		}
	}
	list := func(title string, items []string) {
		fmt.Fprintf(w, "\n%s:\n", title)
		for _, item := range items {
			fmt.Fprintln(w, "  -"+indented(ansi.Wrap(item, auditWidth, ""))[3:])
		}
	}
	if len(minor) > 0 {
		list(words.AuditMinor+", which --all spells out", minor)
	}
	if len(report.Dismissed) > 0 {
		fmt.Fprintf(w, "\n%s: %s. --restore KIND brings one back.\n", words.AuditDismissed, words.FindingKinds(report.Dismissed))
	}
	list(words.AuditAssumed, report.Assumptions)
	list(words.AuditLeftOut, report.BuiltIn)
	for _, gap := range words.AuditGaps(report) {
		fmt.Fprintln(w, "\n"+gap)
	}
}
