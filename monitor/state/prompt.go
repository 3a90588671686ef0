package state

// Prompt is a request of a session that can be answered from Pitwall.
type Prompt struct{}
