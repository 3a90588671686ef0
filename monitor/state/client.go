package state

// ClientName names a coding agent.
type ClientName string

// The clients.
const (
	ClaudeCode ClientName = "claude"
	Codex      ClientName = "codex"
)
