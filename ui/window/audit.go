package window

import (
	"strconv"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// auditTab shows the findings in the newest sessions. It reads them when it opens, and does not follow them.
type auditTab struct {
	w        *Window
	sessions int
	report   query[state.AuditQuery, state.AuditReport]
}

func init() { registerTab(state.TabAudit, newAuditTab) }

func newAuditTab(w *Window) tab { return &auditTab{w: w, sessions: state.DefaultAuditSessions} }

func (t *auditTab) icon() kit.Icon { return kit.IconAudit }

func (t *auditTab) figure() (string, kit.Tone) { return "", kit.Muted }

func (t *auditTab) toolbar() kit.Node {
	return kit.Row(
		kit.Note("Sessions"),
		kit.Segments([]int{10, state.DefaultAuditSessions, 100}, t.sessions, strconv.Itoa, func(n int) { t.sessions = n }),
		kit.Button("Copy as Markdown", func() {
			t.w.Copy(words.AuditMarkdown(&t.report.value, t.w.now))
		}).Icon(kit.IconCopy).Enabled(t.report.loaded),
	)
}

func (t *auditTab) draw() kit.Node {
	if !t.report.get(t.w, state.Audit, state.AuditQuery{Sessions: t.sessions}, nil) {
		return t.report.pending("past sessions")
	}
	report := &t.report.value
	if report.Sessions == 0 {
		return kit.Empty(
			kit.IconAudit,
			"No sessions to audit",
			"After a few sessions with Claude Code, this tab shows what keeps costing you time and money.",
		)
	}
	cards := []kit.Node{kit.Note(words.AuditScope(report, t.w.now))}
	for _, gap := range words.AuditGaps(report) {
		cards = append(cards, kit.Banner(kit.Warn, "Part of the history is missing", gap))
	}
	if len(report.Findings) == 0 {
		cards = append(cards, kit.Card(kit.Empty(kit.IconPass, "No findings", words.NoFindings)))
	}
	for i, finding := range report.Findings {
		cards = append(cards, kit.Keyed(strconv.Itoa(i), t.finding(finding, report.Findings[0].Worth())))
	}
	note := func(text string) kit.Node { return kit.Note(text).Wrap() }
	return kit.Sections(append(cards, kit.Grid(320,
		kit.Section(words.AuditAssumed, kit.Each(report.Assumptions, note)...),
		kit.Section(words.AuditLeftOut, kit.Each(report.BuiltIn, note)...),
	))...)
}

func (t *auditTab) finding(f state.Finding, most float64) kit.Node {
	source := kit.Link(kit.Note(words.FindingSource(f, t.w.now)), func() { t.w.open(state.View{Tab: state.TabSession, Session: f.ExampleSession}) })
	return kit.Card(
		kit.Row(
			kit.Grow(kit.Column(kit.Heading(f.Title), kit.Note(words.FindingCount(f))).Gap(1)),
			kit.Width(130, kit.Column(kit.Heading(words.FindingCost(f)).Right(), kit.Meter(f.Worth()/max(most, 0.01), kit.Accent).Thin()).Gap(6)),
		).Top(),
		kit.Fill(kit.Page, 6, kit.Pad(10, 7, kit.Row(kit.Grow(kit.Text(f.Example).Lines(2)), source).Gap(12))),
		kit.Text(f.Detail).Wrap(),
		kit.Row(kit.Width(60, kit.Text("Remedy").Bold().Tone(kit.Good)), kit.Grow(kit.Text(f.Remedy).Wrap())).Top(),
		kit.Row(kit.Width(60, kit.Note("Estimate")), kit.Grow(kit.Note(f.Basis).Wrap())).Top(),
	)
}
