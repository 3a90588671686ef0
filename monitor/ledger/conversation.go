package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// minRewrite is the smallest prefix that the API caches.
	minRewrite = 1024
	// longestResponse bounds the time between the first and the last line of one response.
	longestResponse = 30 * time.Minute
	// mostInterleaved is how many responses can have their lines mixed in one file.
	mostInterleaved = 10
)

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
	Late      bool          `json:"z,omitempty"`
	// Unnamed are the latest responses that had no request id.
	Unnamed []unnamed `json:"u,omitempty"`
}

// unnamed is a response's gatewayKey, and the time of its first line, which every copy keeps.
type unnamed struct {
	Key int64 `json:"k"`
	At  int64 `json:"a"`
}

// Billed is a line of a response that counts. Several lines can share an ID.
type Billed struct {
	ID, former int64
	// At is when the request was sent if Sent is set, and otherwise when the reply began.
	At   time.Time
	Sent bool
	// Cause is empty unless the response rewrote a cold cache.
	Cause state.Cause
	// late is set for a response that is stored with markLate.
	late bool
}

// storedCause is the cause of its row.
func (b Billed) storedCause() int64 {
	cause := int64(slices.Index(causes, b.Cause))
	if b.late {
		cause |= markLate
	}
	return cause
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
	billed := Billed{ID: hash(r.ID), At: record.At, Sent: r.Call != "" && hash(r.Call) == c.Call}
	if r.ID == "" || r.RequestID == "" {
		billed.former = gatewayKey(record)
		billed.ID = mix(billed.former, c.firstLine(billed.former, record.At))
	}
	if billed.Sent {
		billed.At = time.UnixMilli(c.CallAt)
	}
	if record.Sidechain && record.Agent == "" {
		return billed // Version 1 mixes its agents into the main file, with nothing to tell them apart.
	}
	if billed.ID != c.ID {
		model := hash(r.Model)
		c.Cause = c.cause(r.FirstPass(), model, billed.At)
		foundCache := c.Cause == "" && c.Cached > 0 && r.FirstPass().CacheRead >= c.Cached/2
		c.Late = c.hasRunOut(billed.At) && (foundCache || c.Cause == state.CauseCompaction)
		c.ID = billed.ID
		c.At = billed.At.UnixMilli()
		c.Model = model
		c.Compacted = false
		c.Cached = r.LastPass().CacheRead + r.LastPass().Written()
		c.Lifetime = cmp.Or(r.Lifetime, c.Lifetime)
	}
	billed.Cause = c.Cause
	billed.late = c.Late
	return billed
}

// firstLine gives the time at which the response with that key and a line at that time began.
func (c *Conversation) firstLine(key int64, at time.Time) int64 {
	for _, known := range slices.Backward(c.Unnamed) {
		if known.Key == key && at.Sub(time.UnixMilli(known.At)).Abs() <= longestResponse {
			return known.At
		}
	}
	// The list is replaced, since a place that has been handed on shares it.
	kept := c.Unnamed[max(len(c.Unnamed)-mostInterleaved+1, 0):]
	c.Unnamed = append(slices.Clone(kept), unnamed{Key: key, At: at.UnixMilli()})
	return at.UnixMilli()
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
	case c.hasRunOut(at):
		return state.CausePause
	default:
		return state.CauseUnknown
	}
}

// hasRunOut reports whether the latest response's cache has ended by then, unless something else has renewed it.
func (c *Conversation) hasRunOut(at time.Time) bool {
	return at.Sub(time.UnixMilli(c.At)) > cmp.Or(c.Lifetime, 5*time.Minute)
}
