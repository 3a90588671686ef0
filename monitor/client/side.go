package client

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// SideKind is what a SideRequest was for. One of any other kind matters only for its cost.
type SideKind string

// The kinds. SideWarm is a fork and SideIdleCompaction a compaction, made only to spare a rewrite of the cache.
const (
	SideFork           SideKind = "fork"
	SideWarm           SideKind = "warm"
	SideCompaction     SideKind = "compaction"
	SideIdleCompaction SideKind = "idle-compaction"
)

// SideRequest is a billed request that no transcript records, such as a compaction.
type SideRequest struct {
	// ID keeps it from counting twice.
	ID               string
	Account, Session string
	Kind             SideKind
	Model            string
	// At is when it was sent.
	At     time.Time
	Tokens state.Tokens
}

// IsFork reports whether it sent the conversation as it stood, and left that unchanged.
func (r SideRequest) IsFork() bool { return r.Kind == SideFork || r.Kind == SideWarm }

// MissedCache reports whether a request with those tokens read less than half of its prompt from the cache.
func MissedCache(tokens state.Tokens) bool { return tokens.CacheRead < tokens.Prompt()/2 }
