package window

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// pageTab is a tab that draws what the test gives it.
type pageTab struct {
	tab
	page   func() kit.Node
	number string
}

func (t pageTab) draw() kit.Node             { return t.page() }
func (t pageTab) figure() (string, kit.Tone) { return t.number, kit.Muted }

// showPage shows a page in place of the Overview, with that number in the sidebar.
func (r *rig) showPage(number string, page func() kit.Node) {
	r.w.tabs[state.TabOverview] = pageTab{r.w.tabs[state.TabOverview], page, number}
	r.show(&state.Snapshot{})
}

func TestTheSidebarCutsNoTitleAndTakesNoTab(t *testing.T) {
	r := newRig(t)
	pressed := false
	r.showPage("5h 100% · 7d 100%", func() kit.Node { return kit.Button("First", func() { pressed = true }) })
	r.sees("1 Overview")
	r.key(fyne.KeyTab)
	r.key(fyne.KeyReturn)
	if !pressed {
		t.Error("got the first Tab elsewhere, want it on the page's first control")
	}
}

func TestANotchOfTheWheelIsMultiplied(t *testing.T) {
	r := newRig(t)
	r.w.WheelSpeed = 3
	r.showPage("", func() kit.Node { return kit.Column(kit.Space(200), kit.Prose("Here"), kit.Space(9000)) })
	was := r.find("Here")
	test.Scroll(r.w.native.Canvas(), was, 0, -25)
	if moved := was.Y - r.find("Here").Y; moved != 75 {
		t.Errorf("got a move of %v, want 75", moved)
	}
}

func TestMarkdownIsDrawnWithoutItsMarks(t *testing.T) {
	const answer = "## What was done\nFixed the **rounding** in `cart/tax.py`, so that `round_half_even` is used for every line of the basket " +
		"and not only for the total. See [the rule](https://example.com/vat).\n\n- **Tests** pass\n- Two files changed\n  - `tax.py`\n\n" +
		"1. Review\n2. Merge\n\n> Is this right for refunds?\n\n```sh\npytest -k tax\n```"
	r := newRig(t)
	r.showPage("", func() kit.Node {
		return kit.Sections(kit.Banner(kit.Warn, "Not connected", "Run `pitwall connect`, then reload."), kit.Card(kit.Markdown(answer)), kit.MarkdownLine(answer))
	})
	r.sees("Run pitwall connect, then", "Fixed the rounding in cart/tax.py, so")
	r.lacks("`", "**", "##")
	r.shoot("markdown")
}
