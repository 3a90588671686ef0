package answers

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// dialogWithin is how long a prompt is kept for a session that does not wait. Either its dialog has
	// gone, or Claude Code holds that back until the hook returns, and the hook must let go.
	dialogWithin = 3 * time.Second
	// settledFor is the longest that an answered prompt stays in the Snapshot. Without it, a session that
	// has yet to move on would seem to ask something new, and raise an alert.
	settledFor = 2 * time.Second
	// mostPrompts bounds the memory that callers can take.
	mostPrompts = 200
)

var (
	errGone    = errors.New(words.PromptGone)
	errNotUser = errors.New("only Pitwall's own menu, notifications and window can read or answer a prompt")
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	// Resident is set for the tray, and not for a command or a monitor that only watches.
	Resident bool
}

// Source holds the open prompts, in memory only, and gives each session its Prompt.
//
// A prompt lasts as long as its caller's connection. It is offered only while its session waits, and
// ends at its first answer, when the caller hangs up, or when the guard is switched off.
type Source struct {
	host  *engine.Host
	needs Needs
	// prompts are oldest first.
	prompts []*prompt
}

// A prompt is a Request that has a caller. Only the owner may use its times.
type prompt struct {
	// call and brief never change, but call is dropped when the prompt ends.
	call           *call
	brief          state.Prompt
	session, proof string
	// isPlan is set for a plan, which a session counts among its questions.
	isPlan bool
	// offered is closed when the session is first seen to wait, and reply gets the one Reply.
	offered chan struct{}
	reply   chan Reply
	// unwaitedAt is since when the session has not waited, and is zero while it does.
	offeredAt, unwaitedAt, frontAt, endedAt time.Time
}

// NewSource has no prompts.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs}
	engine.Handle(host, ask, s.ask)
	engine.Handle(host, state.ReadPrompt, s.read)
	engine.Handle(host, state.AnswerPrompt, s.answer)
	return s
}

func (s *Source) isOn() bool { return s.needs.Resident && s.needs.Settings.Config().Guards.Answers }

// Step ends the prompts that are over, and shows the first of each session.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if len(s.prompts) == 0 {
		return
	}
	for _, p := range s.prompts {
		if !s.isOn() {
			p.end(now, Reply{})
		}
		s.follow(p, snap.Session(p.session), now)
	}
	s.prompts = slices.DeleteFunc(s.prompts, func(p *prompt) bool { return p.ended() && engine.Elapsed(now, p.endedAt, settledFor) })
	for i := range snap.Sessions {
		if session := &snap.Sessions[i]; session.Attention == state.Asks && !session.Traits.NoMod {
			s.show(session, now)
		}
	}
}

// follow keeps a prompt in step with its session, which is nil if it is not live.
func (s *Source) follow(p *prompt, session *state.Session, now time.Time) {
	switch {
	case p.ended():
	case session != nil && session.Attention == state.Asks:
		p.unwaitedAt = time.Time{}
		if p.offeredAt.IsZero() {
			p.offeredAt = now
			close(p.offered)
		}
	case p.unwaitedAt.IsZero():
		p.unwaitedAt = now
	case engine.Elapsed(now, p.unwaitedAt, dialogWithin):
		p.end(now, Reply{})
	}
	if p.ended() {
		s.host.WakeAt(p.endedAt.Add(settledFor))
	} else if !p.unwaitedAt.IsZero() {
		s.host.WakeAt(p.unwaitedAt.Add(dialogWithin))
	}
}

// show gives a session its oldest prompt that can be answered, else its oldest, else one that has just ended.
func (s *Source) show(session *state.Session, now time.Time) {
	var open []*prompt
	var front *prompt
	for _, p := range s.prompts {
		switch {
		case p.session != session.ID:
		case !p.ended():
			open = append(open, p)
		case !p.frontAt.IsZero() && !session.StateSince.After(p.endedAt):
			front = p
		}
	}
	if len(open) > 0 {
		answerable := slices.IndexFunc(open, func(p *prompt) bool { return p.brief.Answerable })
		front = open[max(answerable, 0)]
	}
	if front == nil {
		return
	}
	if front.frontAt.IsZero() {
		front.frontAt = now
	}
	shown := front.brief
	shown.At = front.frontAt
	shown.Settled = front.ended()
	shown.More = max(len(open)-1, 0)
	session.Prompt = &shown
	session.Says = shown.Line
	session.Question = shown.Question || front.isPlan
}

func (p *prompt) ended() bool { return p.call == nil }

// end gives the caller its Reply, unless it has had one.
func (p *prompt) end(now time.Time, reply Reply) {
	if p.ended() {
		return
	}
	p.call = nil
	p.endedAt = now
	p.reply <- reply
}

func (s *Source) ask(ctx context.Context, request Request) (Reply, error) {
	c, err := readCall(request)
	if err != nil {
		return Reply{}, err
	}
	p := &prompt{call: c, brief: c.brief(), session: request.Session, proof: rand.Text(), offered: make(chan struct{}), reply: make(chan Reply, 1)}
	p.brief.ID = rand.Text()
	p.isPlan = request.Tool == planTool
	err = s.host.Do(func() {
		if s.isOn() && len(s.prompts) < mostPrompts {
			s.prompts = append(s.prompts, p)
		} else {
			p.end(s.host.Now(), Reply{})
		}
	})
	if err != nil {
		return Reply{}, err
	}
	for offered := p.offered; ; offered = nil {
		select {
		case <-offered:
			state.Report(ctx, state.Progress{Done: 1, Total: 1})
		case reply := <-p.reply:
			return reply, nil
		case <-ctx.Done():
			s.host.Post(func() { p.end(s.host.Now(), Reply{}) })
			return Reply{}, ctx.Err()
		}
	}
}

// withOpen has the owner run use on the prompt with that id, if it is on offer and the user asks.
func (s *Source) withOpen(ctx context.Context, id string, use func(*prompt) error) error {
	if !state.IsUser(ctx) {
		return errNotUser
	}
	failure := errGone
	err := s.host.Do(func() {
		for _, p := range s.prompts {
			onOffer := !p.ended() && !p.offeredAt.IsZero() && p.unwaitedAt.IsZero()
			if p.brief.ID == id && onOffer {
				failure = use(p)
			}
		}
	})
	if err != nil {
		return err
	}
	return failure
}

func (s *Source) read(ctx context.Context, query state.PromptQuery) (state.PromptDetail, error) {
	var c *call
	var proof string
	err := s.withOpen(ctx, query.ID, func(p *prompt) error {
		c = p.call
		proof = p.proof
		return nil
	})
	if err != nil {
		return state.PromptDetail{}, err
	}
	detail := c.detail(query.Reveal)
	if !detail.Masked && detail.TerminalOnly == "" {
		detail.Proof = proof
	}
	return detail, nil
}

func (s *Source) answer(ctx context.Context, answer state.Answer) (state.None, error) {
	return state.None{}, s.withOpen(ctx, answer.Prompt, func(p *prompt) error {
		reply, err := p.call.reply(answer, p.brief.Whole || answer.Proof == p.proof)
		if err == nil {
			p.end(s.host.Now(), reply)
		}
		return err
	})
}
