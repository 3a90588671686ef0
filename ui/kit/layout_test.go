package kit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestWhereEachNodeIsPainted(t *testing.T) {
	seen := boxes{}
	p := seen.probe
	// Each Node is given that width, and the height that it asks for.
	cases := []struct {
		name   string
		node   Node
		width  float32
		height float32
		want   boxes
	}{
		{
			"a row centres its children on one line", Row(p("a", 30, 10), p("b", 50, 20)), 200, 20,
			boxes{"a": {0, 5, 30, 10}, "b": {38, 0, 50, 20}},
		},
		{
			"a row aligns them by their tops", Row(p("a", 30, 10), p("b", 50, 20)).Top().Gap(2), 200, 20,
			boxes{"a": {0, 0, 30, 10}, "b": {32, 0, 50, 20}},
		},
		{
			"a column gives each child its full width", Column(p("a", 30, 10), p("b", 50, 20)).Gap(4), 200, 34,
			boxes{"a": {0, 0, 200, 10}, "b": {0, 14, 200, 20}},
		},
		{
			"what is absent takes no gap",
			Column(nil, p("a", 30, 10), Text(""), Row(), Flow(), Pad(5, 5, nil), If(false, Space(9)), p("b", 30, 10)), 200, 28,
			boxes{"a": {0, 0, 200, 10}, "b": {0, 18, 200, 10}},
		},
		{
			"growing children share what is left", Row(Grow(p("a", 500, 10)), p("b", 40, 10), Grow(p("c", 1, 10))).Gap(10), 300, 10,
			boxes{"a": {0, 0, 120, 10}, "b": {130, 0, 40, 10}, "c": {180, 0, 120, 10}},
		},
		{
			"a growing child keeps its minimum in a full row", Row(p("a", 500, 10), Grow(p("b", 1, 10))).Gap(0), 200, 10,
			boxes{"a": {0, 0, 128, 10}, "b": {128, 0, 72, 10}},
		},
		{
			"a full row shrinks its widest children evenly", Row(p("a", 20, 10), p("b", 300, 10), p("c", 75, 10), p("d", 900, 10)).Gap(0), 295, 10,
			boxes{"a": {0, 0, 20, 10}, "b": {20, 0, 100, 10}, "c": {120, 0, 75, 10}, "d": {195, 0, 100, 10}},
		},
		{
			"a set width never shrinks", Row(Width(150, p("a", 10, 10)), p("b", 100, 10)).Gap(0), 200, 10,
			boxes{"a": {0, 0, 150, 10}, "b": {150, 0, 50, 10}},
		},
		{
			"no child gets less than nothing", Row(Width(150, nil), p("a", 100, 10)).Gap(0), 100, 10,
			boxes{"a": {150, 0, 0, 10}},
		},
		{"right", Right(p("a", 30, 10)), 200, 10, boxes{"a": {170, 0, 30, 10}}},
		{"centre", Centre(p("a", 30, 10)), 200, 10, boxes{"a": {85, 0, 30, 10}}},
		{"at most", MaxWidth(100, p("a", 30, 10)), 200, 10, boxes{"a": {50, 0, 100, 10}}},
		{"inset", Inset(1, 2, 3, 4, p("a", 30, 10)), 200, 14, boxes{"a": {4, 1, 194, 10}}},
		{"wide from its width up", Responsive(200, p("wide", 1, 10), p("narrow", 1, 20)), 200, 10, boxes{"wide": {0, 0, 200, 10}}},
		{"narrow below it", Responsive(200, p("wide", 1, 10), p("narrow", 1, 20)), 199, 20, boxes{"narrow": {0, 0, 199, 20}}},
		{
			"a flow fills a line exactly", Flow(p("a", 50, 10), p("b", 42, 10), p("c", 20, 10)), 100, 26,
			boxes{"a": {0, 0, 50, 10}, "b": {58, 0, 42, 10}, "c": {0, 16, 20, 10}},
		},
		{
			"a flow counts the gap", Flow(p("a", 50, 10), p("b", 43, 10)), 100, 26,
			boxes{"a": {0, 0, 50, 10}, "b": {0, 16, 43, 10}},
		},
		{
			"a flow gives what is too wide a line of its own", Flow(p("a", 500, 10), p("b", 20, 10)), 100, 26,
			boxes{"a": {0, 0, 100, 10}, "b": {0, 16, 20, 10}},
		},
		{
			"a grid's cells are as tall as the tallest in their line", Grid(100, p("a", 1, 30), p("b", 1, 10), p("c", 1, 10)), 212, 52,
			boxes{"a": {0, 0, 100, 30}, "b": {112, 0, 100, 30}, "c": {0, 42, 100, 10}},
		},
		{
			"a grid's cells are never under their minimum", Grid(100, p("a", 1, 10), p("b", 1, 10)), 211, 32,
			boxes{"a": {0, 0, 211, 10}, "b": {0, 22, 211, 10}},
		},
		{"a grid narrower than one cell", Grid(100, p("a", 1, 10)), 60, 10, boxes{"a": {0, 0, 60, 10}}},
		{
			"four cells where three fit are two and two", Grid(100, p("a", 1, 10), p("b", 1, 10), p("c", 1, 10), p("d", 1, 10)), 332, 32,
			boxes{"a": {0, 0, 160, 10}, "b": {172, 0, 160, 10}, "c": {0, 22, 160, 10}, "d": {172, 22, 160, 10}},
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			// A layout for another width must not be reused.
			c.node.height(1000)
			if got := c.node.height(c.width); got != c.height {
				t.Errorf("got the height %v, want %v", got, c.height)
			}
			clear(seen)
			newTestStage(t, c.width, c.height, func() Node { return c.node })
			if !maps.Equal(seen, c.want) {
				t.Errorf("got %v, want %v", seen, c.want)
			}
		})
	}
}

func TestTheWidthThatANodeAsksFor(t *testing.T) {
	a := shape{w: 30}
	b := shape{w: 50}
	for name, c := range map[string]struct {
		node Node
		want float32
	}{
		"row":    {Row(a, b).Gap(5), 85},
		"column": {Column(a, b), 50},
		"flow":   {Flow(a, b), 88},
		"inset":  {Inset(1, 2, 3, 4, a), 36},
	} {
		if got := c.node.width(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAColumnsFirstGrowingChildTakesUpTheDifference(t *testing.T) {
	for height, want := range map[float32]boxes{
		200: {"a": {0, 0, 100, 170}, "b": {0, 170, 100, 30}},
		50:  {"a": {0, 0, 100, 20}, "b": {0, 20, 100, 30}},
	} {
		seen := boxes{}
		newTestStage(t, 100, height, func() Node {
			return Column(Grow(seen.probe("a", 1, 60)), Grow(seen.probe("b", 1, 30))).Gap(0)
		})
		if !maps.Equal(seen, want) {
			t.Errorf("at a height of %v: got %v, want %v", height, seen, want)
		}
	}
}

func TestAFullRowShortensItsTextAndNoButton(t *testing.T) {
	test.NewTempApp(t)
	button := Button("A button with a long label", nil)
	row := Row(Text(strings.Repeat("long ", 80)), button).Gap(0)
	row.layOut(button.width() + 40)
	if want := []float32{40, button.width()}; !slices.Equal(row.sizes, want) {
		t.Errorf("got the widths %v, want %v", row.sizes, want)
	}
}

func TestWrappedTextIsAsTallAsItsLinesAtTheWidthThatItGets(t *testing.T) {
	test.NewTempApp(t)
	label := Text("word word word").Wrap()
	oneWord := label.measure("word") + 1
	for name, c := range map[string]struct {
		node  Node
		width float32
		lines float32
	}{
		"with room":        {label, 500, 1},
		"alone":            {label, oneWord, 3},
		"beside a child":   {Row(Space(0), Width(200, nil), label).Gap(0), 200 + oneWord, 3},
		"inside padding":   {Pad(100, 0, label), 200 + oneWord, 3},
		"kept narrow":      {MaxWidth(oneWord, label), 500, 3},
		"cut to two lines": {Text("word word word").Lines(2), oneWord, 2},
		"not wrapped":      {Text("word word word"), oneWord, 1},
	} {
		if got, want := c.node.height(c.width), c.lines*label.lineHeight(); got != want {
			t.Errorf("%s: got the height %v, want %v", name, got, want)
		}
	}
}

func TestContentNeverChangesTheWindowsMinimumSize(t *testing.T) {
	stage := newTestStage(t, 300, 200, func() Node {
		return Column(Text(strings.Repeat("long ", 200)), Space(5000))
	})
	if got, want := stage.window.Content().MinSize(), fyne.NewSize(300, 200); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAListMakesOnlyTheRowsNearItsView(t *testing.T) {
	seen := boxes{}
	stage := newTestStage(t, 100, 100, func() Node {
		return Scroll("", List(10_000, 20, func(i int) Node { return seen.probe(fmt.Sprint(i), 1, 20) }))
	})
	clear(seen)
	stage.scroller.scrollTo(10_000)
	got := slices.Sorted(maps.Keys(seen))
	if want := strings.Fields("498 499 500 501 502 503 504 505 506 507"); !slices.Equal(got, want) {
		t.Errorf("got the rows %v, want %v", got, want)
	}
	if got, want := seen["500"], (box{0, 10_000, 100, 20}); got != want {
		t.Errorf("row 500 is at %v, want %v", got, want)
	}
}
