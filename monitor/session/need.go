package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	saysLength = 240
	// promptLag is how long after a client has begun to wait the call that it waits on can be dated.
	promptLag = 2 * time.Second
)

// An outcome is how a conversation's latest turn stands: what Claude last said, or what stopped it.
type outcome struct {
	// answer is the latest text of the turn, and failure the error that ended it. Both are raw.
	answer, failure string
	failed, limited bool
	limit           *state.Reading
	// continues is set while the client means to carry on by itself once the limit resets.
	continues bool
	// attended is set once the user has done something that is no prompt, and so was there to see.
	attended bool
}

func (o *outcome) observe(e *Event) {
	switch e.Kind {
	case client.Prompt, client.Plan:
		*o = outcome{}
	case client.Request:
		*o = outcome{answer: o.answer}
	case client.Reply:
		*o = outcome{answer: cmp.Or(e.Text, o.answer)}
	case client.Failure:
		o.attended = true // A reply that is no error closes a turn which the user has cut short.
		if e.IsError || e.Limited {
			*o = outcome{answer: o.answer, failure: e.Text, failed: true, limited: e.Limited, limit: e.Limit}
		}
	case client.WillContinue:
		o.continues = true
	case client.WontContinue:
		o.continues = false
	case client.Command, client.Interrupt:
		o.attended = true
	default:
	}
}

// need is what a turn that has ended wants of the user, and the line that says so.
func (o *outcome) need(endedAt time.Time) state.Need {
	need := state.Need{AttentionAt: endedAt}
	switch {
	case o.limited:
		need.Attention = state.Limited
		if o.limit != nil {
			need.StoppedBy = state.PlanWindow(label(string(o.limit.Window)))
			need.ResetsAt = o.limit.ResetsAt
		}
		if o.continues {
			need.ResumesAt = need.ResetsAt
		}
		need.Says = redact.Line(o.failure, saysLength)
	case o.failed:
		need.Attention = state.Failed
		need.Says = redact.Line(o.failure, saysLength)
	default:
		need.Says = words.Cut(lastWords(redact.Text(o.answer)), saysLength)
		if !o.attended {
			need.Attention = state.Finished
		}
	}
	return need
}

// An openCall is one that a prompt could be about.
type openCall struct {
	says      string
	question  bool
	startedAt time.Time
}

// firstOpenCall is the call that a thread would prompt for: a client asks about them one at a time, in order.
func firstOpenCall(t *Thread) (call openCall, found bool) {
	running := t.Running()
	at := slices.IndexFunc(running, func(c *Call) bool { return c.Kind == client.AsksUser })
	if at < 0 {
		at = slices.IndexFunc(running, func(c *Call) bool { return c.Kind != client.StartsAgent })
	}
	if at < 0 {
		return call, false
	}
	first := running[at]
	call = openCall{says: words.Call(describeCall(first)), question: first.Kind == client.AsksUser, startedAt: first.StartedAt}
	if call.question {
		call.says = cmp.Or(redact.Line(first.Input().Subject, saysLength), call.says)
	}
	return call, true
}

// presentNeed gives the session its Attention, as far as its own files tell.
func (v *View) presentNeed(s *state.Session, in Inputs, now time.Time) {
	if s.State == state.Waiting {
		s.Need = v.asks(s)
		return
	}
	agentsStillWork := s.State == state.Busy && v.ended.Attention != state.Failed && v.ended.Attention != state.Limited
	if agentsStillWork {
		return
	}
	s.Need = v.ended
	if s.Attention == state.Limited {
		s.Says = cmp.Or(words.StoppedByLimit(s.Need, now), s.Says)
	}
	// Nobody reads the answer of a script, and a session that was resumed has shown its own.
	unwatched := !in.Live || (s.Headless && s.Attention == state.Finished)
	resumed := s.AttentionAt.Before(in.Entry.StartedAt)
	if unwatched || resumed || s.Attention == "" {
		s.Need = state.Need{Says: s.Says}
	}
}

// asks picks, of the calls that the session and its agents have open, the last to begin before the wait did.
func (v *View) asks(s *state.Session) state.Need {
	need := state.Need{Attention: state.Asks, AttentionAt: s.StateSince, Says: words.WaitingFor(s.WaitingFor)}
	var latest time.Time
	for _, call := range v.openCalls {
		beganInTime := call.startedAt.Sub(s.StateSince) <= promptLag || len(v.openCalls) == 1
		if beganInTime && call.startedAt.After(latest) {
			latest = call.startedAt
			need.Says = call.says
			need.Question = call.question
		}
	}
	return need
}

// firstToPrompt gives the earlier of a Need and those that a thread's open calls will come to suggest.
func firstToPrompt(first state.Need, t *Thread) state.Need {
	for _, call := range t.Running() {
		at := call.StartedAt.Add(call.PromptsAfter)
		if call.PromptsAfter > 0 && (first.Attention == "" || at.Before(first.AttentionAt)) {
			first = state.Need{Attention: state.Asks, Unsure: true, AttentionAt: at, Says: words.Call(describeCall(call))}
		}
	}
	return first
}

// presentMayAsk marks a busy session whose call has been open for long, or says when it will have been.
func (v *View) presentMayAsk(s *state.Session, in Inputs, now time.Time) (next time.Time) {
	switch {
	case s.State != state.Busy || s.Headless || !v.mayAsk.AttentionAt.After(in.Entry.StartedAt):
	case now.Before(v.mayAsk.AttentionAt):
		next = v.mayAsk.AttentionAt
	default:
		s.Need = v.mayAsk
	}
	return next
}
