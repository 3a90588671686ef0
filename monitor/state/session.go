package state

import "time"

// SessionState is what a session is doing.
type SessionState string

// The states of a session. A Snapshot holds no Ended one.
const (
	Busy    SessionState = "busy"
	Waiting SessionState = "waiting"
	Idle    SessionState = "idle"
	Ended   SessionState = "ended"
)

// Session is one conversation with Claude Code.
type Session struct {
	ID      string `json:"id"`
	Account string `json:"account"`
	// Client is the coding agent that runs it.
	Client ClientName `json:"client"`
	Traits Traits     `json:"traits"`
	// Machine is the name that the user gave to the one where it runs, and is empty for this one.
	Machine string `json:"machine"`
	// OutOfReach is set while the link to that machine is down, so that all else is as it was last seen.
	OutOfReach bool `json:"out_of_reach"`
	// PID is nil when there is no process that this machine could signal.
	PID *int `json:"pid"`
	// Elsewhere is "container", "WSL" or "another machine" for a session outside this process table.
	Elsewhere string `json:"elsewhere"`
	// Cwd and Transcript are real paths. Show them through words.Path.
	Cwd        string `json:"cwd"`
	Transcript string `json:"transcript"`
	// Project names its repository, and Subfolder the worktree or the folder in it, if it is in one.
	Project   string `json:"project"`
	Subfolder string `json:"subfolder"`
	// Title is the name that the user gave, else Claude Code's title, else the first prompt.
	Title   string `json:"title"`
	Version string `json:"version"`
	// Headless is set for `claude -p`.
	Headless bool `json:"headless"`
	// Tmux is the pane as Claude Code records it, such as "work:@0.%0".
	Tmux string `json:"tmux"`

	State      SessionState `json:"state"`
	WaitingFor string       `json:"waiting_for"`
	StateSince time.Time    `json:"state_since"`
	StartedAt  time.Time    `json:"started_at"`
	Muted      bool         `json:"muted"`
	Need

	Model  *string `json:"model"`
	Effort string  `json:"effort"`
	Context
	Cache Cache `json:"cache"`

	// CostUSD and Tokens come from the ledger and include subagents. CostUSD leaves out the
	// Unpriced models, and is nil when that leaves nothing or the ledger has yet to answer.
	CostUSD  *float64 `json:"cost_usd"`
	Tokens   Tokens   `json:"tokens"`
	Unpriced []string `json:"unpriced_models"`
	// Partial is set when a response has no final count, so that the cost is a lower bound.
	Partial bool `json:"cost_is_lower_bound"`
	// OwnCostUSD is Claude Code's figure, which for a fork includes its parent's.
	OwnCostUSD *float64 `json:"own_cost_usd"`

	Turn    Turn                `json:"turn"`
	Running []ToolCall          `json:"running"`
	Shells  []BackgroundCommand `json:"shells"`
	// Agents are in tree order: each comes after the agent that started it.
	Agents []Agent `json:"agents"`

	Link     Link          `json:"link"`
	WhenIdle WhenIdle      `json:"when_idle"`
	Prompt   *Prompt       `json:"prompt"`
	Process  SessionUsage  `json:"process"`
	Git      SessionGit    `json:"git"`
	Review   SessionReview `json:"review"`
}

// Context is how full the conversation is.
type Context struct {
	ContextTokens *int64 `json:"context_tokens"`
	// ContextWindow is nil for a model that Pitwall does not know.
	ContextWindow *int64 `json:"context_window"`
	ContextLevel  Level  `json:"context_level"`
	// CompactsAt is the size at which Claude Code compacts by itself, or 0 when unknown.
	CompactsAt int64 `json:"compacts_at_tokens"`
	// Compactions counts those so far.
	Compactions int `json:"compactions"`
	// ContextTrend is the size at the end of each of the last 12 turns, and after compactions.
	ContextTrend []ContextPoint `json:"context_trend"`
}

// Level grades a figure.
type Level string

// The levels, from best to worst.
const (
	Fine     Level = "fine"
	Caution  Level = "caution"
	Critical Level = "critical"
)

// ContextPoint is one point of the context sparkline.
type ContextPoint struct {
	Tokens    int64 `json:"tokens"`
	Compacted bool  `json:"compacted"`
}

// CachePhase is how a prompt cache looks.
type CachePhase string

// The phases of a cache.
const (
	// CacheNone is a conversation with no answered request, or one that is not cached.
	CacheNone     CachePhase = "none"
	CacheWarm     CachePhase = "warm"
	CacheExpiring CachePhase = "expiring"
	CacheCold     CachePhase = "cold"
)

// Cause is why a conversation has to be written to the cache again.
type Cause string

// The causes of a cold rewrite.
const (
	CausePause      Cause = "pause"
	CauseModel      Cause = "model switch"
	CauseCompaction Cause = "compaction"
	CauseUnknown    Cause = "unknown"
)

// Cache is the prompt cache of a session's main conversation.
type Cache struct {
	Phase     CachePhase    `json:"phase"`
	ExpiresAt time.Time     `json:"expires_at"`
	Lifetime  time.Duration `json:"lifetime_seconds"`
	// Cause is set when the cache is cold.
	Cause Cause `json:"cause"`
	// RewriteUSD is the price of writing the context again; nil for an unpriced model.
	RewriteUSD *float64 `json:"rewrite_usd"`
	// ReadUSD is what each request pays to carry the context while it is warm.
	ReadUSD *float64 `json:"read_usd"`
	// WarmUSD is the likely price of one renewal, and CompactUSD that of a compaction with the rewrite after it.
	WarmUSD    *float64 `json:"warm_usd"`
	CompactUSD *float64 `json:"compact_usd"`
	// RequestedAt is the start of the conversation's last answered request. A fork may have renewed the cache since.
	RequestedAt time.Time `json:"requested_at"`
	// Fast is set when that request ran in fast mode.
	Fast bool `json:"fast"`
	// SideUSD is the most that a compaction or a fork pays for the context while Pitwall has
	// changed the session's model, since those still go to its own. It is nil otherwise.
	SideUSD *float64 `json:"side_request_usd"`
	// SideWarm is set while the session's own model still has the context in its cache.
	SideWarm bool `json:"side_request_is_warm"`
	// WorthAlert says that enough is at stake for a notification and for the tray icon.
	WorthAlert bool `json:"worth_alert"`
	// Renewing is set while a request that will restart the countdown awaits its answer, and
	// while Pitwall is seeing to the cache by itself.
	Renewing bool `json:"renewing"`
	// ShortAt is the last request of the conversation that was cached for under an hour, or zero.
	ShortAt time.Time `json:"short_at"`
	// WarnAt is when the phase turns to expiring.
	WarnAt time.Time `json:"warn_at"`
	// HitRatio is the share of the session's prompt tokens that came from the cache.
	HitRatio *float64 `json:"hit_ratio"`
}

// Warm reports whether the next request would read the context from the cache.
func (c Cache) Warm() bool { return c.Phase == CacheWarm || c.Phase == CacheExpiring }

// ForkUSD is what a compaction or a fork pays for the context, or nil if that is unknown.
func (c Cache) ForkUSD() *float64 {
	switch {
	case c.SideUSD != nil:
		return c.SideUSD
	case c.Warm():
		return c.ReadUSD
	default:
		return c.RewriteUSD
	}
}

// ColdForkUSD is ForkUSD when that request would miss the cache, and otherwise nil.
func (c Cache) ColdForkUSD() *float64 {
	if c.SideWarm {
		return nil
	}
	if c.SideUSD == nil && c.Phase != CacheCold {
		return nil
	}
	return c.ForkUSD()
}

// Turn is the latest turn of a session.
type Turn struct {
	// Number counts the prompts so far.
	Number    int       `json:"number"`
	StartedAt time.Time `json:"started_at"`
	// EndedAt is zero while the turn runs.
	EndedAt time.Time `json:"ended_at"`
	// RespondedAt is the session's last response, from any agent.
	RespondedAt time.Time `json:"responded_at"`
}

// ToolCall is one use of a tool.
type ToolCall struct {
	Tool      string    `json:"tool"`
	Summary   string    `json:"summary"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	Failed    bool      `json:"failed"`
}

// BackgroundCommand is one that a session has left to run while it goes on.
type BackgroundCommand struct {
	ID        string    `json:"id"`
	Command   string    `json:"command"`
	StartedAt time.Time `json:"started_at"`
}

// SessionRef names a session by id, unique prefix or name. With no Name it is the latest
// session of the folder Dir.
type SessionRef struct {
	Name string
	Dir  string
}

// SessionDetail is what the Session tab shows beyond the Snapshot.
type SessionDetail struct {
	Session  Session     `json:"session"`
	Tools    []Count     `json:"tools"`
	Skills   []Count     `json:"skills"`
	Servers  []MCPServer `json:"mcp_servers"`
	Rewrites []Rewrite   `json:"rewrites"`
	// Answer is the last that Claude has said in the latest turn, as Markdown.
	Answer string `json:"answer"`
	// Resume is the command that reopens an ended session.
	Resume string `json:"resume"`
}

// Count is how often something was used.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// MCPServer is a server that the session loaded. One with no calls was never used.
type MCPServer struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	// Error is why it failed to connect.
	Error string `json:"error"`
}

// Rewrite is a request that found the cache cold.
type Rewrite struct {
	At      time.Time `json:"at"`
	Agent   string    `json:"agent"`
	Tokens  int64     `json:"tokens"`
	CostUSD *float64  `json:"cost_usd"`
	Cause   Cause     `json:"cause"`
}

// PastSession is an entry of the session picker.
type PastSession struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Title   string    `json:"title"`
	LastAt  time.Time `json:"last_at"`
}

// Queries about sessions.
const (
	// Detail describes a live or ended session.
	Detail Op[SessionRef, SessionDetail] = "session"
	// Recent lists up to that many ended sessions that still have a transcript, newest first.
	Recent Op[int, []PastSession] = "recent"
)
