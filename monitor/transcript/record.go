package transcript

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Kind is what a Record tells.
type Kind uint8

// The kinds of Record, each with the fields that it fills.
const (
	// Other is bookkeeping, or a record that Pitwall does not know.
	Other Kind = iota
	// Prompt is what the user asked, or an agent's task: Text.
	Prompt
	// Command is a slash command: Text, as "/model opus".
	Command
	// CommandOutput is what a slash command printed: Text.
	CommandOutput
	// Interrupt is the user stopping a turn.
	Interrupt
	// Request is a request being sent: Call.
	Request
	// Reply is one or more blocks of a response: Response, Text, Uses.
	Reply
	// Failure is a request that failed: Text, and Limit when a plan limit refused it.
	Failure
	// Results holds what tools returned: Results.
	Results
	// TaskEnd is the end of a background agent or shell: Task.
	TaskEnd
	// TurnEnd closes a turn of a terminal session.
	TurnEnd
	// Compaction is a compaction: Tokens is the size after it, or 0 when not recorded.
	Compaction
	// Title is a name that the user gave, and AutoTitle one that Claude Code chose: Text.
	Title
	AutoTitle
	// OwnCost is Claude Code's total for the session: USD.
	OwnCost
	// ModelSet names the model in use: Text.
	ModelSet
	// Tools lists tools that became available and MCP servers that failed: Tools.
	Tools
)

// Record is one line of a transcript. Its text is raw: mask it before it is shown or stored.
type Record struct {
	Kind Kind
	// At is zero on bookkeeping records. Times are not in file order.
	At                  time.Time
	UUID, Session       string
	Cwd, Branch         string
	Version, Entrypoint string
	// Sidechain is set on a subagent's records. Versions before 2.0 keep those in the main file
	// and give no Agent.
	Sidechain bool
	Agent     string

	Text     string
	Tokens   int64
	USD      float64
	Call     *Call
	Response *Response
	Uses     []ToolUse
	Results  []ToolResult
	Task     *Task
	Limit    *state.Reading
	Tools    *ToolList
}

// Call is a request as it was sent.
type Call struct {
	ID, Model, Effort string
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
	Searches       int64
	Fast           bool
	// Region is where inference was pinned, or empty.
	Region string
	// Lifetime is the cache lifetime that the request asked for or got; 0 when the line does not say.
	Lifetime time.Duration
	// Stop is the stop reason. It is empty when the counts may not be final.
	Stop string
}

// Task is the end of background work.
type Task struct {
	ID     string
	State  state.AgentState
	Result string
}

// ToolList is a change in the tools on offer.
type ToolList struct {
	Added []string
	// Failed gives the error of each MCP server that did not connect.
	Failed map[string]string
}
