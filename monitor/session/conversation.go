package session

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

const (
	trendTurns = 12
	// maxCalls bounds the requests remembered while they await their responses.
	maxCalls = 8
)

// A conversation is a session's main thread.
type conversation struct {
	thread
	cwd, version            string
	headless                bool
	named, titled, firstAsk string
	// left is set while the last word is the one that Claude Code writes on leaving.
	left    bool
	ownCost *float64
	effort  string
	servers map[string]string

	turn state.Turn
	// commandAt is a slash command that becomes a turn if a reply follows.
	commandAt time.Time
	// askedAt is the last record that could have set off a request.
	askedAt time.Time
	calls   []sentCall

	cache       cacheFacts
	compactions int
	trend       []state.ContextPoint
	// trendTurn is the turn that the last point stands for.
	trendTurn int
}

type sentCall struct {
	id string
	at time.Time
}

// cacheFacts is what the transcript says of the main conversation's cache.
type cacheFacts struct {
	// warmedAt is the start of the last answered request; lifetime is 0 if nothing was cached.
	warmedAt time.Time
	lifetime time.Duration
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
	return &conversation{thread: newThread(), servers: map[string]string{}}
}

func (c *conversation) take(r *transcript.Record) {
	if r.Sidechain {
		return // Version 1 mixes its agents in, and they warm no cache of ours.
	}
	if c.cwd == "" {
		c.cwd = r.Cwd
	}
	if r.Version != "" {
		if c.left, c.headless = false, transcript.Headless(r.Entrypoint); r.Version != c.version {
			c.version = name(r.Version)
		}
	}
	answered := c.thread.take(r)

	switch r.Kind {
	case transcript.Prompt:
		c.begin(r.At)
		if c.askedAt = r.At; c.firstAsk == "" {
			c.firstAsk = name(r.Text)
		}
	case transcript.Command:
		c.commandAt, c.askedAt = r.At, r.At
	case transcript.Results, transcript.TaskEnd:
		if r.UUID != "" || r.Kind == transcript.Results {
			c.askedAt = r.At
		}
	case transcript.Request:
		c.request(r)
	case transcript.Reply:
		c.reply(r, answered)
	case transcript.Interrupt, transcript.Failure, transcript.TurnEnd:
		c.turn.EndedAt, c.cache.asking, c.pending = r.At, false, nil
	case transcript.Compaction:
		c.compactions++
		c.cache.compactedAt, c.cache.compactedTo = r.At, r.Tokens
		c.plot(state.ContextPoint{Tokens: r.Tokens, Compacted: true}, -c.compactions)
	case transcript.ModelSet:
		c.cache.nextModel, c.cache.nextModelAt, c.commandAt = name(r.Text), r.At, time.Time{}
	case transcript.CommandOutput:
		c.commandAt = time.Time{}
	default:
		c.note(r)
	}
}

// note takes the records that only label the session.
func (c *conversation) note(r *transcript.Record) {
	switch r.Kind {
	case transcript.Title:
		c.named = name(r.Text)
	case transcript.AutoTitle:
		c.titled = name(r.Text)
	case transcript.OwnCost:
		c.ownCost, c.left = new(r.USD), true
	case transcript.Tools:
		for _, tool := range r.Tools.Added {
			if server, isMCP := transcript.Server(tool); isMCP {
				c.servers[name(server)] = ""
			}
		}
		for server, reason := range r.Tools.Failed {
			c.servers[name(server)] = name(reason)
		}
	default:
	}
}

func (c *conversation) begin(at time.Time) {
	c.turn, c.commandAt = state.Turn{Number: c.turn.Number + 1, StartedAt: at}, time.Time{}
}

// resume notes work on the turn, which a command may have begun or a finished agent reopened.
func (c *conversation) resume() {
	if !c.commandAt.IsZero() {
		c.begin(c.commandAt)
	}
	c.turn.EndedAt = time.Time{}
}

func (c *conversation) request(r *transcript.Record) {
	c.resume()
	c.calls = append(c.calls[max(len(c.calls)-maxCalls, 0):], sentCall{r.Call.ID, r.At})
	c.cache.asking = true
	c.cache.nextModel, c.cache.nextModelAt = cmp.Or(name(r.Call.Model), c.cache.nextModel), r.At
	c.effort = name(r.Call.Effort)
}

func (c *conversation) reply(r *transcript.Record, answered bool) {
	if c.resume(); c.outcome == state.AgentDone {
		c.turn.EndedAt = r.At
	}
	if !answered {
		return
	}
	response := r.Response
	started := r.At
	if at := slices.IndexFunc(c.calls, func(call sentCall) bool { return call.id == response.Call }); at >= 0 {
		started = c.calls[at].at
	} else if !c.askedAt.IsZero() && c.askedAt.Before(started) {
		started = c.askedAt
	}
	lifetime := time.Duration(0)
	if response.Tokens.CacheRead+response.Tokens.Written() > 0 {
		lifetime = cmp.Or(response.Lifetime, c.cache.lifetime, 5*time.Minute)
	}
	c.cache, c.askedAt = cacheFacts{warmedAt: started, lifetime: lifetime}, time.Time{}
	c.effort = cmp.Or(name(response.Effort), c.effort)
	c.plot(state.ContextPoint{Tokens: response.Tokens.Prompt()}, c.turn.Number)
}

// plot keeps one point for each turn, and one for each compaction.
func (c *conversation) plot(point state.ContextPoint, turn int) {
	if len(c.trend) > 0 && turn == c.trendTurn {
		c.trend = c.trend[:len(c.trend)-1]
	}
	c.trend, c.trendTurn = append(c.trend[max(len(c.trend)-trendTurns+1, 0):], point), turn
}

// mcpServers joins the servers that were loaded with the calls that were made.
func mcpServers(loaded map[string]string, tools map[string]int) (servers []state.MCPServer) {
	calls := map[string]int{}
	for server := range loaded {
		calls[server] = 0
	}
	for tool, count := range tools {
		if server, isMCP := transcript.Server(tool); isMCP {
			calls[name(server)] += count
		}
	}
	for _, server := range ranked(calls) {
		servers = append(servers, state.MCPServer{Name: server.Name, Calls: server.Count, Error: loaded[server.Name]})
	}
	return servers
}

// ranked lists counts, largest first.
func ranked(counts map[string]int) (list []state.Count) {
	for key, count := range counts {
		list = append(list, state.Count{Name: name(key), Count: count})
	}
	slices.SortFunc(list, func(a, b state.Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return list
}
