package window

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// history is the Usage tab's second pane: what was used, by any grouping, and the sessions behind it.
//
// It shows one of two things. A report has a row for each day, model or other group. A list
// of sessions is shown for the grouping by session, for a search, and for a row that has been opened.
// Both take the same filters, and the export is whichever is on the screen.
type history struct {
	w       *Window
	by      state.Grouping
	filters historyFilters
	field   *kit.Field
	// opened is the row whose sessions are shown, and scrolled is where the page was when it was opened.
	opened   *state.UsageRow
	scrolled float32
	// visited is the last session that was opened.
	visited state.PastSession

	report   query[state.UsageQuery, state.UsageReport]
	sessions query[state.SessionsQuery, state.UsageReport]
	// found is what a search shows until it ends. It outlasts a key, so that the list does not flash.
	found   state.UsageReport
	partial string

	groupOrder, sessionOrder historyOrder
}

func newHistory(w *Window) *history {
	h := &history{w: w, by: state.ByDay, filters: historyFilters{w: w, since: "30d"}}
	h.field = kit.NewSearchField("Search prompts, answers and changed files", func(string) { h.sessionOrder.forgetPlaces() })
	h.field.OnEnter(h.visitFirst)
	return h
}

func (h *history) text() string { return strings.TrimSpace(h.field.Value()) }

func (h *history) listsSessions() bool {
	return h.by == state.BySession || h.opened != nil || h.text() != ""
}

func (h *history) inTime() bool { return isInTime(h.by) }

// isInTime is false for the groupings whose rows are names.
func isInTime(by state.Grouping) bool {
	return !slices.Contains([]state.Grouping{state.ByModel, state.ByProject, state.ByClient, state.ByMachine}, by)
}

func (h *history) draw(spent any) kit.Node {
	var body kit.Node
	var export func()
	if h.listsSessions() {
		body, export = h.drawSessions(spent)
	} else {
		body, export = h.drawReport(spent)
	}
	top := kit.Row(kit.Grow(h.field), kit.Button("Export CSV…", export).Icon(kit.IconSave))
	return kit.Sections(kit.Keyed("top", top), kit.Keyed("controls", h.controls()), kit.Keyed("body", body))
}

func (h *history) controls() kit.Node {
	if h.opened != nil {
		back := kit.Button(words.GroupingName(h.by)+"s", h.back).Icon(kit.IconLeft)
		return kit.Row(back, kit.Heading(h.opened.Label), kit.Note(h.filters.summary(h.by)))
	}
	chosen := h.by
	if h.text() != "" {
		chosen = state.BySession
	}
	offered := h.filters.groupings(h.by)
	groupings := kit.Segments(offered, chosen, words.GroupingName, h.group)
	filters := h.filters.buttons()
	if !h.filters.manyClients && !h.filters.manyMachines {
		return kit.Flow(groupings, kit.Row(filters...).Gap(0))
	}
	narrow := kit.Segments(offered, chosen, shortGroupingName, h.group)
	return kit.Column(kit.Responsive(600, groupings, narrow), kit.Flow(filters...)).Gap(6)
}

func shortGroupingName(by state.Grouping) string {
	if by == state.ByWindow {
		return words.PlanWindowShort(state.FiveHour)
	}
	return words.GroupingName(by)
}

func (h *history) group(by state.Grouping) {
	h.by = by
	h.groupOrder = historyOrder{}
	if by != state.BySession {
		h.field.Clear()
	}
}

func (h *history) open(row state.UsageRow) {
	h.opened = &row
	h.scrolled = h.w.Scrolled()
	h.w.ScrollTo(0)
}

func (h *history) back() {
	h.opened = nil
	h.field.Clear()
	h.w.ScrollTo(h.scrolled)
}

// drawReport also gives what exports it, which is nil while there is nothing to export.
func (h *history) drawReport(spent any) (body kit.Node, export func()) {
	asked := state.UsageQuery{By: h.by, Filter: h.filters.filter(), Fill: true}
	if !h.report.get(h.w, state.Usage, asked, spent) {
		return kit.Card(h.report.pending("the history")), nil
	}
	// The chart shows quiet periods too; the table and the export leave them out.
	report := h.report.value
	h.filters.learn(report)
	rows := h.groupOrder.apply(h.w, report.Rows, func(rows []state.UsageRow) []state.UsageRow {
		rows = slices.DeleteFunc(rows, func(row state.UsageRow) bool { return row.Requests == 0 })
		if h.inTime() {
			slices.Reverse(rows)
		}
		if len(rows) > 0 && h.by == state.ByWindow && rows[0].Round == nil {
			return append(rows[1:], rows[0])
		}
		return rows
	})
	lost := lossBanner(report.Loss)
	if len(rows) == 0 {
		nothing := kit.Empty(kit.IconUsage, "No usage in this time", "Each request that Claude Code makes is counted here.", h.filters.widen())
		return kit.Card(lost, nothing, reportNotes(report)), nil
	}
	var aboutWindows kit.Node
	if h.by == state.ByWindow {
		aboutWindows = kit.Note("Peak is how full the limit got. Only windows in which Pitwall saw the limit are listed.").Wrap()
	}
	body = kit.Card(lost, h.chart(report.Rows), h.groupTable(rows, report.Total), aboutWindows, reportNotes(report))
	return body, func() { h.export("by-"+string(h.by), rows) }
}

// chart is only for periods. Names do not fit under bars, so models and projects have theirs in the table.
func (h *history) chart(rows []state.UsageRow) kit.Node {
	if !h.inTime() {
		return nil
	}
	if h.by == state.ByWindow && rows[len(rows)-1].Round == nil { // All the rest would dwarf any one window.
		rows = rows[:len(rows)-1]
	}
	return kit.If(len(rows) > 0, kit.Bars{
		Height: 170, Values: costs(rows),
		Scale: func(usd float64) string { return strings.TrimSuffix(words.USD(usd), ".00") },
		Label: func(i int) string { return axisLabel(rows[i], h.w.now) },
		Tip:   func(i int) string { return usageTip(rows[i]) },
	})
}

// drawSessions is drawReport for a list of sessions.
func (h *history) drawSessions(spent any) (body kit.Node, export func()) {
	asked := state.SessionsQuery{Filter: h.filters.filter(), Text: h.text()}
	if h.opened != nil {
		asked.Filter = *h.opened.Opens
	}
	searching := asked.Text != ""
	if searching {
		spent = nil // A search reads every transcript, which is too much to do at each request.
	} else {
		h.found = state.UsageReport{}
	}
	loaded := h.sessions.get(h.w, state.Sessions, asked, spent)
	report := h.sessions.value
	h.filters.learn(report)
	switch {
	case loaded && searching:
		h.found = report
		h.partial = ""
	case loaded:
	case searching && h.sessions.err == nil:
		report = h.foundSoFar()
	default:
		return kit.Card(h.sessions.pending("the sessions")), nil
	}

	rows := h.sessionOrder.apply(h.w, report.Rows, func(rows []state.UsageRow) []state.UsageRow { return rows })
	switch {
	case len(rows) > 0 && loaded:
		body = h.sessionTable(rows, words.Plural(len(rows), "session"), &report.Total)
		export = func() { h.export("sessions", rows) }
	case len(rows) > 0:
		body = h.sessionTable(rows, "Searching…", nil)
	case !loaded:
		body = kit.Loading("Searching…", h.sessions.progress.Done, h.sessions.progress.Total)
	case searching:
		const where = "A session must hold every word. Commands and their output are not searched, nor are sessions that Claude Code has deleted."
		body = kit.Empty(kit.IconAudit, "No session found", where, kit.If(h.opened == nil, h.filters.widen()))
	default:
		body = kit.Empty(kit.IconSession, "No sessions in this time", "Each session of Claude Code is listed here.", kit.If(h.opened == nil, h.filters.widen()))
	}
	return kit.Card(lossBanner(report.Loss), body, reportNotes(report)), export
}

func (h *history) foundSoFar() state.UsageReport {
	if progress := h.sessions.progress; progress.Partial != "" && progress.Partial != h.partial {
		h.partial = progress.Partial
		h.found, _ = state.Sessions.Partial(progress) // What cannot be read shows as nothing yet.
	}
	return h.found
}

// visit shows a session in the Session tab, which has its review and the command that resumes it.
func (h *history) visit(row state.UsageRow) {
	name := row.Key
	if h.w.snap.Session(name) == nil { // Only its own machine knows one that has ended.
		name = state.OnMachine(row.Machine, name)
	}
	h.visited = state.PastSession{ID: name, Project: row.Project, Title: row.Title}
	h.w.open(state.View{Tab: state.TabSession, Session: name})
}

func (h *history) visitFirst() {
	if rows := h.sessionOrder.shown; h.text() != "" && h.sessions.loaded && len(rows) > 0 {
		h.visit(rows[0])
	}
}

// lossBanner goes above the figures, since the table can be many screens long.
func lossBanner(loss *state.Loss) kit.Node {
	if loss == nil {
		return nil
	}
	return kit.Banner(kit.Warn, words.Lost(*loss), words.LossCause(*loss))
}

func reportNotes(report state.UsageReport) kit.Node {
	return kit.Column(
		unpricedNote(report.Unpriced),
		kit.If(report.SkippedLines > 0, kit.Note(words.DamagedLines(report.SkippedLines))),
		kit.Column(kit.Each(report.Problems, problemBanner)...),
	)
}

func (h *history) export(name string, rows []state.UsageRow) {
	w := h.w
	w.chooseSaveFile(fmt.Sprintf("pitwall-%s-%s.csv", name, w.now.Format(time.DateOnly)), func(path string) {
		var text bytes.Buffer
		err := words.WriteCSV(&text, state.UsageReport{Rows: rows})
		if err == nil {
			err = os.WriteFile(path, text.Bytes(), 0o600)
		}
		w.tell("Saved "+words.Path(path), err)
	})
}

// axisLabel names a row of a usage report under its bar, where a day, week or window is "2 Jan".
func axisLabel(row state.UsageRow, now time.Time) string {
	if row.Round != nil {
		return row.Round.StartsAt.In(now.Location()).Format("2 Jan")
	}
	if date, err := time.Parse(time.DateOnly, row.Key); err == nil {
		return date.Format("2 Jan")
	}
	return row.Label
}
