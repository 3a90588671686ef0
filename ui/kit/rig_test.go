package kit

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

// newTestStage shows what draw returns in a window of that size, with no display.
func newTestStage(t *testing.T, w, h float32, draw func() Node) *Stage {
	t.Helper()
	app := test.NewTempApp(t)
	app.Settings().SetTheme(Theme("light"))
	window := app.NewWindow("")
	t.Cleanup(window.Close)
	stage := NewStage(window, fyne.NewSize(w, h), draw)
	stage.NextFrame = func(func()) {}
	window.Resize(fyne.NewSize(w, h))
	stage.Redraw()
	return stage
}

// boxes records where Nodes were last painted, by their names.
type boxes map[string]box

// probe is a Node of a set size that a Row may shrink, as it does text.
func (seen boxes) probe(name string, w, h float32) Node {
	return seen.watch(name, shape{w: w, h: h})
}

// watch records where a Node is painted.
func (seen boxes) watch(name string, node Node) Node {
	return painted{node, func(s *surface, b box) {
		seen[name] = b
		node.paint(s, b)
	}}
}

// shownLines gives what each line of a Label reads at a width.
func shownLines(label *Label, width float32) []string {
	var lines []string
	for _, line := range label.lines(width) {
		var text string
		for _, run := range line.runs {
			text += run.text
		}
		lines = append(lines, text)
	}
	return lines
}
