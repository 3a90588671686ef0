package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// answerButtons are the ways to answer a session's open Prompt, set out by arrange. fits says that all
// of its line shows beside them.
func (w *Window) answerButtons(s *state.Session, fits bool, arrange func(...kit.Node) kit.Node) kit.Node {
	buttons := words.PromptButtons(s, fits)
	return kit.Steady(s.Prompt.ID+buttons[0].Label, w.clock, func(guard kit.Guard) kit.Node {
		nodes := make([]kit.Node, len(buttons))
		for i, b := range buttons {
			press := func() { w.openPrompt(s.ID) }
			if b.Answers() {
				press = guard(func() { act(w, b.Action(), b.Args) })
			}
			button := kit.Button(b.Label, press)
			isOption := s.Prompt.Question && b.Answers()
			if i == 0 && !isOption {
				button.Primary()
			}
			nodes[i] = button
		}
		return arrange(nodes...)
	})
}

func inARow(buttons ...kit.Node) kit.Node { return kit.Row(buttons...).Gap(6) }

// flowingAnswers go under a request that wraps, and so need room only for the widest button.
func (w *Window) flowingAnswers(s *state.Session, arrange func(...kit.Node) kit.Node) kit.Node {
	widest := w.answerButtons(s, true, func(buttons ...kit.Node) kit.Node { return kit.Column(buttons...) })
	return kit.IfFits(widest, w.answerButtons(s, true, arrange), w.answerButtons(s, false, kit.Flow))
}

// promptLine is the request on one line, which a call sets as code.
func promptLine(s *state.Session) *kit.Label {
	return saysText(s, kit.Note(s.Prompt.Line).Tone(kit.Plain))
}

// morePrompts says how many wait behind the one that shows.
func morePrompts(s *state.Session) string {
	if s.Prompt == nil || s.Prompt.More == 0 {
		return ""
	}
	return words.Count(s.Prompt.More) + " more waiting"
}

// askingRow is the board's row for an open Prompt. It offers Allow only at a width that cuts none of the request.
func (b *board) askingRow(s *state.Session) kit.Node {
	w := b.w
	top := kit.Row(sessionName(s), w.waited(s), tag(morePrompts(s), kit.Warn), w.tags(s)).Gap(8)
	row := func(top, line kit.Node, fits bool) kit.Node {
		actions := kit.Row(kit.Rigid(w.answerButtons(s, fits, inARow)), w.terminalIcon(s)).Gap(2)
		return kit.Height(46, kit.Row(kit.Mark(sessionLook(s)), kit.Grow(twoLines(top, line)), kit.Rigid(actions)).Gap(10))
	}
	_, tone := sessionLook(s)
	reason := kit.Rigid(kit.Note(words.Capital(words.Attention(s.Need))).Tone(tone))
	ifFits := func(line, fallback kit.Node) kit.Node {
		return kit.IfFits(row(nil, line, true), row(top, line, true), fallback)
	}
	whole := kit.Rigid(promptLine(s))
	return ifFits(kit.Row(reason, whole), ifFits(kit.Row(whole), row(top, promptLine(s), false)))
}

// compactAskingRow wraps the request, and has its buttons under it.
func (b *board) compactAskingRow(s *state.Session) kit.Node {
	w := b.w
	line := promptLine(s).Lines(2)
	if s.Prompt.Whole {
		line.Wrap()
	}
	name := kit.Row(sessionName(s), w.waited(s), tag(morePrompts(s), kit.Warn))
	return kit.Column(
		kit.Height(30, kit.Row(kit.Mark(sessionLook(s)), kit.Grow(name), w.terminalIcon(s)).Gap(8)),
		kit.Inset(0, 6, 8, 24, kit.Column(line, w.flowingAnswers(s, kit.Flow)).Gap(6)),
	).Gap(0)
}

func (w *Window) terminalIcon(s *state.Session) kit.Node {
	return kit.Button("", func() { act(w, state.Show, s.ID) }).Icon(kit.IconSession).Quiet().Tip(terminalTip)
}

// bannerAnswers go under the Session tab's banner, whose text wraps and so always fits.
func (w *Window) bannerAnswers(s *state.Session) kit.Node {
	p := s.Prompt
	if p == nil || p.Settled {
		return nil
	}
	details := kit.Button(words.OpenPrompt(s).Label, func() { w.openPrompt(s.ID) })
	if !p.Answerable {
		return kit.Inset(6, 0, 0, 0, kit.Row(details))
	}
	arrange := func(buttons ...kit.Node) kit.Node {
		return kit.Flow(append(buttons, kit.If(p.Whole, kit.Button("Details…", func() { w.openPrompt(s.ID) }).Quiet()))...)
	}
	return kit.Inset(6, 0, 0, 0, w.flowingAnswers(s, arrange))
}
