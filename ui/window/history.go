package window

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// history is the Usage tab's chart and table, by any grouping.
type history struct {
	w  *Window
	by state.Grouping
	// days is how far back it reaches, and 0 for all.
	days   int
	report query[state.UsageQuery, state.UsageReport]
	order  kit.Order[state.UsageRow]
}

// mostBars is how many models, projects or sessions the chart shows; the table has them all.
const mostBars = 12

func (h *history) byPeriod() bool {
	return h.by == state.ByDay || h.by == state.ByWeek || h.by == state.ByMonth
}

func (h *history) draw(spent any) kit.Node {
	w := h.w
	loaded := h.report.get(w, state.Usage, lastDays(h.by, h.days, w.now), spent)
	if !loaded {
		h.order = kit.Order[state.UsageRow]{}
	}
	span := func(days int) string {
		if days == 0 {
			return "All"
		}
		return words.Plural(days, "day")
	}
	// The chart shows quiet periods too; the table and the export leave them out.
	report := h.report.value
	used := report
	used.Rows = slices.DeleteFunc(slices.Clone(report.Rows), func(row state.UsageRow) bool { return row.Requests == 0 })
	head := kit.Column(
		kit.Row(
			kit.Grow(kit.Heading("History")),
			kit.Button("Export CSV…", func() { h.export(used) }).Icon(kit.IconSave).Quiet().Enabled(len(used.Rows) > 0),
		),
		kit.Flow(
			kit.Segments(
				state.Groupings,
				h.by,
				func(by state.Grouping) string { return words.Capital(string(by)) },
				func(by state.Grouping) { h.by = by },
			),
			kit.Segments([]int{7, 30, 90, 0}, h.days, span, func(days int) { h.days = days }),
		),
	).Gap(4)
	lost := lossBanner(report.Loss)
	switch {
	case !loaded:
		// The space is so that the page does not jump while the answer comes.
		return kit.Card(head, h.report.pending("the history"), kit.Space(420))
	case len(used.Rows) == 0:
		return kit.Card(
			head,
			lost,
			kit.Empty(kit.IconUsage, "No usage in this time", "Each request that Claude Code makes is counted here."),
			reportNotes(report),
		)
	default:
		return kit.Card(head, lost, h.chart(report.Rows), h.table(used), reportNotes(report))
	}
}

func (h *history) chart(rows []state.UsageRow) kit.Node {
	if !h.byPeriod() {
		rows = rows[:min(len(rows), mostBars)]
	}
	return kit.Bars{
		Height: 170, Values: costs(rows),
		Scale: func(usd float64) string { return strings.TrimSuffix(words.USD(usd), ".00") },
		Label: func(i int) string { return axisLabel(rows[i]) },
		Tip:   func(i int) string { return usageTip(rows[i]) },
	}
}

func (h *history) table(report state.UsageReport) kit.Node {
	rows := slices.Clone(report.Rows)
	if h.byPeriod() {
		slices.Reverse(rows)
	} else {
		rows = h.order.Keep(h.w.PointerOverPage(), rows, func(row state.UsageRow) string { return row.Key })
	}
	line := func(style func(string) *kit.Label, name string, cells ...string) kit.Node {
		row := func(width float32, cells []string) kit.Node {
			nodes := []kit.Node{kit.Grow(style(name))}
			for _, cell := range cells {
				nodes = append(nodes, figureCell(width, style(cell)))
			}
			return kit.Row(nodes...).Gap(4)
		}
		return kit.Responsive(640, row(76, cells), row(70, cells[1:]))
	}
	figures := func(style func(string) *kit.Label, name string, t state.Totals) kit.Node {
		return line(
			style,
			name,
			words.Count(t.Requests),
			words.Tokens(t.Input),
			words.Tokens(t.Output),
			words.Tokens(t.CacheRead),
			words.Tokens(t.Written()),
			words.Cost(t.CostUSD),
		)
	}
	return kit.Column(
		line(kit.Note, words.Capital(string(h.by)), "Requests", "Input", "Output", "Cache read", "Cache write", "Cost"),
		figures(func(text string) *kit.Label { return kit.Text(text).Bold() }, "Total", report.Total),
		kit.Rule(),
		kit.List(len(rows), 26, func(i int) kit.Node { return figures(kit.Text, rows[i].Label, rows[i].Totals) }),
	).Gap(6)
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

func (h *history) export(report state.UsageReport) {
	w := h.w
	home, _ := os.UserHomeDir() // With no home, the file goes to the current folder.
	dir := filepath.Join(home, "Downloads")
	if _, err := os.Stat(dir); err != nil {
		dir = home
	}
	name := fmt.Sprintf("pitwall-by-%s-%s.csv", h.by, w.now.Format(time.DateOnly))
	w.askForPath("Export as CSV", "The rows of the table, unrounded.", "Save", filepath.Join(dir, name), func(path string, done func(error)) {
		if strings.HasPrefix(filepath.ToSlash(path), "~/") {
			path = path[2:]
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(home, path)
		}
		finish := func(err error) {
			done(err)
			if err == nil {
				w.Toast("Saved " + words.Path(path))
			}
		}
		if err := saveCSV(path, os.O_EXCL, report); !errors.Is(err, fs.ErrExist) {
			finish(err)
			return
		}
		w.Confirm("Replace the file?", words.Path(path)+" exists already.", "Replace", func() { finish(saveCSV(path, os.O_TRUNC, report)) })
	})
}

func saveCSV(path string, flag int, report state.UsageReport) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(words.WriteCSV(file, report), file.Close())
}

// axisLabel names a row of a usage report under its bar, where a day or week is "2 Jan".
func axisLabel(row state.UsageRow) string {
	if date, err := time.Parse(time.DateOnly, row.Key); err == nil {
		return date.Format("2 Jan")
	}
	return row.Label
}
