package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type session struct {
	ID               string         `json:"id"`
	Account          string         `json:"account"`
	Client           string         `json:"client"`
	Machine          *string        `json:"machine"`
	OutOfReach       bool           `json:"out_of_reach"`
	PID              *int           `json:"pid"`
	Elsewhere        string         `json:"elsewhere"`
	Cwd              string         `json:"cwd"`
	Transcript       string         `json:"transcript"`
	Project          string         `json:"project"`
	Subfolder        string         `json:"subfolder"`
	Title            string         `json:"title"`
	Version          string         `json:"version"`
	Headless         bool           `json:"headless"`
	Tmux             string         `json:"tmux"`
	State            string         `json:"state"`
	WaitingFor       string         `json:"waiting_for"`
	StateSince       time.Time      `json:"state_since"`
	StartedAt        time.Time      `json:"started_at"`
	Attention        *string        `json:"attention"`
	AttentionAt      time.Time      `json:"attention_at"`
	Says             *string        `json:"says"`
	ResumesAt        time.Time      `json:"resumes_at"`
	Muted            bool           `json:"muted"`
	Model            *string        `json:"model"`
	Effort           string         `json:"effort"`
	ContextTokens    *int64         `json:"context_tokens"`
	ContextWindow    *int64         `json:"context_window"`
	ContextLevel     string         `json:"context_level"`
	CompactsAtTokens int64          `json:"compacts_at_tokens"`
	Compactions      int            `json:"compactions"`
	ContextTrend     []contextPoint `json:"context_trend"`
	Cache            cache          `json:"cache"`
	CostUSD          *float64       `json:"cost_usd"`
	Tokens           tokens         `json:"tokens"`
	UnpricedModels   []string       `json:"unpriced_models"`
	CostIsLowerBound bool           `json:"cost_is_lower_bound"`
	OwnCostUSD       *float64       `json:"own_cost_usd"`
	Turn             turn           `json:"turn"`
	Running          []runningCall  `json:"running"`
	Shells           []shell        `json:"shells"`
	Agents           []agent        `json:"agents"`
	Link             link           `json:"link"`
	WhenIdle         whenIdle       `json:"when_idle"`
	Git              *sessionGit    `json:"git"`
	Review           sessionReview  `json:"review"`
}

func newSession(s state.Session) session {
	return session{
		ID:               s.ID,
		Account:          s.Account,
		Client:           string(s.Client),
		Machine:          nullIfZero(s.Machine),
		OutOfReach:       s.OutOfReach,
		PID:              s.PID,
		Elsewhere:        s.Elsewhere,
		Cwd:              s.Cwd,
		Transcript:       s.Transcript,
		Project:          s.Project,
		Subfolder:        s.Subfolder,
		Title:            s.Title,
		Version:          s.Version,
		Headless:         s.Headless,
		Tmux:             s.Tmux,
		State:            string(s.State),
		WaitingFor:       s.WaitingFor,
		StateSince:       s.StateSince,
		StartedAt:        s.StartedAt,
		Attention:        nullIfZero(string(s.Attention)),
		AttentionAt:      s.AttentionAt,
		Says:             nullIfZero(s.Says),
		ResumesAt:        s.ResumesAt,
		Muted:            s.Muted,
		Model:            s.Model,
		Effort:           s.Effort,
		ContextTokens:    s.ContextTokens,
		ContextWindow:    s.ContextWindow,
		ContextLevel:     string(s.ContextLevel),
		CompactsAtTokens: s.CompactsAt,
		Compactions:      s.Compactions,
		ContextTrend:     list(s.ContextTrend, newContextPoint),
		Cache:            newCache(s.Cache),
		CostUSD:          s.CostUSD,
		Tokens:           newTokens(s.Tokens),
		UnpricedModels:   s.Unpriced,
		CostIsLowerBound: s.Partial,
		OwnCostUSD:       s.OwnCostUSD,
		Turn:             newTurn(s.Turn),
		Running:          list(s.Running, newRunningCall),
		Shells:           list(s.Shells, newShell),
		Agents:           list(s.Agents, newAgent),
		Link:             newLink(s.Link),
		WhenIdle:         newWhenIdle(s.WhenIdle),
		Git:              newSessionGit(s.Git),
		Review:           newSessionReview(s.Review),
	}
}

type contextPoint struct {
	Tokens    int64 `json:"tokens"`
	Compacted bool  `json:"compacted"`
}

func newContextPoint(p state.ContextPoint) contextPoint {
	return contextPoint{Tokens: p.Tokens, Compacted: p.Compacted}
}

type cache struct {
	Phase           string    `json:"phase"`
	ExpiresAt       time.Time `json:"expires_at"`
	LifetimeSeconds float64   `json:"lifetime_seconds"`
	Cause           string    `json:"cause"`
	RewriteUSD      *float64  `json:"rewrite_usd"`
	ReadUSD         *float64  `json:"read_usd"`
	SideRequestUSD  *float64  `json:"side_request_usd"`
	HitRatio        *float64  `json:"hit_ratio"`
}

func newCache(c state.Cache) cache {
	return cache{
		Phase:           string(c.Phase),
		ExpiresAt:       c.ExpiresAt,
		LifetimeSeconds: c.Lifetime.Seconds(),
		Cause:           string(c.Cause),
		RewriteUSD:      c.RewriteUSD,
		ReadUSD:         c.ReadUSD,
		SideRequestUSD:  c.SideUSD,
		HitRatio:        c.HitRatio,
	}
}

type turn struct {
	Number    int       `json:"number"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
}

func newTurn(t state.Turn) turn {
	return turn{Number: t.Number, StartedAt: t.StartedAt, EndedAt: t.EndedAt}
}

type runningCall struct {
	Tool      string    `json:"tool"`
	Summary   string    `json:"summary"`
	StartedAt time.Time `json:"started_at"`
}

func newRunningCall(c state.ToolCall) runningCall {
	return runningCall{Tool: c.Tool, Summary: c.Summary, StartedAt: c.StartedAt}
}

type shell struct {
	Command   string    `json:"command"`
	StartedAt time.Time `json:"started_at"`
}

func newShell(c state.BackgroundCommand) shell {
	return shell{Command: c.Command, StartedAt: c.StartedAt}
}

type agent struct {
	ID            string       `json:"id"`
	Parent        string       `json:"parent"`
	Depth         int          `json:"depth"`
	Type          string       `json:"type"`
	Role          string       `json:"role"`
	Task          string       `json:"task"`
	Model         *string      `json:"model"`
	State         string       `json:"state"`
	Doing         *runningCall `json:"doing"`
	CostUSD       *float64     `json:"cost_usd"`
	TokensRead    int64        `json:"tokens_read"`
	ContextTokens *int64       `json:"context_tokens"`
	Steps         int          `json:"steps"`
	StartedAt     time.Time    `json:"started_at"`
	EndedAt       time.Time    `json:"ended_at"`
}

func newAgent(a state.Agent) agent {
	return agent{
		ID:            a.ID,
		Parent:        a.Parent,
		Depth:         a.Depth,
		Type:          a.Type,
		Role:          string(a.Role),
		Task:          a.Task,
		Model:         a.Model,
		State:         string(a.State),
		Doing:         optional(a.Doing, newRunningCall),
		CostUSD:       a.CostUSD,
		TokensRead:    a.TokensRead,
		ContextTokens: a.ContextTokens,
		Steps:         a.Steps,
		StartedAt:     a.StartedAt,
		EndedAt:       a.EndedAt,
	}
}

type link struct {
	Level             string     `json:"level"`
	ContextCategories []category `json:"context_categories"`
	Model             string     `json:"model"`
	Effort            string     `json:"effort"`
	AgentsAllowed     bool       `json:"agents_allowed"`
	Unprotected       string     `json:"unprotected"`
}

func newLink(l state.Link) link {
	return link{
		Level:             string(l.Level),
		ContextCategories: list(l.Categories, newCategory),
		Model:             l.Model,
		Effort:            l.Effort,
		AgentsAllowed:     l.AgentsAllowed,
		Unprotected:       string(l.Unprotected),
	}
}

type category struct {
	Name     string `json:"name"`
	Tokens   int64  `json:"tokens"`
	Deferred bool   `json:"deferred"`
}

func newCategory(c state.Category) category {
	return category{Name: c.Name, Tokens: c.Tokens, Deferred: c.Deferred}
}
