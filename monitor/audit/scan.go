package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	quoteLength = 160
	// keptLength is the longest text that waits, unmasked, to see whether it will be quoted.
	keptLength = 400
	// charsPerToken is the usual rule of thumb for English and code.
	charsPerToken = 4
	// maxSharing bounds the commands that share the price of one response, and so the work of sharing it.
	maxSharing = 100
)

// A moment is one occurrence of something that the audit counts, such as a prompt or a command.
type moment struct {
	// id is the same for its copy in a fork.
	id uint64
	at time.Time
	// key is the same for moments that repeat each other.
	key   uint64
	quote string
	cost
}

// A cost is an estimate.
type cost struct {
	time   time.Duration
	usd    float64
	tokens int64
	// unpriced is set when usd leaves something out.
	unpriced bool
}

func (c *cost) add(other cost) {
	c.time += other.time
	c.usd += other.usd
	c.tokens += other.tokens
	c.unpriced = c.unpriced || other.unpriced
}

// known gives the dollars, or nil when all that was spent went to unpriced models.
func (c cost) known() *float64 {
	if c.usd == 0 && c.unpriced {
		return nil
	}
	return new(c.usd)
}

// A scan is the session.Observer that gathers the moments of one session.
type scan struct {
	id, account string
	// modified is when its main transcript was last written.
	modified time.Time
	prices   *price.List
	threads  map[*session.Thread]*thread

	prompts, retries, pastes []moment
	commands                 []command
	limits                   []limit
	requests                 []request
	agents                   []subagent
	// loaded holds the MCP servers on offer, each with the cost of its tools' names.
	loaded map[string]moment
	called map[string]bool

	skipped    int64
	unreadable []string
}

func newScan(id string, prices *price.List) *scan {
	return &scan{id: id, prices: prices, threads: map[*session.Thread]*thread{}, loaded: map[string]moment{}, called: map[string]bool{}}
}

func (s *scan) Reset() { *s = *newScan(s.id, s.prices) }

func (s *scan) Observe(e *session.Event) {
	if s.threads[e.Thread] == nil {
		s.threads[e.Thread] = &thread{scan: s, rates: &rates{}}
	}
	s.threads[e.Thread].observe(e)
}

// finish prices what is still in the context when the session ends, and the subagents.
func (s *scan) finish(ctx context.Context) {
	for of, t := range s.threads {
		t.dropPastes()
		if of.File.Agent != "" {
			s.agents = append(s.agents, t.subagent(ctx, of.File))
		}
	}
	slices.SortFunc(s.agents, func(a, b subagent) int { return cmp.Compare(a.id, b.id) })
}

// A request is one response.
type request struct {
	id     int64
	at     time.Time
	rates  *rates
	tokens state.Tokens
	// passes are the parts of tokens, and nil for the usual request of one. adviceUSD is the price of other models that it asked.
	passes    []state.Tokens
	adviceUSD float64
	cause     state.Cause
	// gap is the time since the request before, and cached what that one left in the cache.
	gap    time.Duration
	cached int64
	// after is the prompt that led to a rewrite.
	after string
	// inTurn is set if its turn went on after it, and left if the client was closed before the next.
	headless, inTurn, left bool
}

// lifetime is that of the cache which it wrote to.
func (r request) lifetime() time.Duration {
	if r.tokens.CacheWrite1h > 0 {
		return longLife
	}
	return shortLife
}

// rewrite is the cost of what it wrote to the cache as it began.
func (r request) rewrite() cost {
	first := r.eachPass()[0]
	return r.rates.of(state.Tokens{CacheWrite5m: first.CacheWrite5m, CacheWrite1h: first.CacheWrite1h})
}

// eachPass gives the tokens of each time that the model went over the conversation.
func (r request) eachPass() []state.Tokens {
	if len(r.passes) == 0 {
		return []state.Tokens{r.tokens}
	}
	return r.passes
}

func (r request) price() cost {
	whole := r.rates.of(r.tokens)
	whole.usd += r.adviceUSD
	return whole
}

// A thread is what a scan knows of one session.Thread.
type thread struct {
	*scan
	conversation ledger.Conversation
	class        price.Class
	rates        *rates
	// response is the latest, and ownCommands are the indexes of its commands.
	response    int64
	ownCommands []int
	// agentRequests are the responses of a subagent. Those of the main conversation are the scan's.
	agentRequests []request

	lastPrompt moment
	// headless is set if a script gave the latest prompt.
	headless bool
	// repliedAt is when Claude last said something.
	repliedAt time.Time
	// carried adds up the price of keeping one token in the context, request after request.
	carried float64
	// inContext gives the value of carried when each paste that is still in the context was made.
	inContext map[int]float64
	// names is the size in tokens of each server's tools' names.
	names map[string]int64
}

func (t *thread) observe(e *session.Event) {
	billed, counts := t.conversation.Take(e.Record)
	if e.Kind == client.Prompt {
		t.headless = e.Headless
	}
	switch {
	case e.Kind == client.Reply:
		t.reply(e, billed, counts)
	case e.Kind == client.Failure && e.Limited:
		t.refusal(e.Record)
	case !e.Thread.IsMain():
	case e.Kind == client.Prompt && !e.Headless:
		t.prompt(e.Record)
	case e.Kind == client.Plan:
		t.lastPrompt = momentOf(e.Record, e.Subject())
	case e.Kind == client.Compaction:
		t.dropPastes()
	case e.Kind == client.OwnCost && len(t.requests) > 0:
		t.requests[len(t.requests)-1].left = true
	case e.Kind == client.Tools:
		t.tools(e.Record)
	}
}

func (t *thread) reply(e *session.Event, billed ledger.Billed, counts bool) {
	if class := price.ClassOf(e.Response); class != t.class {
		t.class = class
		t.rates = newRates(t.prices, class)
	}
	if counts && billed.ID != t.response {
		t.response = billed.ID
		t.ownCommands = t.ownCommands[:0]
		t.resume(billed.At)
		if e.Thread.IsMain() {
			t.request(e.Response.Tokens, billed)
		} else {
			t.agentRequests = append(t.agentRequests, request{id: billed.ID, at: billed.At, rates: t.rates})
		}
	}
	for _, call := range e.Started {
		if call.Server != "" {
			t.called[call.Server] = true
		} else if call.Kind == client.RunsShell {
			t.command(e.Record, call)
		}
	}
	if counts {
		t.shareCost(e.Response.Tokens)
		t.recount(e.Thread, e.Response)
	}
	if e.Thread.IsMain() {
		t.repliedAt = e.At
	}
}

// recount gives the latest request the counts of its latest line, since its output grows from line to line.
func (t *thread) recount(of *session.Thread, response *client.Response) {
	requests := t.agentRequests
	if of.IsMain() {
		requests = t.requests
	}
	if len(requests) == 0 {
		return
	}
	latest := &requests[len(requests)-1]
	latest.tokens = response.Tokens
	latest.passes = response.Passes
	latest.inTurn = response.Stop == client.StopToContinue
	latest.adviceUSD = 0
	for _, advice := range response.Advice {
		usd, _ := t.prices.Cost(price.Class{Model: advice.Model, Band: price.Band(advice.Tokens.Prompt())}, advice.Tokens, 0)
		latest.adviceUSD += usd
	}
}

// shareCost divides the price of a response among its commands.
func (t *thread) shareCost(tokens state.Tokens) {
	if len(t.ownCommands) >= maxSharing {
		return
	}
	whole := t.rates.of(state.Tokens{CacheRead: tokens.Prompt(), Output: tokens.Output})
	for _, i := range t.ownCommands {
		t.commands[i].usd = whole.usd / float64(len(t.ownCommands))
		t.commands[i].unpriced = whole.unpriced
	}
}

func (t *thread) request(tokens state.Tokens, billed ledger.Billed) {
	next := request{id: billed.ID, at: billed.At, rates: t.rates, tokens: tokens, cause: billed.Cause, headless: t.headless}
	if last := len(t.requests) - 1; last >= 0 {
		previous := t.requests[last]
		next.gap = next.at.Sub(previous.at)
		next.cached = previous.tokens.CacheRead + previous.tokens.Written()
	}
	if next.cause == state.CausePause {
		next.after = t.lastPrompt.quote
	}
	t.requests = append(t.requests, next)

	t.carried += t.rates.read
	for server, tokens := range t.names {
		m := t.loaded[server]
		m.add(t.rates.of(state.Tokens{CacheRead: tokens}))
		t.loaded[server] = m
	}
}

func (t *thread) tools(r *client.Record) {
	added := map[string]int64{}
	for _, tool := range r.Tools.Added {
		server := tool.Server
		if server == "" || tool.BuiltIn {
			continue
		}
		if _, known := t.loaded[server]; !known {
			t.loaded[server] = moment{id: xxhash.Sum64String(t.id + server), at: r.At, quote: quote(tool.Name)}
		}
		added[server] += int64(len(tool.Name))/charsPerToken + 1
	}
	if t.names == nil {
		t.names = map[string]int64{}
	}
	maps.Copy(t.names, added)
}

// momentOf starts a moment for a record.
func momentOf(r *client.Record, text string) moment {
	return moment{id: xxhash.Sum64String(cmp.Or(r.UUID, r.Session)) ^ uint64(r.At.UnixNano()), at: r.At, quote: quote(text)}
}

// quote keeps the start of a text. A short one is kept whole and masked only if it comes to be shown.
func quote(text string) string {
	if len(text) <= keptLength {
		return strings.Clone(text)
	}
	return strings.Clone(redact.Line(text, quoteLength))
}
