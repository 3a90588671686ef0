package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The headings of an audit's last parts, and what stands in for its findings.
const (
	AuditMinor     = "Smaller findings"
	AuditDismissed = "Dismissed"
	AuditAssumed   = "Assumptions"
	AuditLeftOut   = "Left out, since Claude Code does it already"
	NoFindings     = "Nothing repeats or wastes enough to be worth a remedy."
)

// AuditScope is "The newest 30 of 112 sessions found · $84.10 in all · 3 Jan to 9 Jan".
func AuditScope(report *state.AuditReport, now time.Time) string {
	scope := Plural(report.Found, "session") + " found"
	if report.Sessions < report.Found {
		scope = "The newest " + Count(report.Sessions) + " of " + scope
	}
	if report.Scripted > 0 {
		scope += ", passing over " + Plural(report.Scripted, "scripted run")
	}
	if report.USD > 0 {
		scope = Join(scope, USD(report.USD)+" in all")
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
	case state.LargeContexts:
		return Plural(f.Sessions, "session")
	case state.CostlySubagents:
		return Plural(f.Count, "subagent") + " in " + Plural(f.Sessions, "session")
	case state.CacheLifetime, state.CostlyModels:
		return Plural(f.Count, "request") + " in " + Plural(f.Sessions, "session")
	default:
		if f.Count == 1 {
			return "once"
		}
		return Plural(f.Count, "time") + " in " + Plural(f.Sessions, "session")
	}
}

// FindingCost is "$0.87 · 12m", without the part that is nothing.
func FindingCost(f state.Finding) string { return cmp.Or(moneyAndTime(f.USD, f.Minutes), Unknown) }

func moneyAndTime(usd *float64, minutes float64) string {
	var spent, lost string
	if usd == nil {
		spent = "unpriced"
	} else if *usd > 0 {
		spent = USD(*usd)
	}
	if minutes > 0 {
		lost = Span(max(time.Duration(minutes*float64(time.Minute)), time.Second))
	}
	return Join(spent, lost)
}

// InstanceCost is "4 times · 48s". It is empty for a finding's only instance, whose figures are the finding's.
func InstanceCost(f state.Finding, instance state.Instance) string {
	if len(f.Instances) == 1 {
		return ""
	}
	repeats := f.Kind == state.RepeatedPrompt || f.Kind == state.RepeatedCommand
	return Join(When(repeats, Plural(instance.Count, "time")), moneyAndTime(instance.USD, instance.Minutes))
}

// InstanceSource is "session 11111111, Tue 15:40".
func InstanceSource(instance state.Instance, now time.Time) string {
	if instance.At.IsZero() {
		return "session " + ShortID(instance.Session)
	}
	return "session " + ShortID(instance.Session) + ", " + Clock(instance.At, now)
}

// InstanceDay is "9 Jan".
func InstanceDay(instance state.Instance, now time.Time) string {
	if instance.At.IsZero() {
		return "Open"
	}
	return instance.At.In(now.Location()).Format("2 Jan")
}

// IdleTrial is "Compact", "Keep warm, then compact" or "Keep warm for 20m, from $0.25".
func IdleTrial(trial state.IdleTrial) string {
	return IdleChoice(trial.Choice) +
		When(trial.KeepWarmFor > 0, " for "+Span(trial.KeepWarmFor)) +
		When(trial.ShortFromUSD > 0, ", from "+USD(trial.ShortFromUSD)) +
		When(trial.Ending == state.IdleCompact, ", then compact")
}

// ReplayTitle introduces the trials of a replay.
func ReplayTitle(replay *state.IdleReplay) string {
	return "What Pitwall would have saved of the " + USD(replay.RewritesUSD) + " that all rewrites after a pause cost"
}

// ReplayShare is a trial's net saving as a part of all the rewrites, or empty for a loss.
func ReplayShare(replay *state.IdleReplay, trial state.IdleTrial) string {
	if trial.NetUSD() <= 0 || replay.RewritesUSD <= 0 {
		return ""
	}
	return Percent(100 * trial.NetUSD() / replay.RewritesUSD)
}

// ReplayLines has one for each trial: "Keep warm: spent $0.90, saved $5.00, net $4.10 · 52%".
func ReplayLines(replay *state.IdleReplay) (lines []string) {
	for _, trial := range replay.Trials {
		lines = append(lines, Join(IdleTrial(trial)+": "+IdleBalance(trial.IdleOutcome), ReplayShare(replay, trial)))
	}
	return lines
}

// ReplayBasis says what a replay assumes.
func ReplayBasis(replay *state.IdleReplay) string {
	best := replay.Best()
	return "The replay takes the machine to be awake, the limits to have room, and each session to stay open after its last request" +
		When(best.AfterLastUSD > 0, ", which costs the best choice "+USD(best.AfterLastUSD)) +
		". A compaction pays for its request, its summary and the rewrite after it, and loses detail that no price covers."
}

// FixCommand says what a Fix brings, and how to apply it from a shell.
func FixCommand(fix *state.Fix) string {
	if fix == nil {
		return ""
	}
	return fix.Effect + " Run `" + fix.Command + "`."
}

// FindingKinds is "cd-prefix, retries".
func FindingKinds(findings []state.Finding) string {
	kinds := make([]string, len(findings))
	for i, f := range findings {
		kinds[i] = string(f.Kind)
	}
	return strings.Join(kinds, ", ")
}

// NothingLeft stands in for the findings of a report that has none to show.
func NothingLeft(report *state.AuditReport) string {
	if len(report.Dismissed) > 0 {
		return "You have dismissed every finding."
	}
	return NoFindings
}

// AuditMarkdown writes an audit as a document. No text from a transcript becomes markup in it.
func AuditMarkdown(report *state.AuditReport, now time.Time) string {
	literal := strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "&", `\&`, "://", `\://`).Replace
	var page strings.Builder
	fmt.Fprintf(&page, "# Claude Code audit\n\n%s.\n", AuditScope(report, now))
	if len(report.Findings) == 0 {
		fmt.Fprintf(&page, "\n%s\n", NothingLeft(report))
	}
	for i, f := range report.Findings {
		fmt.Fprintf(&page, "\n## %d. %s\n\n**%s** · %s\n", i+1, literal(f.Title), literal(FindingCost(f)), FindingCount(f))
		for _, instance := range f.Instances {
			fmt.Fprintf(&page, "\n    %s\n\n", instance.Text) // One indented line is code, whatever it holds.
			fmt.Fprintf(&page, "From %s.\n", literal(Join(InstanceSource(instance, now), InstanceCost(f, instance))))
		}
		if f.Detail != "" {
			fmt.Fprintf(&page, "\n%s\n", literal(f.Detail))
		}
		if f.Replay != nil {
			fmt.Fprintf(&page, "\n%s:\n\n- %s\n\n%s\n", ReplayTitle(f.Replay), literal(strings.Join(ReplayLines(f.Replay), "\n- ")), ReplayBasis(f.Replay))
		}
		fmt.Fprintf(&page, "\n- **Remedy:** %s\n- **Estimate:** %s\n", strings.TrimSpace(f.Remedy+" "+FixCommand(f.Fix)), f.Basis)
	}
	if len(report.Dismissed) > 0 {
		fmt.Fprintf(&page, "\n%s: %s.\n", AuditDismissed, FindingKinds(report.Dismissed))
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
