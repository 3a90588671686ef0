package state

import "time"

// Tokens counts what requests used.
type Tokens struct {
	Input        int64 `json:"input"`
	Output       int64 `json:"output"`
	CacheRead    int64 `json:"cache_read"`
	CacheWrite5m int64 `json:"cache_write_5m"`
	CacheWrite1h int64 `json:"cache_write_1h"`
}

// Written is what went into the cache.
func (t Tokens) Written() int64 { return t.CacheWrite5m + t.CacheWrite1h }

// Prompt is all that the model read.
func (t Tokens) Prompt() int64 { return t.Input + t.CacheRead + t.Written() }

// Total is all that the model read and wrote.
func (t Tokens) Total() int64 { return t.Prompt() + t.Output }

// Add adds other to t, that many times.
func (t *Tokens) Add(other Tokens, times int64) {
	t.Input += other.Input * times
	t.Output += other.Output * times
	t.CacheRead += other.CacheRead * times
	t.CacheWrite5m += other.CacheWrite5m * times
	t.CacheWrite1h += other.CacheWrite1h * times
}

// Grouping is what the rows of a usage report stand for.
type Grouping string

// The groupings. Days, weeks and months are local, and a week is named by its Monday.
const (
	ByDay     Grouping = "day"
	ByWeek    Grouping = "week"
	ByMonth   Grouping = "month"
	ByModel   Grouping = "model"
	ByProject Grouping = "project"
	BySession Grouping = "session"
	// ByWindow has a row for each round of the 5-hour limit, and one for all use outside them.
	ByWindow Grouping = "window"
	ByClient Grouping = "client"
	// ByMachine counts a request that several machines hold as this one's, or else as that of the first to send it.
	ByMachine Grouping = "machine"
)

// Groupings lists them in the order that they are offered.
var Groupings = []Grouping{ByDay, ByWeek, ByMonth, ByWindow, ByModel, ByProject, BySession, ByClient, ByMachine}

// LocalMachine is what filters, rows and metrics call this machine. No other may have that name.
const LocalMachine = "local"

// OutsideWindows is the key of the row of use that lies in no known round of the 5-hour limit.
const OutsideWindows = "outside"

// Filter selects requests from the history. The zero value selects all.
type Filter struct {
	// Since and Until fall on a quarter of an hour. Until is the first instant left out, and zero is open.
	Since, Until time.Time
	// Project is the key of a project's row, its name, or any of its folders.
	Project string
	// Model is a model's id or a part of its name, such as "opus".
	Model string
	// Window is the key of a row of ByWindow.
	Window string
	Client ClientName
	// Machine is another machine's name, or LocalMachine.
	Machine string
}

// UsageQuery asks for a report.
type UsageQuery struct {
	By Grouping
	Filter
	// Fill adds an empty row for each quiet day, week or month, as a chart needs.
	Fill bool
}

// Totals is the use and list price of a set of requests.
type Totals struct {
	Requests int64 `json:"requests"`
	Tokens
	Searches int64 `json:"web_searches"`
	// CostUSD leaves out unpriced models, and is nil when there were no others.
	CostUSD *float64 `json:"cost_usd"`
}

// UsageRow is one row of a report.
type UsageRow struct {
	// Key is a date, a month, the start of a window, a model id, a project's folder, a session id,
	// or the name of a client or a machine.
	Key string `json:"key"`
	// Label is the Key as people read it.
	Label string `json:"label"`
	Totals
	// StartedAt and LastAt span a session, or those of a project, whatever the Filter. For any other
	// row they are its first and last use, to a quarter of an hour.
	StartedAt time.Time `json:"started_at"`
	LastAt    time.Time `json:"last_at"`
	// Opens selects just this row's requests, and so leads to its sessions. A session's row has none.
	Opens *Filter `json:"opens,omitempty"`
	// Round is set for a known window.
	Round *Round `json:"round,omitempty"`

	// Project is the name of a project, or of a session's.
	Project string `json:"project,omitempty"`
	// Client is set for a session, and Machine for a session or a project of another machine.
	Client  ClientName `json:"client,omitempty"`
	Machine string     `json:"machine,omitempty"`
	// Title, Branch and Resume are read from a session's transcript, and are empty once that is gone.
	Title  string `json:"title,omitempty"`
	Branch string `json:"branch,omitempty"`
	Resume string `json:"resume,omitempty"`
	// Match is set for a session that a search found.
	Match *Match `json:"match,omitempty"`
}

// UsageReport has periods and windows oldest first, and other rows dearest first.
type UsageReport struct {
	Rows     []UsageRow `json:"rows"`
	Total    Totals     `json:"total"`
	Unpriced []string   `json:"unpriced_models"`
	// Clients and Machines are all that the history knows, whatever the Filter.
	Clients  []ClientName `json:"clients"`
	Machines []string     `json:"machines"`
	// SkippedLines counts transcript lines that could not be read.
	SkippedLines int64 `json:"skipped_lines"`
	// Loss is set when history that could bear on the figures is lost for good.
	Loss *Loss `json:"lost"`
	// Problems may make the figures wrong: files that could not be read, or a mistake in the settings.
	Problems []Problem `json:"problems"`
}

// UsageSum is all the use there has been of one model, in one project, on one machine, by one client.
type UsageSum struct {
	Model string `json:"model"`
	// Project is its name, which projects on several machines can share.
	Project string `json:"project"`
	// Machine is LocalMachine for this one.
	Machine string     `json:"machine"`
	Client  ClientName `json:"client"`
	Totals
	// Rewrites are those of its requests that wrote a cold cache again.
	Rewrites map[Cause]RewriteSum `json:"rewrites"`
}

// RewriteSum is some cold rewrites, with the tokens that they wrote and the price of those.
type RewriteSum struct {
	Requests int64 `json:"requests"`
	Tokens   int64 `json:"tokens"`
	// CostUSD is nil for a model that has no price.
	CostUSD *float64 `json:"cost_usd"`
}

// Model is an entry of the price list. Rates are dollars for a million tokens.
type Model struct {
	ID        string  `json:"id"`
	Input     float64 `json:"input"`
	Output    float64 `json:"output"`
	CacheRead float64 `json:"cache_read"`
	Window    int64   `json:"window"`
	// SwitchUSD is what writing the session's warm context for this model would cost. It is
	// nil where no warning is due: for the current model, a cold cache or a small context.
	SwitchUSD *float64 `json:"switch_usd"`
}

// Queries about history and prices.
const (
	// Usage brings the ledger up to date, reporting Progress, and sums it.
	Usage Op[UsageQuery, UsageReport] = "usage"
	// UsageSums sums all of the history, in a fixed order. A monitor that is watching answers without a sweep.
	UsageSums Op[None, []UsageSum] = "usage-sums"
	// Models lists the models that the session with that id could switch to.
	Models Op[string, []Model] = "models"
)
