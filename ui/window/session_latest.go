package window

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// shortAnswer is the most characters of an answer that show before the user asks for all of it.
const shortAnswer = 600

// latestTurn leads the Session tab: what the session needs, and what was asked, said and changed.
func (t *sessionTab) latestTurn(s *state.Session) kit.Node {
	turn := t.review.latest(s)
	if turn == nil {
		return t.w.needBanner(s)
	}
	part := func(name string, content kit.Node) kit.Node {
		return kit.If(content != nil, kit.Row(kit.Width(84, kit.Inset(1, 0, 0, 0, kit.Note(name))), kit.Grow(content)).Top())
	}
	return kit.Sections(t.w.needBanner(s), kit.Card(kit.Column(
		part("You asked", kit.Text(words.TurnPrompt(turn)).Lines(4)),
		part(words.Speaker(s.Client)+" said", t.answer(s)),
		part("It changed", t.changes(s, turn)),
	).Gap(10)))
}

// needBanner says what holds a session up. One that has only finished shows its answer instead.
func (w *Window) needBanner(s *state.Session) kit.Node {
	if s.Attention == "" || s.Attention == state.Finished {
		return nil
	}
	icon, tone := sessionLook(s)
	title := words.Join(words.Capital(words.Attention(s.Need)), words.Ago(s.AttentionAt, w.now), morePrompts(s))
	return kit.Tint(tone, kit.Pad(14, 10, kit.Row(
		kit.Mark(icon, tone),
		kit.Grow(kit.Column(kit.Text(title).Bold(), saysText(s, kit.Prose(s.Says)), w.bannerAnswers(s)).Gap(2)),
		kit.If(s.Dismissible(), kit.Button("Dismiss", func() { w.dismiss(s) })),
	).Gap(10)))
}

// saysText sets a call that waits for permission as code.
func saysText(s *state.Session, says *kit.Label) *kit.Label {
	if s.Attention == state.Asks && !s.Question {
		return says.Mono()
	}
	return says
}

// answer is all that Claude said last, or for a long one its last words until the user opens it.
func (t *sessionTab) answer(s *state.Session) kit.Node {
	answer := strings.TrimSpace(t.detail.value.Answer)
	switch {
	case !t.detail.loaded || answer == "":
		return nil
	case len(answer) <= shortAnswer:
		return kit.Markdown(answer)
	case t.wholeAnswerOf == s.ID:
		return kit.Column(kit.Markdown(answer), kit.Link(kit.Note("Show less"), func() { t.wholeAnswerOf = "" })).Gap(4)
	}
	var brief kit.Node = kit.MarkdownLine(answer).Lines(3)
	if s.Says != "" && (s.Attention == "" || s.Attention == state.Finished) {
		brief = kit.Prose("… " + s.Says)
	}
	return kit.Column(brief, kit.Link(kit.Note("Show the whole answer"), func() { t.wholeAnswerOf = s.ID })).Gap(4)
}

func (t *sessionTab) changes(s *state.Session, turn *state.TurnReview) kit.Node {
	files := words.Join(words.TurnFiles(turn), words.UnknownChanges(turn))
	if files == "" && turn.Verdict != state.VerdictChangesUnknown {
		files = "no file" + words.When(turn.Running, " so far")
	} else if files == "" {
		files = words.Verdict(turn.Verdict)
	}
	return kit.Column(
		kit.Text(words.Capital(files)).Lines(2),
		kit.Text(words.Capital(words.TurnTests(turn))),
		kit.Column(kit.Each(turn.Flags, flagLine)...).Gap(2),
		kit.If(turn.Calls > 0, kit.Link(kit.Note("Show its calls and diffs"), func() { t.w.openTurn(s.ID, turn) })),
	).Gap(2)
}
