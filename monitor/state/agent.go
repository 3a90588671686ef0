package state

import "time"

// AgentState is where a subagent stands.
type AgentState string

// The states of a subagent.
const (
	AgentRunning AgentState = "running"
	AgentDone    AgentState = "done"
	AgentFailed  AgentState = "failed"
	AgentStopped AgentState = "stopped"
)

// Role is the kind of work that a subagent does, which picks its avatar's hat.
type Role string

// The roles.
const (
	Explorer   Role = "explorer"
	Planner    Role = "planner"
	Builder    Role = "builder"
	Reviewer   Role = "reviewer"
	Tester     Role = "tester"
	Researcher Role = "researcher"
	Writer     Role = "writer"
	General    Role = "general"
)

// Agent is a subagent.
type Agent struct {
	ID string `json:"id"`
	// Parent is the agent that started it, empty for the session itself; Depth is then 0.
	Parent string     `json:"parent"`
	Depth  int        `json:"depth"`
	Type   string     `json:"type"`
	Role   Role       `json:"role"`
	Task   string     `json:"task"`
	Model  *string    `json:"model"`
	State  AgentState `json:"state"`
	// Doing is its latest unfinished tool call; nil while it thinks and once it has ended.
	Doing   *ToolCall `json:"doing"`
	CostUSD *float64  `json:"cost_usd"`
	// TokensRead is the sum of all its prompts, cached or not.
	TokensRead    int64     `json:"tokens_read"`
	ContextTokens *int64    `json:"context_tokens"`
	Steps         int       `json:"steps"`
	StartedAt     time.Time `json:"started_at"`
	EndedAt       time.Time `json:"ended_at"`
}

// AgentRef names a subagent.
type AgentRef struct {
	Session string
	Agent   string
}

// AgentWork is what a subagent did.
type AgentWork struct {
	Prompt string     `json:"prompt"`
	Calls  []ToolCall `json:"calls"`
	Result string     `json:"result"`
}

// Work is the Query behind an opened agent row.
const Work Op[AgentRef, AgentWork] = "agent"
