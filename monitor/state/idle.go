package state

// WhenIdle is what Pitwall does, and has done, about a session's cache while its user is away.
type WhenIdle struct{}
