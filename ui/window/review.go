package window

import (
	"slices"
	"strconv"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	// reviewPage is how many turns show at first, and how many more each press adds.
	reviewPage = 6
	// reviewEvery is how often a turn that is running is read again.
	reviewEvery = 10 * time.Second
)

// reviewSection is the part of the Session tab that shows what each turn changed.
type reviewSection struct {
	w      *Window
	review query[state.SessionRef, state.Review]
	// more counts the earlier turns that the user has asked for, in the session moreOf.
	more   int
	moreOf string
}

func newReviewSection(w *Window) *reviewSection { return &reviewSection{w: w} }

func (r *reviewSection) load(s *state.Session) (loaded bool) {
	revision := s.Turn
	revision.RespondedAt = revision.RespondedAt.Truncate(reviewEvery)
	return r.review.get(r.w, state.ReviewTurns, state.SessionRef{Name: s.ID}, revision)
}

// latest is the session's last turn, or nil while none is known.
func (r *reviewSection) latest(s *state.Session) *state.TurnReview {
	if !r.load(s) || len(r.review.value.Turns) == 0 {
		return nil
	}
	return &r.review.value.Turns[len(r.review.value.Turns)-1]
}

// draw gives its cards for a live or ended session.
func (r *reviewSection) draw(s *state.Session) kit.Node {
	const title = "Turn review"
	if !r.load(s) {
		return kit.Section(title, r.review.pending("the turns"))
	}
	turns := r.review.value.Turns
	if len(turns) == 0 {
		return kit.Section(title, kit.Note(words.NoTurns).Wrap())
	}
	if r.moreOf != s.ID {
		r.more = 0
		r.moreOf = s.ID
	}
	hidden := max(len(turns)-reviewPage-r.more, 0)
	var rows []kit.Node
	for _, turn := range slices.Backward(turns[hidden:]) {
		rows = append(rows, r.row(s.ID, &turn))
	}
	skipped := r.review.value.SkippedLines
	return kit.Section(title, kit.Rows(rows...),
		kit.If(hidden > 0, kit.Row(kit.Button(words.Plural(hidden, "earlier turn"), func() { r.more += 4 * reviewPage }).Quiet().Icon(kit.IconDown))),
		kit.If(skipped > 0, kit.Note(words.DamagedLines(skipped))))
}

func (r *reviewSection) row(session string, turn *state.TurnReview) kit.Node {
	icon, tone := verdictLook(turn)
	lines := []kit.Node{
		kit.Row(
			kit.Grow(kit.Text(words.TurnPrompt(turn))),
			kit.Note(words.Clock(turn.StartedAt, r.w.now)),
			kit.Note(words.TurnVerdict(turn)).Tone(tone),
		),
		kit.Note(words.Capital(words.Join(words.TurnFiles(turn), words.UnknownChanges(turn)))),
		kit.Note(words.Capital(words.TurnTests(turn))),
	}
	lines = append(lines, kit.Each(turn.Flags, flagLine)...)
	row := kit.Row(
		kit.Pad(0, 1, kit.Mark(icon, tone)),
		kit.Grow(kit.Column(lines...).Gap(2)),
		kit.Pad(0, 1, kit.Mark(kit.IconRight, kit.Muted)),
	).Top().Gap(10)
	return kit.Keyed(strconv.Itoa(turn.Number), kit.Tap(func() { r.w.openTurn(session, turn) }, row))
}

func flagLine(flag state.Flag) kit.Node {
	tone := kit.Warn
	if flag.Kind.Doubtful() {
		tone = kit.Bad
	}
	return kit.Text(flag.Text).Tone(tone).Lines(2)
}

func verdictLook(turn *state.TurnReview) (kit.Icon, kit.Tone) {
	switch level := turn.Verdict.Level(); {
	case turn.Undecided():
		return kit.IconPending, kit.Muted
	case turn.Verdict == state.VerdictPassed:
		return kit.IconPass, kit.Good
	case turn.Verdict == state.VerdictFailing:
		return kit.IconFail, kit.Bad
	case level != "":
		return kit.IconAlert, levelTone(level)
	case turn.Verdict == state.VerdictQuiet:
		return kit.IconSkipped, kit.Muted
	default:
		return kit.IconIdle, kit.Muted
	}
}

// driftRow is the last line of a session's card. It may be nil.
func (w *Window) driftRow(s *state.Session) kit.Node {
	drift := s.Review.Drift
	if drift == nil {
		return nil
	}
	return kit.Row(
		kit.Mark(kit.IconComment, kit.Muted),
		kit.Grow(kit.Note(words.Drift(drift)).Wrap()),
		kit.Tip("Copies this prompt, to paste into a fresh session", kit.Link(kit.Note("Copy starter"), func() { w.Copy(drift.Starter) })),
		kit.Inset(0, 0, 0, 8, kit.Link(kit.Note("Same topic"), func() { act(w, state.DismissDrift, s.ID) })),
	).Gap(8)
}
