package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) ciCommands() []*cobra.Command {
	var watch bool
	cmd := withJSON(&cobra.Command{
		Use:     "ci [DIR]",
		Short:   "A folder's branch, pull request, checks and review threads",
		GroupID: groupLook,
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := dirArg(args)
			if err != nil {
				return err
			}
			report, err := ask(a, cmd, state.CI, dir)
			if err == nil && watch {
				report, err = a.watchCI(cmd, dir, report)
			}
			if err != nil {
				return err
			}
			err = show(cmd, public.CI(report), func(w io.Writer) { writeCI(w, &report, clock.Now()) })
			if err != nil || !watch {
				return err
			}
			if unmet := notGreen(&report); unmet != "" {
				return errors.New(unmet)
			}
			return nil
		},
	})
	cmd.Flags().BoolVar(&watch, "watch", false, "report each check as it finishes, and exit non-zero unless they pass")
	return []*cobra.Command{cmd}
}

// watchCI waits for the checks to end. What happens meanwhile goes to stderr under --json.
func (a *app) watchCI(cmd *cobra.Command, dir string, report state.RepoReport) (state.RepoReport, error) {
	out := cmd.OutOrStdout()
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		out = cmd.ErrOrStderr()
	}
	if report.Settled() {
		return report, nil
	}
	fmt.Fprintf(out, "Watching %s: %s\n", report.Branch, cmp.Or(report.Trouble, words.CheckTally(&report.Repo)))
	defer fmt.Fprintln(out)
	for !report.Settled() {
		next, err := ask(a, cmd, state.FollowCI, dir)
		if err != nil && a.own == nil && cmd.Context().Err() == nil {
			next, err = ask(a, cmd, state.CI, dir) // The tray may have quit.
		}
		if err != nil {
			return report, err
		}
		if next.Branch != report.Branch {
			return report, fmt.Errorf("%s is no longer checked out", report.Branch)
		}
		if next.Trouble != "" && next.Trouble != report.Trouble && !next.Stuck {
			fmt.Fprintln(out, next.Trouble)
		}
		for _, c := range next.FinishedSince(&report.Repo) {
			fmt.Fprintln(out, checkMark(c.Bucket), words.Join(c.Label, words.CheckState(c), words.CheckTime(c, clock.Now())))
		}
		report = next
	}
	return report, nil
}

func writeCI(w io.Writer, report *state.RepoReport, now time.Time) {
	r := &report.Repo
	fmt.Fprintln(w, words.Join(cmp.Or(r.Name, report.Git.Name), words.TreeLine(report.Git)))
	if r.Trouble != "" {
		fmt.Fprintln(w, words.RepoTrouble(r, now))
	}
	if r.PR != nil {
		fmt.Fprintf(w, "%s\n%s\n", words.Join(words.PRName(r.PR), r.PR.Title, words.PRReview(r.PR), words.PRMerge(r.PR)), r.PR.URL)
	} else if none := words.NoPR(r); none != "" {
		fmt.Fprintln(w, words.Capital(none))
	}
	if r.Issue != nil {
		fmt.Fprintln(w, "Issue", words.IssueLine(r.Issue))
	}
	if r.Commit != "" {
		fmt.Fprintf(w, "\nChecks on %s: %s\n", words.ShortCommit(r.Commit), words.Join(words.CheckTally(r), "read "+words.Ago(r.ReadAt, now)))
		rows := make([][]string, len(r.Checks))
		for i, c := range r.Checks {
			rows[i] = []string{checkMark(c.Bucket) + " " + words.Cut(c.Label, 60), words.CheckState(c), words.CheckTime(c, now), c.URL}
		}
		table(w, "llrl", rows)
	}
	if len(r.Threads) > 0 {
		fmt.Fprintf(w, "\n%s\n", words.ThreadsWaiting(r))
	}
	for _, t := range r.Threads {
		fmt.Fprintln(w, words.Join(words.ThreadPlace(t), t.Author, words.Ago(t.At, now)))
		fmt.Fprintf(w, "  > %s\n  %s\n", strings.ReplaceAll(t.Text, "\n", "\n  > "), t.URL)
	}
}

func checkMark(bucket state.Bucket) string {
	switch bucket {
	case state.CheckPassed:
		return "✓"
	case state.CheckFailed:
		return "✗"
	case state.CheckPending:
		return "●"
	default:
		return "-"
	}
}
