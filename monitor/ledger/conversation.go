package ledger

import (
	"cmp"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// minRewrite is the smallest prefix that the API caches.
const minRewrite = 1024

// Conversation follows one transcript's requests, to tell when each response was asked for and
// whether it had to rewrite a cold cache. The zero value is ready.
type Conversation struct {
	// Call and CallAt are the latest request.
	Call   int64 `json:"c,omitempty"`
	CallAt int64 `json:"ca,omitempty"`
	// The latest response.
	ID        int64         `json:"i,omitempty"`
	At        int64         `json:"a,omitempty"`
	Cause     state.Cause   `json:"k,omitempty"`
	Model     int64         `json:"m,omitempty"`
	Cached    int64         `json:"t,omitempty"`
	Lifetime  time.Duration `json:"l,omitempty"`
	Compacted bool          `json:"x,omitempty"`
}

// Billed is a line of a response that counts. Several lines can share an ID.
type Billed struct {
	ID int64
	// At is when the request was sent if Sent is set, and otherwise when the reply began.
	At   time.Time
	Sent bool
	// Cause is empty unless the response rewrote a cold cache.
	Cause state.Cause
}

// Take is given each record of the transcript in order. It reports false for all but the lines
// of a response with tokens: a fork copies some with their counts zeroed.
func (c *Conversation) Take(record *client.Record) (billed Billed, counts bool) {
	switch record.Kind {
	case client.Request:
		if !record.At.IsZero() {
			c.Call, c.CallAt = hash(record.Call.ID), record.At.UnixMilli()
		}
	case client.Compaction:
		c.Compacted = true
	case client.Reply:
		if record.Response.Tokens.Total() > 0 {
			return c.reply(record), true
		}
	default:
	}
	return Billed{}, false
}

func (c *Conversation) reply(record *client.Record) Billed {
	r := record.Response
	billed := Billed{ID: ResponseID(record), At: record.At, Sent: r.Call != "" && hash(r.Call) == c.Call}
	if billed.Sent {
		billed.At = time.UnixMilli(c.CallAt)
	}
	if record.Sidechain && record.Agent == "" {
		return billed // Version 1 mixes its agents into the main file, with nothing to tell them apart.
	}
	if billed.ID != c.ID {
		model := hash(r.Model)
		c.Cause = c.cause(r.Tokens, model, billed.At)
		c.ID = billed.ID
		c.At = billed.At.UnixMilli()
		c.Model = model
		c.Compacted = false
		c.Cached = r.Tokens.CacheRead + r.Tokens.Written()
		c.Lifetime = cmp.Or(r.Lifetime, c.Lifetime)
	}
	billed.Cause = c.Cause
	return billed
}

// cause calls a response a rewrite when it wrote much, and read under half of what was cached.
func (c *Conversation) cause(tokens state.Tokens, model int64, at time.Time) state.Cause {
	switch {
	case tokens.Written() < minRewrite, tokens.CacheRead >= c.Cached/2 && !c.Compacted, c.Cached == 0:
		return ""
	case c.Compacted:
		return state.CauseCompaction
	case model != c.Model:
		return state.CauseModel
	case at.Sub(time.UnixMilli(c.At)) > cmp.Or(c.Lifetime, 5*time.Minute):
		return state.CausePause
	default:
		return state.CauseUnknown
	}
}
