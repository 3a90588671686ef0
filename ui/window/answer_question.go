package window

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// questionForm holds what the user has picked and typed for one question.
type questionForm struct {
	picked []int
	own    *kit.Field
	// several is set if the question takes more than one answer. Otherwise typing and picking undo each other.
	several bool
}

func newQuestionForm(w *Window) *questionForm {
	f := &questionForm{own: kit.NewField(1, "Answer in your own words", func(string) {})}
	f.own.OnChanged(func(text string) {
		if text != "" && !f.several {
			f.picked = nil
		}
		w.Redraw()
	})
	return f
}

func (f *questionForm) choice() state.Pick {
	return state.Pick{Options: slices.Sorted(slices.Values(f.picked)), Text: strings.TrimSpace(f.own.Value())}
}

func (f *questionForm) pick(option int) {
	switch at := slices.Index(f.picked, option); {
	case !f.several:
		f.picked = []int{option}
		f.own.Clear()
	case at >= 0:
		f.picked = slices.Delete(f.picked, at, at+1)
	default:
		f.picked = append(f.picked, option)
	}
}

func (f *questionForm) draw(question state.Question) kit.Node {
	f.several = question.Several
	options := make([]kit.Node, len(question.Options))
	for i, option := range question.Options {
		options[i] = f.option(i, option)
	}
	return kit.Column(
		kit.Column(kit.Prose(question.Text).Bold(), kit.Note(words.When(f.several, "Pick any number."))).Gap(2),
		kit.Column(options...).Gap(2),
		f.own,
	).Gap(6)
}

func (f *questionForm) option(i int, option state.Option) kit.Node {
	isPicked := slices.Contains(f.picked, i)
	mark := kit.Mark(kit.IconIdle, kit.Faint)
	if isPicked {
		mark = kit.Mark(kit.IconPass, kit.Accent)
	}
	text := kit.Column(
		kit.Prose(option.Label), kit.Note(option.Description).Wrap(),
		kit.If(option.Preview != "", kit.Inset(4, 0, 0, 0, kit.Code(option.Preview))),
	).Gap(0)
	row := kit.Pad(8, 5, kit.Row(kit.Rigid(kit.Inset(1, 0, 0, 0, mark)), kit.Grow(text)).Top())
	if isPicked {
		row = kit.Tint(kit.Accent, row)
	}
	return kit.Tap(func() { f.pick(i) }, row)
}
