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
	// opened is the minor finding that is shown in full.
	opened state.FindingKind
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
	if !t.report.get(t.w, state.Audit, state.AuditQuery{Sessions: t.sessions}, t.connections()) {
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
		cards = append(cards, kit.Card(kit.Empty(kit.IconPass, "No findings", words.NothingLeft(report))))
	}
	var minor []kit.Node
	for _, f := range report.Findings {
		if f.Minor {
			minor = append(minor, t.minorRow(f))
		} else {
			cards = append(cards, t.card(f))
		}
	}
	if len(minor) > 0 {
		cards = append(cards, kit.Section(words.AuditMinor, kit.Rows(minor...)))
	}
	if len(report.Dismissed) > 0 {
		cards = append(cards, kit.Section(words.AuditDismissed, kit.Rows(kit.Each(report.Dismissed, t.dismissedRow)...)))
	}
	note := func(text string) kit.Node { return kit.Note(text).Wrap() }
	return kit.Sections(append(cards, kit.Grid(320,
		kit.Section(words.AuditAssumed, kit.Each(report.Assumptions, note)...),
		kit.Section(words.AuditLeftOut, kit.Each(report.BuiltIn, note)...),
	))...)
}

// connections is the report's revision: connecting changes what it advises.
func (t *auditTab) connections() (levels []state.ConnectLevel) {
	for _, account := range t.w.snap.Accounts {
		levels = append(levels, account.Connection.Level)
	}
	return levels
}

func (t *auditTab) card(f state.Finding) kit.Node {
	return kit.Keyed(string(f.Kind), kit.Card(
		kit.Row(
			kit.Grow(kit.Column(kit.Heading(f.Title), kit.Note(words.FindingCount(f))).Gap(1)),
			kit.Text(words.FindingCost(f)).Size(18).Bold(),
		).Gap(kit.Gap).Top(),
		t.body(f),
	))
}

func (t *auditTab) minorRow(f state.Finding) kit.Node {
	isOpen := t.opened == f.Kind
	icon := kit.IconRight
	toggle := func() { t.opened = f.Kind }
	if isOpen {
		icon = kit.IconDown
		toggle = func() { t.opened = "" }
	}
	row := kit.Row(kit.Mark(icon, kit.Muted), kit.Text(f.Title), kit.Grow(kit.Note(words.FindingCount(f))), kit.Text(words.FindingCost(f)))
	return kit.Keyed(string(f.Kind), kit.Column(kit.Tap(toggle, kit.Pad(0, 2, row)), kit.If(isOpen, t.body(f))))
}

func (t *auditTab) dismissedRow(f state.Finding) kit.Node {
	return kit.Keyed(string(f.Kind), kit.Row(
		kit.Grow(kit.Text(f.Title).Tone(kit.Muted)),
		kit.Note(words.FindingCost(f)),
		kit.Button("Bring back", func() { t.setDismissed(f.Kind, false) }).Quiet(),
	))
}

// body is a finding's instances, its remedies, and how it was estimated.
func (t *auditTab) body(f state.Finding) kit.Node {
	instances := kit.Each(f.Instances, func(instance state.Instance) kit.Node { return t.instanceRow(f, instance) })
	remedy := kit.Phrase(f.Remedy).Wrap()
	return kit.Column(
		kit.Fill(kit.Page, 6, kit.Pad(10, 8, kit.Column(instances...).Gap(6))),
		kit.Note(f.Detail).Wrap(),
		replayTable(f.Replay),
		kit.Tint(kit.Good, kit.Pad(10, 8, kit.Column(remedy, t.fixRow(f.Fix)).Gap(6))),
		kit.Row(
			kit.Grow(kit.Note(f.Basis).Wrap()),
			kit.Button("Dismiss", func() { t.setDismissed(f.Kind, true) }).Quiet().Tip("Leaves this kind out until you bring it back"),
		).Gap(kit.Gap),
	)
}

func (t *auditTab) instanceRow(f state.Finding, instance state.Instance) kit.Node {
	open := func() { t.w.open(state.View{Tab: state.TabSession, Session: instance.Session}) }
	source := kit.Tip("Opens "+words.InstanceSource(instance, t.w.now), kit.Link(kit.Note(words.InstanceDay(instance, t.w.now)), open))
	return kit.Row(kit.Grow(kit.Text(instance.Text).Lines(2)), kit.Text(words.InstanceCost(f, instance)), kit.Width(48, source)).Gap(kit.Gap)
}

func (t *auditTab) fixRow(fix *state.Fix) kit.Node {
	if fix == nil {
		return nil
	}
	label := fix.Button.Label
	press := func() { call(t.w, fix.Button.Action(), fix.Button.Args, t.changed) }
	if fix.Button.Op == string(state.Connect) { // The dialog says what connecting costs.
		label += "…"
		press = func() { t.w.askToConnect("") }
	}
	return kit.Row(kit.Grow(kit.Text(fix.Effect).Wrap()), kit.Button(label, press)).Gap(10)
}

func (t *auditTab) setDismissed(kind state.FindingKind, dismissed bool) {
	call(t.w, state.DismissFinding, state.Dismissal{Kind: kind, Dismissed: dismissed}, func(_ string, err error) { t.changed(nil, err) })
}

// changed follows an Action that alters the report.
func (t *auditTab) changed(result any, err error) {
	t.w.tell(result, err)
	t.report.reload()
}
