package session

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	trendPoints = 12
	// maxRequests bounds the requests remembered while they await their responses.
	maxRequests = 8
	// asksKept is how many of the latest prompts a View has.
	asksKept = 3
)

// A conversation is what the View keeps of a session's main thread.
type conversation struct {
	activity
	cwd, version            string
	headless                bool
	named, titled, firstAsk string
	// origin is the session that the latest copied response came from, if any.
	origin string
	// asks are the latest prompts, as they were typed.
	asks []string
	// left is set while the last word is the one that the client writes on leaving.
	left    bool
	ownCost *float64
	effort  string
	// window is the size of the context window, where the client records it.
	window int64
	// servers gives each MCP server's error, which is empty for one that has connected.
	servers map[string]string

	// askedAt is the last record that could have set off a request.
	askedAt  time.Time
	requests []sentRequest

	outcome outcome
	cache   cacheFacts
	trend   []state.ContextPoint
	// trendTurn is the turn that the last point stands for.
	trendTurn int
}

type sentRequest struct {
	id string
	at time.Time
}

// cacheFacts is what the transcript says of the main conversation's cache.
type cacheFacts struct {
	// warmedAt is the start of the last answered request; lifetime is 0 if nothing was cached.
	warmedAt time.Time
	lifetime time.Duration
	// shortAt is the start of the last request that was cached for under an hour.
	shortAt time.Time
	// asking is set while a request awaits its answer.
	asking bool
	// compactedAt and compactedTo are set from a compaction until the next response.
	compactedAt time.Time
	compactedTo int64
	// nextModel is one that was chosen, at nextModelAt, since the last response.
	nextModel   string
	nextModelAt time.Time
}

func newConversation() *conversation {
	return &conversation{activity: newActivity(), servers: map[string]string{}}
}

func (c *conversation) observe(e *Event) {
	c.activity.observe(e)
	c.outcome.observe(e)
	c.cwd = cmp.Or(c.cwd, e.Cwd)
	if e.Version != "" {
		c.left = false
		c.headless = e.Headless
		c.version = e.Version
	}
	switch e.Kind {
	case client.Prompt, client.Plan:
		c.prompt(e)
	case client.Command, client.Results, client.Injected:
		c.askedAt = e.At
	case client.TaskEnd:
		if e.UUID != "" { // Without one it is only queued.
			c.askedAt = e.At
		}
	case client.Request:
		c.request(e)
	case client.Reply:
		if e.Response.Origin != e.Session {
			c.origin = cmp.Or(e.Response.Origin, c.origin)
		}
		if e.NewResponse {
			c.respond(e)
		}
	case client.Interrupt, client.Failure, client.TurnEnd:
		c.cache.asking = false
	case client.Compaction:
		c.cache.compactedAt = e.At
		c.cache.compactedTo = e.Tokens
		c.plot(state.ContextPoint{Tokens: e.Tokens, Compacted: true}, -c.compactions)
	case client.ModelSet, client.ModelNamed:
		c.cache.nextModel = label(e.Text)
		c.cache.nextModelAt = e.At
	default:
		c.note(e.Record)
	}
}

// note takes the records that only label the session.
func (c *conversation) note(r *client.Record) {
	switch r.Kind {
	case client.Title:
		c.named = label(r.Text)
	case client.AutoTitle:
		c.titled = label(r.Text)
	case client.OwnCost:
		c.ownCost = new(r.USD)
		c.left = true
	case client.Tools:
		for _, tool := range r.Tools.Added {
			if tool.Server != "" {
				c.servers[tool.Server] = ""
			}
		}
		for server, reason := range r.Tools.Failed {
			c.servers[server] = label(reason)
		}
	default:
	}
}

func (c *conversation) prompt(e *Event) {
	c.askedAt = e.At
	if c.firstAsk == "" {
		c.firstAsk = label(e.Subject())
	}
	if e.Kind == client.Prompt && strings.TrimSpace(e.Text) != "" {
		c.asks = appendLatest(c.asks, e.Text, asksKept)
	}
}

func (c *conversation) request(e *Event) {
	c.requests = appendLatest(c.requests, sentRequest{e.Call.ID, e.At}, maxRequests)
	c.cache.asking = true
	c.cache.nextModel = cmp.Or(e.Call.Model, c.cache.nextModel)
	c.cache.nextModelAt = e.At
	c.effort = e.Call.Effort
	c.window = cmp.Or(e.Call.Window, c.window)
}

// respond restarts the cache's countdown, from the time at which the response was asked for.
func (c *conversation) respond(e *Event) {
	response := e.Response
	started := e.At
	if at := slices.IndexFunc(c.requests, func(sent sentRequest) bool { return sent.id == response.Call }); at >= 0 {
		started = c.requests[at].at
	} else if !c.askedAt.IsZero() && c.askedAt.Before(started) {
		started = c.askedAt
	}
	lifetime := time.Duration(0)
	isCached := response.Tokens.CacheRead+response.Tokens.Written() > 0
	if isCached && !e.Thread.File.Client.Traits().UntimedCache {
		lifetime = cmp.Or(response.Lifetime, c.cache.lifetime, 5*time.Minute)
	}
	shortAt := c.cache.shortAt
	if lifetime > 0 && lifetime < time.Hour {
		shortAt = started
	}
	c.cache = cacheFacts{warmedAt: started, lifetime: lifetime, shortAt: shortAt}
	c.askedAt = time.Time{}
	c.effort = cmp.Or(response.Effort, c.effort)
	c.plot(state.ContextPoint{Tokens: response.LastPass().Prompt()}, e.Turn)
}

// plot keeps one point for each turn, and one for each compaction.
func (c *conversation) plot(point state.ContextPoint, turn int) {
	if len(c.trend) > 0 && turn == c.trendTurn {
		c.trend = c.trend[:len(c.trend)-1]
	}
	c.trend = appendLatest(c.trend, point, trendPoints)
	c.trendTurn = turn
}

// appendLatest appends to a list that keeps only its latest items.
func appendLatest[T any](list []T, item T, most int) []T {
	if len(list) == most {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
