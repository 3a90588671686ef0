package state

import (
	"context"
	"time"
)

// Prompt is a request for permission, or a question, that a session has told Pitwall of exactly.
//
// It holds only what any surface may show. The rest is in its PromptDetail. Its ID names one call and
// its input, and no other ever has it. Knowing the ID lets nobody answer: that takes a context from AsUser.
type Prompt struct {
	ID string `json:"id"`
	// At is when it came to the front of its session's prompts.
	At time.Time `json:"at"`
	// Line is the call or the question on one line.
	Line string `json:"line"`
	// Whole is set if Line is all of the request, with nothing cut, masked or hidden. A surface that
	// shows all of Line may then offer Allow, or the Options.
	Whole    bool     `json:"whole"`
	Question bool     `json:"question"`
	Options  []string `json:"options"`
	// Answerable is not set for a prompt that only the terminal can answer.
	Answerable bool `json:"answerable"`
	// Settled is set for the moment between its answer and the session's moving on.
	Settled bool `json:"settled"`
	// More counts the session's other prompts.
	More int `json:"more"`
}

// Open reports whether there is a Prompt that Pitwall can answer now.
func (p *Prompt) Open() bool { return p != nil && p.Answerable && !p.Settled }

// PromptQuery asks for all of a Prompt.
type PromptQuery struct {
	ID string
	// Reveal leaves its secrets unmasked.
	Reveal bool
}

// PromptDetail is all of a request. Each character that would not show is written out, as in ‹U+202E›.
type PromptDetail struct {
	Tool string
	// Agent is the type of the subagent that asks, if one does.
	Agent string
	// Reason is why the client asks, and Warning what is unusually risky about the call.
	Reason, Warning string
	Parts           []RequestPart
	Questions       []Question
	// Masked is set if a secret in it is hidden, and Escaped if a character is written out.
	Masked, Escaped bool
	// Answerable is as in Prompt. TerminalOnly says why it cannot be allowed from Pitwall, if it cannot.
	Answerable   bool
	TerminalOnly string
	// Proof is given only with a request that is all here. An Answer passes it back.
	Proof string
}

// PartForm is how a RequestPart is drawn.
type PartForm string

// The forms. Each line of a diff begins with a space, a plus or a minus.
const (
	FormText PartForm = "text"
	FormCode PartForm = "code"
	FormDiff PartForm = "diff"
)

// RequestPart is one argument of a call, or a few that belong together.
type RequestPart struct {
	Name, Text string
	Form       PartForm
}

// Question is one that a session asks.
type Question struct {
	Text    string
	Options []Option
	// Several is set if more than one option may be picked.
	Several bool
}

// Option is an answer that a Question offers.
type Option struct {
	Label, Description, Preview string
}

// Pick is the answer to one Question: the indexes of options, or the user's own words, or both.
type Pick struct {
	Options []int
	Text    string
}

// Answer settles a Prompt. With neither Allow nor Picks, it denies.
type Answer struct {
	Prompt string
	Allow  bool `json:",omitempty"`
	// Proof comes from the PromptDetail. Only a Whole Prompt can be allowed without it.
	Proof string `json:",omitempty"`
	Picks []Pick `json:",omitempty"`
}

// Ops on prompts. Both are refused unless their context comes from AsUser.
const (
	ReadPrompt   Op[PromptQuery, PromptDetail] = "read-prompt"
	AnswerPrompt Op[Answer, None]              = "answer-prompt"
)

// AnswerDialog is the View's Dialog that shows all of a session's Prompt.
const AnswerDialog = "answer"

// Answers reports whether the Button settles a Prompt.
func (b Button) Answers() bool { return b.Op == string(AnswerPrompt) }

type userKey struct{}

// AsUser marks Ops as the user's own. Only the tray may do so: for a click on its menu or on a
// notification, and for the window that it has started. The mark does not cross the socket.
func AsUser(ctx context.Context) context.Context { return context.WithValue(ctx, userKey{}, true) }

// IsUser reports whether ctx comes from AsUser.
func IsUser(ctx context.Context) bool { return ctx.Value(userKey{}) != nil }
