package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxOpen bounds the calls of a thread that have no result. It is far more than can run at once.
const maxOpen = 256

// requestLag is how much older than an answer the record of its request can be, and still come after it.
const requestLag = 5 * time.Second

// A Thread is one line of work in a session: its main conversation, or a subagent's. It pairs each
// call with its result, and knows where the work stands. While an Event is observed, Dir and Branch
// are still those from before its record, which is where a call that has just ended began.
type Thread struct {
	File client.File
	// Inline is set for the agents that an old version mixes into the main file, with nothing to tell them apart.
	Inline bool
	// Turn is the number of the turn that it works for.
	Turn        int
	Dir, Branch string
	// Now is the latest time of its records so far.
	Now time.Time
	// Outcome is how it stands if nothing follows, or empty in mid-work.
	Outcome state.AgentState
	// Last is the latest response that has tokens.
	Last *client.Response

	open []*Call
	// answeredAt is when its latest request was answered, or failed.
	answeredAt time.Time
}

// A Call is one use of a tool, from its start to its result.
type Call struct {
	client.ToolUse
	// Path and Offset are those of the line which made it, for Replay.
	Path               string
	Offset             int64
	StartedAt, EndedAt time.Time
	// Result is set once it has ended.
	Result client.ToolResult

	// abandoned is set when the thread has moved on without a result, though one may still come.
	abandoned bool
	input     *client.ToolInput
	outcome   *client.Outcome
}

// Input is decoded once for all observers.
func (c *Call) Input() client.ToolInput {
	if c.input == nil {
		c.input = new(c.ToolUse.Input())
	}
	return *c.input
}

// Outcome is that of the Result, decoded once for all observers.
func (c *Call) Outcome() client.Outcome {
	if c.outcome == nil {
		c.outcome = new(c.Result.Outcome())
	}
	return *c.outcome
}

// IsMain reports whether this is the conversation with the user.
func (t *Thread) IsMain() bool { return t.File.Agent == "" && !t.Inline }

// Running lists the calls that are under way, oldest first.
func (t *Thread) Running() (calls []*Call) {
	for _, call := range t.open {
		if !call.abandoned {
			calls = append(calls, call)
		}
	}
	return calls
}

// begin takes a record before it is observed, and fills in the Event's calls. Where no results are
// read, no call is kept open.
func (t *Thread) begin(e *Event, readsResults bool) {
	t.Now = later(t.Now, e.At)
	if t.Dir == "" {
		t.Dir = e.Cwd
	}
	if t.isAnswered(e.Record) {
		e.Kind = client.Other
	}
	switch e.Kind {
	case client.Prompt, client.Plan:
		t.Outcome = ""
		t.abandon()
	case client.Request:
		t.Outcome = ""
	case client.Reply:
		t.answeredAt = e.At
		t.reply(e)
		if !readsResults {
			t.open = t.open[:0]
		}
	case client.Results:
		t.start(e)
		t.results(e)
	case client.Failure:
		t.answeredAt = e.At
		t.Outcome = state.AgentFailed
		t.abandon()
	case client.Interrupt:
		t.Outcome = state.AgentStopped
		t.drop()
	case client.TurnEnd:
		t.drop()
	default:
	}
}

// isAnswered reports whether a record is of a request that is over. When the answer comes at once,
// as a refusal does, the client may write that first.
func (t *Thread) isAnswered(r *client.Record) bool {
	return r.Kind == client.Request && r.At.Before(t.answeredAt) && t.answeredAt.Sub(r.At) < requestLag
}

// finish takes a record once it has been observed. A result carries the folder that its command ended in.
func (t *Thread) finish(r *client.Record) {
	if r.Cwd != "" {
		t.Dir = r.Cwd
	}
	if r.Branch != "" {
		t.Branch = r.Branch
	}
}

func (t *Thread) start(e *Event) {
	for _, use := range e.Uses {
		if t.find(use.ID) >= 0 {
			continue
		}
		call := &Call{ToolUse: use, Path: t.File.Path, Offset: e.Offset, StartedAt: cmp.Or(use.Began, e.At)}
		if len(t.open) == maxOpen {
			t.open = slices.Delete(t.open, 0, 1)
		}
		t.open = append(t.open, call)
		if call.Kind != client.Wraps {
			e.Started = append(e.Started, call)
		}
	}
}

func (t *Thread) reply(e *Event) {
	t.start(e)

	response := e.Response
	// Old versions record no reason to stop, so there a reply of text alone is taken as the end.
	ends := response.Stop == client.StopAtEnd || (response.Stop == client.StopUnknown && e.Text != "")
	t.Outcome = ""
	if ends && len(t.Running()) == 0 {
		t.Outcome = state.AgentDone
	}
	if prompt := response.Tokens.Prompt(); prompt > 0 {
		e.NewResponse = t.Last == nil || t.Last.ID != response.ID || t.Last.Tokens.Prompt() != prompt
		t.Last = response
	}
}

func (t *Thread) results(e *Event) {
	for _, result := range e.Results {
		at := t.find(result.UseID)
		if at < 0 {
			continue
		}
		call := t.open[at]
		call.Result = result
		call.EndedAt = e.At
		t.open = slices.Delete(t.open, at, at+1)
		if call.Kind != client.Wraps {
			e.Ended = append(e.Ended, call)
		}
	}
}

func (t *Thread) find(id string) int {
	return slices.IndexFunc(t.open, func(call *Call) bool { return call.ID == id })
}

func (t *Thread) abandon() {
	for _, call := range t.open {
		call.abandoned = true
	}
}

// drop lets go of the calls that no result will come for. One inline agent's end says nothing of another's.
func (t *Thread) drop() {
	if !t.Inline {
		t.open = nil
	}
}
