package audit

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

const (
	quoteLength = 160
	// keptLength is the longest text that waits, unmasked, to see whether it will be quoted.
	keptLength = 400
	// charsPerToken is the usual rule of thumb for English and code.
	charsPerToken = 4
)

// A moment is one occurrence of something.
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
	c.time, c.usd, c.tokens, c.unpriced = c.time+other.time, c.usd+other.usd, c.tokens+other.tokens, c.unpriced || other.unpriced
}

// A scan is what one session holds.
type scan struct {
	id     string
	prices *price.List

	prompts, retries, pastes []moment
	commands                 []command
	limits                   []limit
	requests                 []request
	// loaded holds the MCP servers on offer, each with the cost of its tools' names.
	loaded map[string]moment
	called map[string]bool

	skipped    int64
	unreadable []string
}

// A request is a response of the main conversation.
type request struct {
	id     int64
	at     time.Time
	rates  *rates
	tokens state.Tokens
	cause  state.Cause
	// gap is the time since the request before, and cached what that one left in the cache.
	gap    time.Duration
	cached int64
	// after is the prompt that led to a rewrite.
	after string
}

// A thread reads one transcript into a scan.
type thread struct {
	*scan
	isAgent      bool
	conversation ledger.Conversation
	class        price.Class
	rates        *rates
	// response is the latest, and firstCommand the index of its first command.
	response     int64
	firstCommand int

	lastPrompt moment
	// repliedAt is when Claude last said something.
	repliedAt time.Time
	// carried adds up the price of keeping one token in the context, request after request.
	carried float64
	// inContext gives the value of carried when each paste that is still in the context was made.
	inContext map[int]float64
	// names is the size in tokens of each server's tools' names.
	names map[string]int64
}

func (t *thread) take(r *transcript.Record) {
	main := !t.isAgent && !r.Sidechain
	billed, counts := t.conversation.Take(r)
	switch {
	case r.Kind == transcript.Reply:
		t.reply(r, billed, counts, main)
	case r.Kind == transcript.Failure:
		t.failure(r)
	case !main:
	case r.Kind == transcript.Prompt && !transcript.Headless(r.Entrypoint):
		t.prompt(r)
	case r.Kind == transcript.Compaction:
		t.dropPastes()
	case r.Kind == transcript.Tools:
		t.tools(r)
	}
}

func (t *thread) reply(r *transcript.Record, billed ledger.Billed, counts, main bool) {
	if class := price.ClassOf(r.Response); class != t.class {
		t.class, t.rates = class.Own(), newRates(t.prices, class)
	}
	if counts && billed.ID != t.response {
		t.response, t.firstCommand = billed.ID, len(t.commands)
		t.resume(billed.At)
		if main {
			t.request(r.Response.Tokens, billed)
		}
	}
	for _, use := range r.Uses {
		if server, isMCP := transcript.Server(use.Name); isMCP && !t.called[server] {
			t.called[strings.Clone(server)] = true
		} else if use.RunsShell() {
			t.command(r, use)
		}
	}
	// The commands of a response share its price.
	if own := t.commands[t.firstCommand:]; counts && len(own) > 0 && len(own) < 100 {
		whole := t.rates.of(state.Tokens{CacheRead: r.Response.Tokens.Prompt(), Output: r.Response.Tokens.Output})
		for i := range own {
			own[i].usd, own[i].unpriced = whole.usd/float64(len(own)), whole.unpriced
		}
	}
	if main {
		t.repliedAt = r.At
	}
}

func (t *thread) request(tokens state.Tokens, billed ledger.Billed) {
	next := request{id: billed.ID, at: billed.At, rates: t.rates, tokens: tokens, cause: billed.Cause}
	if last := len(t.requests) - 1; last >= 0 {
		previous := t.requests[last]
		next.gap, next.cached = next.at.Sub(previous.at), previous.tokens.CacheRead+previous.tokens.Written()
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

func (t *thread) tools(r *transcript.Record) {
	added := map[string]int64{}
	for _, tool := range r.Tools.Added {
		server, isMCP := transcript.Server(tool)
		// Claude Code brings the first of these itself, and the second is Pitwall's mod.
		if !isMCP || server == "ide" || server == "pitwall" {
			continue
		}
		server = strings.Clone(server)
		if _, known := t.loaded[server]; !known {
			t.loaded[server] = moment{id: xxhash.Sum64String(t.id + server), at: r.At, quote: quote(tool)}
		}
		added[server] += int64(len(tool))/charsPerToken + 1
	}
	if t.names == nil {
		t.names = map[string]int64{}
	}
	maps.Copy(t.names, added)
}

// momentOf starts a moment for a record.
func momentOf(r *transcript.Record, text string) moment {
	return moment{id: xxhash.Sum64String(cmp.Or(r.UUID, r.Session)) ^ uint64(r.At.UnixNano()), at: r.At, quote: quote(text)}
}

// quote keeps the start of a text. A short one is kept whole and masked only if it comes to be shown.
func quote(text string) string {
	if len(text) <= keptLength {
		return strings.Clone(text)
	}
	return strings.Clone(redact.Line(text, quoteLength))
}
