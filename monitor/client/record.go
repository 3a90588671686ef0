package client

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Kind is what a Record tells.
type Kind uint8

// The kinds of Record, each with the fields that it fills.
const (
	// Other is bookkeeping, or a record that Pitwall does not know.
	Other Kind = iota
	// Prompt is what the user typed, also during a turn, or an agent's task: Text, Pasted.
	Prompt
	// Plan is one that the user has accepted, and that a turn now carries out: Text, from its heading on.
	Plan
	// Injected is text in the user's role that nobody typed, such as another agent's message.
	Injected
	// Command is a slash command: Text, as "/model opus".
	Command
	// CommandOutput is what a slash command printed: Text.
	CommandOutput
	// SignIn is the user logging in, perhaps to another plan.
	SignIn
	// Interrupt is the user stopping a turn.
	Interrupt
	// Request is a request being sent: Call.
	Request
	// Reply is one or more blocks of a response: Response, Text, Uses.
	Reply
	// Failure is a reply that the client has written in the model's place: Text. IsError is set when
	// that is for a request that failed, and Limited if a plan limit refused it, with Limit where recorded.
	Failure
	// WillContinue says that the client will carry on by itself once the limit resets, and WontContinue takes that back.
	WillContinue
	WontContinue
	// Results holds what tools returned: Results, and Uses for the calls that are recorded only as they end.
	Results
	// TaskEnd is the end of a background agent or shell: Task.
	TaskEnd
	// TurnEnd closes a turn of a terminal session.
	TurnEnd
	// Compaction is a compaction: Tokens is the size after it, or 0 when not recorded. Billed is
	// set if the request that made it has a Reply.
	Compaction
	// Title is a name that the user gave, and AutoTitle one that the client chose: Text.
	Title
	AutoTitle
	// OwnCost is the client's own total for the session: USD.
	OwnCost
	// ModelSet is the answer to a command that changes the model: Text.
	ModelSet
	// ModelNamed names the model of a request that is about to be sent: Text.
	ModelNamed
	// Tools lists tools that became available and MCP servers that failed: Tools.
	Tools
)

// A Record is one line of a transcript, in words that are the same for every client.
//
// Its Kind says which of the later fields are filled. A line that means nothing to Pitwall is still a
// Record, of the kind Other, since it may name the session's folder. Text is raw: mask it before it is
// shown or stored. Nothing in a Record points into the buffer that its line was read from.
type Record struct {
	Kind Kind
	// Offset is where the line starts in its file.
	Offset int64
	// At is zero on bookkeeping records. Times are not in file order.
	At                   time.Time
	UUID, Session        string
	Cwd, Branch, Version string
	// Headless is set for a session that a script runs, where nobody is watching.
	Headless bool
	// Sidechain is set on a subagent's records. A version that keeps those in the main file gives no Agent.
	Sidechain bool
	Agent     string
	// AddedDirs are further folders that the session has been given to work in.
	AddedDirs []string

	Text string
	// Pasted is set when the client has marked a part of a Prompt as pasted.
	Pasted   bool
	Tokens   int64
	USD      float64
	Call     *Call
	Response *Response
	Uses     []ToolUse
	Results  []ToolResult
	Task     *Task
	IsError  bool
	Limited  bool
	Limit    *state.Reading
	Tools    *ToolList
	Billed   bool
	// Readings are the plan's limits as a response reported them. A Record of any Kind may have them.
	Readings []state.Reading
}

// Subject is the text by which a Prompt or a Plan can name its session.
func (r *Record) Subject() string {
	if r.Kind == Plan {
		heading, _, _ := strings.Cut(r.Text, "\n")
		return heading
	}
	return r.Text
}

// Call is a request as it was sent.
type Call struct {
	ID, Model, Effort string
	// Window is the size of the context window, where the client records it.
	Window int64
}

// Response is what each line of a reply repeats.
type Response struct {
	ID, RequestID string
	// Call is the ID of the Request that it answers, where the version records one.
	Call string
	// Origin is the session that a copied response came from, where the version records it.
	Origin string
	Model  string
	// RequestedModel keeps what Model drops, such as "[1m]" or a Bedrock region.
	RequestedModel string
	Effort         string
	Tokens         state.Tokens
	// Passes are the parts of Tokens where the model went over the conversation several times, and are otherwise nil.
	Passes []state.Tokens
	// Advice is what other models were asked meanwhile. It is billed, and is not in Tokens.
	Advice   []Advice
	Searches int64
	Fast     bool
	// Region is where inference was pinned, or empty.
	Region string
	// Lifetime is the cache lifetime that the request asked for or got; 0 when the line does not say.
	Lifetime time.Duration
	Stop     Stop
}

// FirstPass gives the tokens that show how the response found the cache.
func (r *Response) FirstPass() state.Tokens {
	if len(r.Passes) == 0 {
		return r.Tokens
	}
	return r.Passes[0]
}

// LastPass gives the tokens that show how large the conversation is.
func (r *Response) LastPass() state.Tokens {
	if len(r.Passes) == 0 {
		return r.Tokens
	}
	return r.Passes[len(r.Passes)-1]
}

// Advice is a request that a response made of another model.
type Advice struct {
	Model  string
	Tokens state.Tokens
}

// Stop is why a response ended.
type Stop uint8

// The reasons.
const (
	// StopUnknown is a response whose counts may not be final.
	StopUnknown Stop = iota
	// StopToContinue is one that another request will follow, as after a call of a tool.
	StopToContinue
	// StopAtEnd is one that ends its turn.
	StopAtEnd
)

// Task is the end of background work.
type Task struct {
	ID     string
	State  state.AgentState
	Result string
}

// ToolList is a change in the tools on offer.
type ToolList struct {
	Added []Tool
	// Failed gives the error of each MCP server that did not connect.
	Failed map[string]string
}
