package window

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// historyFilters is the range, project, model, client and machine that the history is narrowed to. It holds what the
// command line's flags would, and reads the range as they do.
type historyFilters struct {
	w               *Window
	since, until    string
	project, model  choice
	client, machine choice
	// manyClients and manyMachines are set if the history has more than one to choose from.
	manyClients, manyMachines bool
	// choices fills the menu that is open.
	choices query[state.UsageQuery, state.UsageReport]
}

// A choice is a project, a model, a client or a machine, as a report's row names it. The zero value is all of them.
type choice struct{ key, label string }

var ranges = []struct{ label, since, until string }{
	{"Today", "today", ""},
	{"Yesterday", "yesterday", "yesterday"},
	{"Last 7 days", "7d", ""},
	{"Last 30 days", "30d", ""},
	{"Last 90 days", "90d", ""},
	{"All time", "", ""},
}

func (f *historyFilters) filter() state.Filter {
	since, until, _ := clock.Between(f.since, f.until, f.w.now) // The dialog lets no bad range through.
	return state.Filter{Since: since, Until: until, Project: f.project.key, Model: f.model.key, Client: state.ClientName(f.client.key), Machine: f.machine.key}
}

// learn notes what there is to choose from. A report that has yet to come says nothing.
func (f *historyFilters) learn(report state.UsageReport) {
	if len(report.Machines) > 0 {
		f.manyClients = len(report.Clients) > 1
		f.manyMachines = len(report.Machines) > 1
	}
}

// groupings are those worth offering, and the one that is chosen.
func (f *historyFilters) groupings(chosen state.Grouping) []state.Grouping {
	return slices.DeleteFunc(slices.Clone(state.Groupings), func(by state.Grouping) bool {
		hasOneRow := (by == state.ByClient && !f.manyClients) || (by == state.ByMachine && !f.manyMachines)
		return hasOneRow && by != chosen
	})
}

func (f *historyFilters) rangeName() string {
	for _, r := range ranges {
		if r.since == f.since && r.until == f.until {
			return r.label
		}
	}
	filter := f.filter()
	return words.Days(filter.Since, filter.Until)
}

// summary says what else narrows the sessions of an opened row.
func (f *historyFilters) summary(by state.Grouping) string {
	return words.Join(
		words.When(!isInTime(by), f.rangeName()),
		words.When(by != state.ByProject, f.project.label),
		words.When(by != state.ByModel, f.model.label),
		words.When(by != state.ByClient, f.client.label),
		words.When(by != state.ByMachine, f.machine.label),
	)
}

func (f *historyFilters) buttons() []kit.Node {
	button := func(label string, narrows bool, items func() []kit.Item) kit.Node {
		b := kit.Button(words.Cut(label, 26), func() { f.w.Menu(280, items) }).Icon(kit.IconDown)
		if !narrows {
			b = b.Quiet()
		}
		return kit.Inset(0, 4, 0, 0, b)
	}
	chooser := func(by state.Grouping, chosen *choice) kit.Node {
		return button(cmp.Or(chosen.label, "All "+string(by)+"s"), chosen.key != "", func() []kit.Item { return f.items(by, chosen) })
	}
	buttons := []kit.Node{
		button(f.rangeName(), f.since != "" || f.until != "", f.rangeItems),
		chooser(state.ByProject, &f.project),
		chooser(state.ByModel, &f.model),
	}
	if f.manyClients || f.client.key != "" {
		buttons = append(buttons, chooser(state.ByClient, &f.client))
	}
	if f.manyMachines || f.machine.key != "" {
		buttons = append(buttons, chooser(state.ByMachine, &f.machine))
	}
	return buttons
}

// widen is the button that drops every filter, if there is any.
func (f *historyFilters) widen() kit.Node {
	return kit.If(f.filter() != state.Filter{}, kit.Button("Look in all history", func() {
		f.setRange("", "")
		f.project = choice{}
		f.model = choice{}
		f.client = choice{}
		f.machine = choice{}
	}))
}

func (f *historyFilters) setRange(since, until string) {
	f.since = since
	f.until = until
}

func (f *historyFilters) rangeItems() (items []kit.Item) {
	for _, r := range ranges {
		items = append(items, kit.Item{Label: r.label, Chosen: r.label == f.rangeName(), Pick: func() { f.setRange(r.since, r.until) }})
	}
	return append(items, kit.Item{Label: "Other dates…", Pick: f.askForDates})
}

// items offers those of a grouping that were used in the range, dearest first.
func (f *historyFilters) items(by state.Grouping, chosen *choice) []kit.Item {
	item := func(c choice, label, note string) kit.Item {
		return kit.Item{Label: label, Note: note, Chosen: c.key == chosen.key, Pick: func() { *chosen = c }}
	}
	items := []kit.Item{item(choice{}, "All "+string(by)+"s", "")}
	inRange := f.filter()
	asked := state.UsageQuery{By: by, Filter: state.Filter{Since: inRange.Since, Until: inRange.Until}}
	switch loaded := f.choices.get(f.w, state.Usage, asked, nil); {
	case f.choices.err != nil:
		items = append(items, kit.Item{Label: words.Capital(f.choices.err.Error())})
	case !loaded:
		items = append(items, kit.Item{Label: "Reading the history…"})
	}
	for _, row := range f.choices.value.Rows {
		items = append(items, item(choice{row.Key, row.Label}, row.Label, words.Cost(row.CostUSD)))
	}
	return items
}

func (f *historyFilters) askForDates() {
	since := kit.NewField(1, "The beginning", func(string) {})
	until := kit.NewField(1, "Today", func(string) {})
	shown := f.filter()
	since.Show(words.When(!shown.Since.IsZero(), shown.Since.Format(time.DateOnly)))
	until.Show(words.When(!shown.Until.IsZero(), shown.Until.Add(-time.Second).Format(time.DateOnly)))
	var mistake string
	f.w.Open(func(dismiss func()) kit.Dialog {
		apply := func() {
			mistake = mistakeInDates(since.Value(), until.Value(), f.w.now)
			if mistake == "" {
				f.setRange(since.Value(), until.Value())
				dismiss()
			}
		}
		since.OnEnter(apply)
		until.OnEnter(apply)
		return kit.Dialog{
			Title: "Choose the dates",
			Body: kit.Column(
				kit.Row(kit.Grow(kit.Column(kit.Note("First day"), since).Gap(3)), kit.Grow(kit.Column(kit.Note("Last day"), until).Gap(3))),
				kit.Note("Write a date such as 2027-01-31, or 14d for the last 14 days.").Wrap(),
				kit.Text(mistake).Size(12).Tone(kit.Bad).Wrap(),
			),
			Buttons: []kit.Node{kit.Button("Cancel", dismiss), kit.Button("Apply", apply).Primary()},
		}
	})
	since.Focus()
}

// mistakeInDates names the field that is wrong as the dialog does, if any is.
func mistakeInDates(since, until string, now time.Time) string {
	_, _, inFirst := clock.Between(since, "", now)
	switch _, _, err := clock.Between(since, until, now); {
	case err == nil:
		return ""
	case inFirst != nil:
		return "The first day is not a date."
	case errors.Is(err, clock.ErrBackwards):
		return "The last day is before the first."
	default:
		return "The last day is not a date."
	}
}
