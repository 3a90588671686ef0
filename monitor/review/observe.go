package review

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/review/topic"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// promptLength is how much of a prompt names its turn.
	promptLength = 160
	// maxText is how much of a prompt or an answer is read. It leaves a margin for masking beyond starterLength.
	maxText = 64 << 10
)

// A Review is the session.Observer that judges turns.
//
// Each call that ends is reduced to its effects: files changed, tests run, acts of git. Those go to
// the turn that its thread works for, which for a background agent may be long over. What crosses
// turns is kept here: where the project is, how the tests last stood, and the session's vocabulary.
// Of a turn's text it keeps next to nothing, so Calls goes back to the transcript for diffs and output.
type Review struct {
	home    string
	place   place
	threads map[*session.Thread]*thread
	// turns has each at its number less one.
	turns   []*turn
	tests   testHistory
	topic   topic.Vocabulary
	drift   *drift
	context contextSize
}

// contextSize is the conversation that a next request would carry.
type contextSize struct {
	tokens int64
	class  price.Class
}

// New returns a Review that has observed nothing yet. home is the user's home folder.
func New(home string) *Review {
	return &Review{home: home, place: place{home: home}, threads: map[*session.Thread]*thread{}}
}

// Reset forgets the session.
func (r *Review) Reset() { *r = *New(r.home) }

// Observe takes one record.
func (r *Review) Observe(e *session.Event) {
	t := r.thread(e.Thread)
	t.follow(e)
	if e.Opens != nil {
		r.open(e.Opens, e.Thread.Now)
	}
	if e.Thread.IsMain() {
		r.observeMain(e)
	}
	if e.Turn == 0 || e.Turn > len(r.turns) {
		return
	}
	for _, call := range e.Ended {
		effects, file := t.effects(call)
		r.turns[e.Turn-1].call(call, e.Thread, effects, &r.tests, &r.place)
		if e.Thread.File.Agent == "" {
			r.topic.Learn(file)
		}
	}
}

func (r *Review) thread(of *session.Thread) *thread {
	if r.threads[of] == nil {
		r.place.isAgentsOwn = of.File.Client.IsOwnFile
		r.threads[of] = &thread{Thread: of, place: &r.place}
	}
	return r.threads[of]
}

// observeMain takes a record of the main thread.
func (r *Review) observeMain(e *session.Event) {
	switch e.Kind {
	case client.Prompt:
		r.judgeTopic(head(e.Text, maxText), e.Thread.Branch)
	case client.Plan:
		r.topic.LearnPrompt(e.Text)
	case client.Compaction:
		r.context.tokens = e.Tokens
		r.drift = nil
	case client.Reply:
		if tokens := e.Response.LastPass().Total(); tokens > 0 {
			r.context = contextSize{tokens: tokens, class: price.ClassOf(e.Response)}
		}
		if last := r.last(); last != nil && e.Text != "" {
			last.noteWork(e.Thread.Now)
			last.midWork = false
			last.said = head(e.Text, maxText)
			r.topic.Learn(last.said)
		}
	default:
	}
}

func (r *Review) last() *turn {
	if len(r.turns) == 0 {
		return nil
	}
	return r.turns[len(r.turns)-1]
}

func (r *Review) open(opening *session.Opening, now time.Time) {
	prompt := head(opening.Text, maxText)
	next := &turn{number: len(r.turns) + 1, prompt: strings.Clone(redact.Line(prompt, promptLength)), started: opening.At, lastAt: now, before: r.tests.last}
	if next.started.IsZero() {
		next.started = now
	}
	next.request = newRequest(prompt, r.last())
	if previous := r.last(); previous != nil {
		if previous.midWork {
			next.takeOver(previous)
		}
		previous.forgetText()
		next.inheritsRun = len(previous.runs) > 0 && claimOf(prompt) != claimsGreen
	}
	r.tests.newTurn()
	r.turns = append(r.turns, next)
	r.drift = nil
}

// Turns reviews every turn. The last is running unless it had started by the time ended.
func (r *Review) Turns(ended time.Time) []state.TurnReview { return r.latest(len(r.turns), ended) }

// latest is Turns for that many of the latest.
func (r *Review) latest(count int, ended time.Time) []state.TurnReview {
	turns := r.turns[max(len(r.turns)-count, 0):]
	reviews := make([]state.TurnReview, len(turns))
	for i, t := range turns {
		running := t == r.last() && (ended.IsZero() || t.started.After(ended))
		reviews[i] = t.review(&r.place, running)
	}
	return reviews
}

// Over is the time to give Turns for a session that has ended, whatever the clock that it ran by.
func Over() time.Time { return time.Unix(1<<40, 0) }

// head cuts text to a length in bytes. It copies what it cuts, so that the rest can be freed.
func head(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.Clone(strings.ToValidUTF8(text[:length], ""))
}
