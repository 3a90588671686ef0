package state

// SessionReview is the verdict on a session's last turn, and whether its topic has changed.
type SessionReview struct{}
