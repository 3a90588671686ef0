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
	CostlySubagents FindingKind = "costly-subagents"
	CostlyModels    FindingKind = "costly-models"
	LargeContexts   FindingKind = "large-contexts"
)

// FindingKinds lists every kind.
var FindingKinds = []FindingKind{
	ColdRewrites, CostlySubagents, CostlyModels, LargeContexts, CacheLifetime, LimitHits, UnusedMCP,
	PastedBlocks, RepeatedPrompt, Retries, RepeatedCommand, GitChecks, CdPrefix,
}

// DefaultAuditSessions is how many sessions an audit reads unless it is told.
const DefaultAuditSessions = 30

// What an audit assumes.
const (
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
	// AuditContextTokens is the size above which a context counts as large.
	AuditContextTokens = 100_000
	// AuditAgentUSD is the price from which a subagent counts as costly.
	AuditAgentUSD = 1.0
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
	// Remedy is what the user can do, and Fix what Pitwall can do that is not done yet.
	Remedy string `json:"remedy"`
	Fix    *Fix   `json:"fix"`
	// Replay is set for ColdRewrites.
	Replay *IdleReplay `json:"replay"`
	// Instances are the dearest few. The first is the Example.
	Instances []Instance `json:"instances"`
	// Minor is set when it costs too little to lead the report.
	Minor bool `json:"minor"`
}

// Dollars is USD, or 0 where that is unknown.
func (f Finding) Dollars() float64 {
	if f.USD == nil {
		return 0
	}
	return *f.USD
}

// Instance is one case of a Finding, such as a subagent or a prompt with its repeats.
type Instance struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
	// Session and At say where it last occurred.
	Session string    `json:"session"`
	At      time.Time `json:"at"`
	Minutes float64   `json:"minutes"`
	USD     *float64  `json:"usd"`
	// Model is set for a subagent.
	Model string `json:"model"`
}

// Fix is a remedy that Pitwall can apply.
type Fix struct {
	// Effect says what it would bring.
	Effect string `json:"effect"`
	Button Button `json:"button"`
	// Command does the same as the Button.
	Command string `json:"command"`
}

// AuditReport has its dearest findings first.
type AuditReport struct {
	// Sessions is how many were read, of the Found that there are.
	Sessions int `json:"sessions"`
	Found    int `json:"found"`
	// Scripted counts the runs of scripts that were passed over for older sessions of the user's own.
	Scripted int `json:"scripted"`
	// USD is what the sessions cost, less their requests to unpriced models.
	USD  float64   `json:"usd"`
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Findings has at most one of each kind, and the minor ones last. Those that the user has dismissed are apart.
	Findings  []Finding `json:"findings"`
	Dismissed []Finding `json:"dismissed"`
	// Assumptions hold for all findings.
	Assumptions []string `json:"assumptions"`
	// BuiltIn names the remedies that are left out because Claude Code applies them itself.
	BuiltIn []string `json:"built_in"`
	// SkippedLines counts lines, and Unreadable names files, that could not be read.
	SkippedLines int64    `json:"skipped_lines"`
	Unreadable   []string `json:"unreadable"`
}

// Dismissal hides a kind of Finding, or brings it back.
type Dismissal struct {
	Kind      FindingKind
	Dismissed bool
}

// Ops of the audit.
const (
	// Audit reads past sessions, reporting Progress in bytes.
	Audit Op[AuditQuery, AuditReport] = "audit"
	// DismissFinding is remembered, and says what it did.
	DismissFinding Op[Dismissal, string] = "dismiss-finding"
)
