package claude

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxCount is far above any real count, and keeps sums from overflowing.
const maxCount = 1 << 32

// envelope holds the fields that both readers of a line need.
type envelope struct {
	Type             string `json:"type"`
	Subtype          string `json:"subtype"`
	Timestamp        string `json:"timestamp"`
	SessionID        string `json:"sessionId"`
	Cwd              string `json:"cwd"`
	IsSidechain      bool   `json:"isSidechain"`
	AgentID          string `json:"agentId"`
	ID               string `json:"id"`
	RequestID        string `json:"requestId"`
	RequestRef       string `json:"requestRef"`
	RequestSessionID string `json:"requestSessionId"`
	RequestedModel   string `json:"requestedModel"`
	CacheRequested   string `json:"promptCacheRequested"`
	QuotaLimits      *struct {
		Status   string `json:"status"`
		Type     string `json:"rateLimitType"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"quotaLimits"`
}

// billing is the part of a message that says what it cost.
type billing struct {
	ID         string `json:"id"`
	Model      string `json:"model"`
	StopReason string `json:"stop_reason"`
	Usage      struct {
		counts
		Iterations    []iteration `json:"iterations"`
		ServerToolUse struct {
			Searches int64 `json:"web_search_requests"`
		} `json:"server_tool_use"`
		Speed string `json:"speed"`
		Geo   string `json:"inference_geo"`
	} `json:"usage"`
}

// counts are the tokens of a response, or of one part of it.
type counts struct {
	Input         int64 `json:"input_tokens"`
	Output        int64 `json:"output_tokens"`
	CacheRead     int64 `json:"cache_read_input_tokens"`
	CacheWrite    int64 `json:"cache_creation_input_tokens"`
	CacheCreation struct {
		Hour int64 `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// An iteration is one part of a response that the server worked out in several.
type iteration struct {
	counts
	Type  string `json:"type"`
	Model string `json:"model"`
}

var errRange = errors.New("token count out of range")

func (c *counts) tokens() (state.Tokens, error) {
	for _, n := range [...]int64{c.Input, c.Output, c.CacheRead, c.CacheWrite, c.CacheCreation.Hour} {
		if n < 0 || n > maxCount {
			return state.Tokens{}, errRange
		}
	}
	// The total rules: a zeroed copy keeps its split, and old versions have none.
	hour := min(c.CacheCreation.Hour, c.CacheWrite)
	return state.Tokens{Input: c.Input, Output: c.Output, CacheRead: c.CacheRead, CacheWrite5m: c.CacheWrite - hour, CacheWrite1h: hour}, nil
}

// readIterations takes the passes that a response's counts add up, and the advice that they leave
// out. Any other part, such as an attempt that failed, is free.
func readIterations(iterations []iteration, r *client.Response) error {
	if len(iterations) < 2 || r.Tokens.Total() == 0 { // A zeroed copy keeps its iterations.
		return nil
	}
	for _, part := range iterations {
		tokens, err := part.tokens()
		if err != nil {
			return err
		}
		switch part.Type {
		case "message", "fallback_message":
			r.Passes = append(r.Passes, tokens)
		case "advisor_message":
			r.Advice = append(r.Advice, client.Advice{Model: strings.Clone(cmp.Or(part.Model, "unknown")), Tokens: tokens})
		}
	}
	return nil
}

// describe fills in the records that both readers know: requests, replies, failures and
// compactions. A reply is given response.
func (d *decoder) describe(e *envelope, message *billing, r *client.Record, response *client.Response) error {
	*r = client.Record{Session: own(&d.session, e.SessionID), Cwd: own(&d.cwd, e.Cwd), Sidechain: e.IsSidechain, Agent: own(&d.agent, e.AgentID)}
	r.At, _ = time.Parse(time.RFC3339Nano, e.Timestamp) // Many records have no time.
	switch {
	case e.Type == "api-request":
		r.Kind = client.Request
		r.Call = &client.Call{ID: strings.Clone(e.ID)}
	case e.Type == "system" && e.Subtype == "compact_boundary":
		r.Kind = client.Compaction
	case e.Type == "assistant" && message.Model == "<synthetic>":
		r.Kind = client.Failure
		r.Limit = e.limit(r)
		r.Limited = r.Limit != nil
	case e.Type == "assistant":
		r.Kind = client.Reply
		r.Response = response
		return d.describeResponse(e, message, response)
	}
	return nil
}

func (e *envelope) limit(r *client.Record) *state.Reading {
	quota := e.QuotaLimits
	if quota == nil || quota.Status != "rejected" || quota.Type == "" {
		return nil
	}
	reading := &state.Reading{Session: r.Session, Window: state.PlanWindow(strings.Clone(quota.Type)), UsedPercent: 100, At: r.At}
	if quota.ResetsAt > 0 {
		reading.ResetsAt = time.Unix(quota.ResetsAt, 0)
	}
	return reading
}

func (d *decoder) describeResponse(e *envelope, message *billing, r *client.Response) error {
	usage := &message.Usage
	tokens, err := usage.tokens()
	if searches := usage.ServerToolUse.Searches; err != nil || searches < 0 || searches > maxCount {
		return errRange
	}
	*r = client.Response{
		ID:             own(&d.response, message.ID),
		RequestID:      own(&d.request, e.RequestID),
		Call:           own(&d.call, e.RequestRef),
		Origin:         own(&d.origin, e.RequestSessionID),
		Model:          own(&d.model, cmp.Or(message.Model, e.RequestedModel, "unknown")),
		RequestedModel: own(&d.requestedModel, e.RequestedModel),
		Stop:           stopOf(message.StopReason),
		Searches:       usage.ServerToolUse.Searches,
		Fast:           usage.Speed == "fast",
		Tokens:         tokens,
	}
	if usage.Geo != "not_available" && usage.Geo != "global" {
		r.Region = own(&d.region, usage.Geo)
	}
	switch {
	case e.CacheRequested == "1h":
		r.Lifetime = time.Hour
	case e.CacheRequested == "5m", r.Tokens.CacheWrite5m > 0: // Of a mixed write, this part goes first.
		r.Lifetime = 5 * time.Minute
	case tokens.CacheWrite1h > 0:
		r.Lifetime = time.Hour
	}
	return readIterations(usage.Iterations, r)
}

func stopOf(reason string) client.Stop {
	switch reason {
	case "":
		return client.StopUnknown
	case "tool_use", "pause_turn":
		return client.StopToContinue
	default:
		return client.StopAtEnd
	}
}
