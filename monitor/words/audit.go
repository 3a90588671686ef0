package words

import (
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The headings of an audit's last parts, and what stands in for its findings.
const (
	AuditAssumed = "Assumptions"
	AuditLeftOut = "Left out, since Claude Code does it already"
	NoFindings   = "Nothing repeats or wastes enough to be worth a remedy."
)

// AuditScope is "The newest 30 of 112 sessions found · 3 Jan to 9 Jan".
func AuditScope(report *state.AuditReport, now time.Time) string {
	scope := Plural(report.Found, "session") + " found"
	if report.Sessions < report.Found {
		scope = "The newest " + Count(report.Sessions) + " of " + scope
	}
	if report.From.IsZero() {
		return scope
	}
	from := report.From.In(now.Location()).Format("2 Jan")
	to := report.To.In(now.Location()).Format("2 Jan")
	if from == to {
		return Join(scope, from)
	}
	return Join(scope, from+" to "+to)
}

// AuditGaps says what could not be read.
func AuditGaps(report *state.AuditReport) (gaps []string) {
	for _, problem := range report.Unreadable {
		gaps = append(gaps, "Not read: "+problem)
	}
	if report.SkippedLines > 0 {
		gaps = append(gaps, DamagedLines(report.SkippedLines))
	}
	return gaps
}

// DamagedLines counts the transcript lines that were passed over.
func DamagedLines(lines int64) string {
	return Plural(lines, "transcript line") + " could not be read."
}

// FindingCount is "14 times in 6 sessions".
func FindingCount(f state.Finding) string {
	switch f.Kind {
	case state.UnusedMCP:
		return "loaded in " + Plural(f.Sessions, "session")
	case state.CacheLifetime:
		return Plural(f.Count, "request") + " in " + Plural(f.Sessions, "session")
	default:
		if f.Count == 1 {
			return "once"
		}
		return Plural(f.Count, "time") + " in " + Plural(f.Sessions, "session")
	}
}

// FindingCost is "12m · $0.87", without the part that is nothing.
func FindingCost(f state.Finding) string {
	var lost, spent string
	if f.Minutes > 0 {
		lost = Span(max(time.Duration(f.Minutes*float64(time.Minute)), time.Second))
	}
	if f.USD == nil {
		spent = "unpriced"
	} else if *f.USD > 0 {
		spent = USD(*f.USD)
	}
	if lost+spent == "" {
		return Unknown
	}
	return Join(lost, spent)
}

// FindingSource is "session 11111111, Tue 15:40".
func FindingSource(f state.Finding, now time.Time) string {
	if f.ExampleAt.IsZero() {
		return "session " + ShortID(f.ExampleSession)
	}
	return "session " + ShortID(f.ExampleSession) + ", " + Clock(f.ExampleAt, now)
}

// AuditMarkdown writes an audit as a document. No text from a transcript becomes markup in it.
func AuditMarkdown(report *state.AuditReport, now time.Time) string {
	literal := strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "&", `\&`, "://", `\://`).Replace
	var page strings.Builder
	fmt.Fprintf(&page, "# Claude Code audit\n\n%s.\n", AuditScope(report, now))
	if len(report.Findings) == 0 {
		fmt.Fprintf(&page, "\n%s\n", NoFindings)
	}
	for i, f := range report.Findings {
		fmt.Fprintf(&page, "\n## %d. %s\n\n**%s** · %s\n", i+1, literal(f.Title), literal(FindingCost(f)), FindingCount(f))
		fmt.Fprintf(&page, "\n    %s\n\n", f.Example) // One indented line is code, whatever it holds.
		fmt.Fprintf(&page, "From %s.", literal(FindingSource(f, now)))
		if f.Detail != "" {
			fmt.Fprintf(&page, " %s", literal(f.Detail))
		}
		fmt.Fprintf(&page, "\n\n- **Remedy:** %s\n- **Estimate:** %s\n", f.Remedy, f.Basis)
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&page, "\n## %s\n\n- %s\n", title, literal(strings.Join(items, "\n- ")))
		}
	}
	list(AuditAssumed, report.Assumptions)
	list(AuditLeftOut, report.BuiltIn)
	list("Gaps", AuditGaps(report))
	return page.String()
}
