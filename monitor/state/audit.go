package state

import "time"

// FindingKind is a kind of friction.
type FindingKind string

// The kinds of Finding.
const (
	RepeatedPrompt  FindingKind = "repeated-prompt"
	Retries         FindingKind = "retries"
	PastedBlocks    FindingKind = "pasted-blocks"
	RepeatedCommand FindingKind = "repeated-command"
	CdPrefix        FindingKind = "cd-prefix"
	GitChecks       FindingKind = "git-checks"
	LimitHits       FindingKind = "limit-hits"
	ColdRewrites    FindingKind = "cold-rewrites"
	CacheLifetime   FindingKind = "cache-lifetime"
	UnusedMCP       FindingKind = "unused-mcp"
)

// DefaultAuditSessions is how many sessions an audit reads unless it is told.
const DefaultAuditSessions = 30

// What an audit assumes.
const (
	// AuditUSDPerMinute is the price of the user's time, which ranks minutes against dollars.
	AuditUSDPerMinute = 1.0
	// AuditPrompt is the time that any prompt takes, beside its words at AuditWordsPerMinute.
	AuditPrompt         = 5 * time.Second
	AuditWordsPerMinute = 40
	// AuditIdle is the most that counts of the wait before a retry.
	AuditIdle  = 2 * time.Minute
	AuditPaste = 30 * time.Second
	// AuditRoundTrip is the time of the request that a command takes, and AuditCd that of writing a cd.
	AuditRoundTrip = 4 * time.Second
	AuditCd        = time.Second / 4
	// AuditLongestWait is the most that counts of the wait for a limit to reset.
	AuditLongestWait = 5 * time.Hour
	// AuditRewriteTokens is the smallest rewrite that is reported.
	AuditRewriteTokens = 50_000
)

// AuditQuery selects the newest sessions.
type AuditQuery struct {
	Sessions int
	// Except is the id of the session that asks, if any.
	Except string
}

// Finding is one kind of friction, and what to do about it.
type Finding struct {
	Kind  FindingKind `json:"kind"`
	Title string      `json:"title"`
	Count int         `json:"count"`
	// Sessions is the number of sessions that it occurred in.
	Sessions int `json:"sessions"`
	// Example is a quoted moment, from ExampleSession at ExampleAt.
	Example        string    `json:"example"`
	ExampleSession string    `json:"example_session"`
	ExampleAt      time.Time `json:"example_at"`
	// Minutes and USD are estimates. USD is nil when the tokens are those of unpriced models.
	Minutes float64  `json:"minutes"`
	USD     *float64 `json:"usd"`
	Tokens  int64    `json:"tokens"`
	// Detail adds what the figures do not say, and Basis how they were estimated.
	Detail string `json:"detail"`
	Basis  string `json:"basis"`
	Remedy string `json:"remedy"`
}

// Worth is its time and money as one figure, in dollars, by which findings are ranked.
func (f Finding) Worth() float64 {
	if f.USD == nil {
		return f.Minutes * AuditUSDPerMinute
	}
	return f.Minutes*AuditUSDPerMinute + *f.USD
}

// AuditReport has its dearest findings first.
type AuditReport struct {
	// Sessions is how many were read, of the Found that there are.
	Sessions int       `json:"sessions"`
	Found    int       `json:"found"`
	From     time.Time `json:"from"`
	To       time.Time `json:"to"`
	Findings []Finding `json:"findings"`
	// Assumptions hold for all findings.
	Assumptions []string `json:"assumptions"`
	// BuiltIn names the remedies that are left out because Claude Code applies them itself.
	BuiltIn []string `json:"built_in"`
	// SkippedLines counts lines, and Unreadable names files, that could not be read.
	SkippedLines int64    `json:"skipped_lines"`
	Unreadable   []string `json:"unreadable"`
}

// Audit reads past sessions, reporting Progress in bytes.
const Audit Op[AuditQuery, AuditReport] = "audit"
