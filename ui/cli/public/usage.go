package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type usage struct {
	Rows           []usageRow `json:"rows"`
	Total          totals     `json:"total"`
	UnpricedModels []string   `json:"unpriced_models"`
	SkippedLines   int64      `json:"skipped_lines"`
	Lost           *loss      `json:"lost"`
	Problems       []problem  `json:"problems"`
}

// Usage is what `usage` prints.
func Usage(r state.UsageReport) Document {
	return Document{usage{
		Rows:           list(r.Rows, newUsageRow),
		Total:          newTotals(r.Total),
		UnpricedModels: r.Unpriced,
		SkippedLines:   r.SkippedLines,
		Lost:           optional(r.Loss, newLoss),
		Problems:       list(r.Problems, newProblem),
	}}
}

type usageRow struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	totals
	Title     *string    `json:"title"`
	Project   *string    `json:"project"`
	Branch    *string    `json:"branch"`
	Client    *string    `json:"client"`
	Machine   *string    `json:"machine"`
	StartedAt time.Time  `json:"started_at"`
	LastAt    time.Time  `json:"last_at"`
	Window    *rowWindow `json:"window"`
}

func newUsageRow(r state.UsageRow) usageRow {
	return usageRow{
		Key:       r.Key,
		Label:     r.Label,
		totals:    newTotals(r.Totals),
		Title:     nullIfZero(r.Title),
		Project:   nullIfZero(r.Project),
		Branch:    nullIfZero(r.Branch),
		Client:    nullIfZero(string(r.Client)),
		Machine:   nullIfZero(r.Machine),
		StartedAt: r.StartedAt,
		LastAt:    r.LastAt,
		Window:    optional(r.Round, newRowWindow),
	}
}

type rowWindow struct {
	Account     string    `json:"account"`
	StartsAt    time.Time `json:"starts_at"`
	EndsAt      time.Time `json:"ends_at"`
	PeakPercent float64   `json:"peak_percent"`
}

func newRowWindow(r state.Round) rowWindow {
	return rowWindow{Account: r.Account, StartsAt: r.StartsAt, EndsAt: r.EndsAt, PeakPercent: r.PeakPercent}
}

type totals struct {
	Requests int64 `json:"requests"`
	tokens
	CacheWrite  int64    `json:"cache_write"`
	WebSearches int64    `json:"web_searches"`
	CostUSD     *float64 `json:"cost_usd"`
}

func newTotals(t state.Totals) totals {
	return totals{
		Requests:    t.Requests,
		tokens:      newTokens(t.Tokens),
		CacheWrite:  t.Written(),
		WebSearches: t.Searches,
		CostUSD:     t.CostUSD,
	}
}

type tokens struct {
	Input        int64 `json:"input"`
	Output       int64 `json:"output"`
	CacheRead    int64 `json:"cache_read"`
	CacheWrite5m int64 `json:"cache_write_5m"`
	CacheWrite1h int64 `json:"cache_write_1h"`
}

func newTokens(t state.Tokens) tokens {
	return tokens{
		Input:        t.Input,
		Output:       t.Output,
		CacheRead:    t.CacheRead,
		CacheWrite5m: t.CacheWrite5m,
		CacheWrite1h: t.CacheWrite1h,
	}
}

type loss struct {
	Requests *int64    `json:"requests"`
	Until    time.Time `json:"until"`
}

func newLoss(l state.Loss) loss {
	return loss{Requests: l.Requests, Until: l.Until}
}
