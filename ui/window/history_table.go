package window

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// A column is one of the figures at the right of a table of the history.
type column struct {
	heading string
	width   float32
	// minor columns are left out of a narrow table.
	minor bool
	// value is what it sorts by.
	value func(*state.UsageRow) float64
	text  func(row *state.UsageRow, now time.Time) string
	// draw, if set, draws a row's cell in place of its text.
	draw func(*state.UsageRow) kit.Node
}

func countColumn(heading string, width float32, minor bool, count func(state.Totals) int64, write func(int64) string) column {
	return column{
		heading: heading, width: width, minor: minor,
		value: func(r *state.UsageRow) float64 { return float64(count(r.Totals)) },
		text:  func(r *state.UsageRow, _ time.Time) string { return write(count(r.Totals)) },
	}
}

var (
	requestsColumn = countColumn("Requests", 76, true, func(t state.Totals) int64 { return t.Requests }, words.Count[int64])
	inputColumn    = countColumn("Input", 60, true, func(t state.Totals) int64 { return t.Input }, words.Tokens)
	outputColumn   = countColumn("Output", 66, false, func(t state.Totals) int64 { return t.Output }, words.Tokens)
	readColumn     = countColumn("Cache read", 86, false, func(t state.Totals) int64 { return t.CacheRead }, words.Tokens)
	writeColumn    = countColumn("Cache write", 90, true, func(t state.Totals) int64 { return t.Written() }, words.Tokens)
	costColumn     = column{
		heading: "Cost", width: 78,
		value: func(r *state.UsageRow) float64 { return *cmp.Or(r.CostUSD, new(-1.0)) },
		text:  func(r *state.UsageRow, _ time.Time) string { return words.Cost(r.CostUSD) },
	}
	lastColumn = column{
		heading: "Last used", width: 96,
		value: func(r *state.UsageRow) float64 { return float64(r.LastAt.UnixMilli()) },
		text:  func(r *state.UsageRow, now time.Time) string { return words.Dated(r.LastAt, now) },
	}
	peakColumn = column{
		heading: "Peak", width: 56,
		value: func(r *state.UsageRow) float64 { return cmp.Or(r.Round, &state.Round{PeakPercent: -1}).PeakPercent },
		draw: func(r *state.UsageRow) kit.Node {
			if r.Round == nil {
				return nil
			}
			peak := kit.Text(words.Percent(r.Round.PeakPercent))
			if !r.Round.ReachedAt.IsZero() {
				peak.Tone(kit.Bad).Bold()
			}
			return peak
		},
	}
)

// shareColumn draws each row's part of the total cost.
func shareColumn(total state.Totals) column {
	return column{heading: "Share", width: 124, value: costColumn.value, draw: func(r *state.UsageRow) kit.Node {
		if r.CostUSD == nil || total.CostUSD == nil || *total.CostUSD == 0 {
			return nil
		}
		share := *r.CostUSD / *total.CostUSD
		return kit.Row(kit.Width(72, kit.Meter(share, kit.Accent).Thin()), figureCell(44, kit.Note(sharePoints(100*share)))).Gap(2)
	}}
}

// asMinor gives the column for a table that has a better use for a narrow window.
func (c column) asMinor() column {
	c.minor = true
	return c
}

// historyOrder is the order of a table's rows: the report's own, or that of the heading that was
// clicked. It sorts once for each answer, not for each drawing, and rows hold still under the pointer.
type historyOrder struct {
	heading  string
	compare  func(a, b *state.UsageRow) int
	reversed bool

	// shown is made from the answer that starts at source, and is sorted unless it was held.
	shown  []state.UsageRow
	source *state.UsageRow
	held   bool
	places kit.Order[state.UsageRow]
}

// apply gives the rows to show. prepare takes a copy of the answer's rows, and gives those to sort.
func (o *historyOrder) apply(w *Window, rows []state.UsageRow, prepare func([]state.UsageRow) []state.UsageRow) []state.UsageRow {
	if len(rows) == 0 {
		*o = historyOrder{heading: o.heading, compare: o.compare, reversed: o.reversed}
		return nil
	}
	hovered := w.PointerOverPage()
	if o.source == &rows[0] && (hovered || !o.held) {
		return o.shown
	}
	// Other rows are another answer altogether, which has no places to keep.
	sorted := prepare(slices.Clone(rows))
	o.held = hovered && len(sorted) == len(o.shown)
	if o.compare != nil {
		slices.SortStableFunc(sorted, func(a, b state.UsageRow) int {
			if o.reversed {
				return o.compare(&b, &a)
			}
			return o.compare(&a, &b)
		})
	}
	o.source = &rows[0]
	o.shown = o.places.Keep(o.held, sorted, func(row state.UsageRow) string { return row.Key })
	return o.shown
}

func (o *historyOrder) forgetPlaces() {
	o.source = nil
	o.shown = nil
}

// headingCell is a heading that sorts by compare, and the other way at the next click.
func (o *historyOrder) headingCell(heading string, descending bool, compare func(a, b *state.UsageRow) int) kit.Node {
	label := kit.Note(heading)
	var arrow kit.Node
	if o.heading == heading {
		label.Tone(kit.Plain)
		arrow = kit.Mark(kit.IconUp, kit.Muted)
		if o.reversed {
			arrow = kit.Mark(kit.IconDown, kit.Muted)
		}
	}
	return kit.Tap(func() {
		if o.heading == heading {
			descending = !o.reversed
		}
		*o = historyOrder{heading: heading, compare: compare, reversed: descending}
	}, kit.Pad(0, 3, kit.Row(arrow, label).Gap(1)))
}

// A historyTable lays out the lines of one table.
type historyTable struct {
	now     time.Time
	order   *historyOrder
	columns []column
	// endWidth is that of the mark or button that ends each row.
	endWidth float32
}

func (t historyTable) line(name kit.Node, cell func(column) kit.Node, end kit.Node) kit.Node {
	wide := []kit.Node{kit.Grow(name)}
	narrow := slices.Clone(wide)
	for _, c := range t.columns {
		node := kit.Width(c.width, kit.Right(cell(c)))
		wide = append(wide, node)
		narrow = append(narrow, kit.If(!c.minor, node))
	}
	end = kit.Width(t.endWidth, kit.Right(end))
	return kit.Pad(6, 0, kit.Responsive(720, kit.Row(append(wide, end)...).Gap(2), kit.Row(append(narrow, end)...).Gap(2)))
}

func (t historyTable) headings(name kit.Node) kit.Node {
	return t.line(kit.Row(name), func(c column) kit.Node {
		return t.order.headingCell(c.heading, true, func(a, b *state.UsageRow) int { return cmp.Compare(c.value(a), c.value(b)) })
	}, nil)
}

// total has no figures while totals is nil.
func (t historyTable) total(name string, totals *state.Totals) kit.Node {
	return t.line(kit.Text(name).Bold(), func(c column) kit.Node {
		if totals == nil || c.text == nil {
			return nil
		}
		return kit.Text(c.text(&state.UsageRow{Totals: *totals}, t.now)).Bold()
	}, nil)
}

func (t historyTable) row(row *state.UsageRow, name, end kit.Node) kit.Node {
	return t.line(name, func(c column) kit.Node {
		if c.draw != nil {
			return c.draw(row)
		}
		return kit.Text(c.text(row, t.now))
	}, end)
}

func byLabel(a, b *state.UsageRow) int {
	return cmp.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
}

func (h *history) groupTable(rows []state.UsageRow, total state.Totals) kit.Node {
	t := historyTable{now: h.w.now, order: &h.groupOrder, endWidth: 22}
	t.columns = []column{requestsColumn, inputColumn, outputColumn, readColumn, writeColumn, costColumn}
	compare := func(a, b *state.UsageRow) int { return cmp.Compare(a.Key, b.Key) }
	switch h.by {
	case state.ByWindow:
		t.columns = []column{peakColumn, requestsColumn, inputColumn, outputColumn, readColumn.asMinor(), writeColumn, costColumn}
	case state.ByModel, state.ByClient, state.ByMachine:
		t.columns = []column{shareColumn(total), requestsColumn, inputColumn, outputColumn, readColumn.asMinor(), writeColumn, costColumn}
		compare = byLabel
	case state.ByProject:
		t.columns = []column{shareColumn(total), lastColumn, requestsColumn, outputColumn.asMinor(), readColumn.asMinor(), costColumn}
		compare = byLabel
	}
	return kit.Column(
		t.headings(t.order.headingCell(words.GroupingName(h.by), false, compare)),
		t.total("Total", &total),
		kit.Rule(),
		kit.List(len(rows), 28, func(i int) kit.Node {
			row := &rows[i]
			name := kit.Tip(words.When(h.by == state.ByProject, words.Path(row.Key)), kit.Text(row.Label))
			return kit.Keyed(row.Key, kit.Tap(func() { h.open(*row) }, t.row(row, name, disclosure(false))))
		}),
	).Gap(5)
}

func (h *history) sessionTable(rows []state.UsageRow, count string, total *state.Totals) kit.Node {
	t := historyTable{now: h.w.now, order: &h.sessionOrder, columns: []column{lastColumn, requestsColumn, costColumn}, endWidth: 36}
	height := float32(46)
	if rows[0].Match != nil {
		height = 72
	}
	return kit.Column(
		t.headings(t.order.headingCell("Session", false, byLabel)),
		t.total(count, total),
		kit.Rule(),
		kit.List(len(rows), height, func(i int) kit.Node { return kit.Keyed(rows[i].Key, h.sessionRow(t, &rows[i])) }),
	).Gap(5)
}

func (h *history) sessionRow(t historyTable, row *state.UsageRow) kit.Node {
	title := kit.Text(row.Title)
	if row.Title == "" {
		title = kit.Text(words.Untitled(*row)).Tone(kit.Muted)
	}
	isLive := h.w.snap.Session(row.Key) != nil
	owner := words.When(row.Client != "" && row.Client != state.ClaudeCode, words.ClientName(row.Client))
	place := kit.Note(words.Join(words.On(row.Project, row.Machine), owner, row.Branch, words.When(row.Title == "", words.ShortID(row.Key))))
	lines := []kit.Node{title, kit.Row(kit.If(isLive, kit.Note("Live").Tone(kit.Accent)), place).Gap(6)}
	if match := row.Match; match != nil {
		where := kit.Note(words.Capital(string(match.In)))
		lines = append(lines, kit.Row(kit.Width(46, where), kit.Grow(kit.Marked(kit.Note(match.Line).Tone(kit.Plain), match.Marks))).Gap(2))
	}
	name := kit.Column(lines...).Gap(0)
	if row.Resume == "" && !isLive && row.Machine == "" {
		return t.row(row, name, nil)
	}
	resume := kit.If(!isLive && row.Resume != "", h.w.copyButton("", row.Resume).Quiet().Tip("Copy the command that resumes it"))
	return kit.Tap(func() { h.visit(*row) }, t.row(row, name, resume))
}
