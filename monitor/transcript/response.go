package transcript

import (
	"cmp"
	"errors"
	"strings"
	"time"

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
		Input         int64 `json:"input_tokens"`
		Output        int64 `json:"output_tokens"`
		CacheRead     int64 `json:"cache_read_input_tokens"`
		CacheWrite    int64 `json:"cache_creation_input_tokens"`
		CacheCreation struct {
			Hour int64 `json:"ephemeral_1h_input_tokens"`
		} `json:"cache_creation"`
		ServerToolUse struct {
			Searches int64 `json:"web_search_requests"`
		} `json:"server_tool_use"`
		Speed string `json:"speed"`
		Geo   string `json:"inference_geo"`
	} `json:"usage"`
}

// describe fills in the records that both readers know: requests, replies, failures and
// compactions. A reply takes response, or a new one if that is nil.
func (e *envelope) describe(message *billing, r *Record, response *Response) error {
	*r = Record{Session: e.SessionID, Cwd: e.Cwd, Sidechain: e.IsSidechain, Agent: e.AgentID}
	r.At, _ = time.Parse(time.RFC3339Nano, e.Timestamp) // Many records have no time.
	switch {
	case e.Type == "api-request":
		r.Kind, r.Call = Request, &Call{ID: e.ID}
	case e.Type == "system" && e.Subtype == "compact_boundary":
		r.Kind = Compaction
	case e.Type == "assistant" && message.Model == "<synthetic>":
		r.Kind, r.Limit = Failure, e.limit(r.At)
	case e.Type == "assistant":
		if r.Kind, r.Response = Reply, response; response == nil {
			r.Response = new(Response)
		}
		return e.response(message, r.Response)
	}
	return nil
}

func (e *envelope) limit(at time.Time) *state.Reading {
	quota := e.QuotaLimits
	if quota == nil || quota.Status != "rejected" || quota.Type == "" {
		return nil
	}
	reading := &state.Reading{Session: strings.Clone(e.SessionID), Window: state.Window(strings.Clone(quota.Type)), UsedPercent: 100, At: at}
	if quota.ResetsAt > 0 {
		reading.ResetsAt = time.Unix(quota.ResetsAt, 0)
	}
	return reading
}

func (e *envelope) response(message *billing, r *Response) error {
	*r = Response{
		ID: message.ID, RequestID: e.RequestID, Call: e.RequestRef, Origin: e.RequestSessionID,
		Model: cmp.Or(message.Model, e.RequestedModel, "unknown"), RequestedModel: e.RequestedModel, Stop: message.StopReason,
	}
	usage := &message.Usage
	for _, n := range []int64{usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite, usage.CacheCreation.Hour, usage.ServerToolUse.Searches} {
		if n < 0 || n > maxCount {
			return errors.New("token count out of range")
		}
	}
	// The total rules: a zeroed copy keeps its split, and old versions have none.
	hour := min(usage.CacheCreation.Hour, usage.CacheWrite)
	r.Tokens = state.Tokens{
		Input: usage.Input, Output: usage.Output, CacheRead: usage.CacheRead,
		CacheWrite5m: usage.CacheWrite - hour, CacheWrite1h: hour,
	}
	r.Searches, r.Fast = usage.ServerToolUse.Searches, usage.Speed == "fast"
	if usage.Geo != "not_available" && usage.Geo != "global" {
		r.Region = usage.Geo
	}
	switch {
	case e.CacheRequested == "1h":
		r.Lifetime = time.Hour
	case e.CacheRequested == "5m", r.Tokens.CacheWrite5m > 0: // Of a mixed write, this part goes first.
		r.Lifetime = 5 * time.Minute
	case hour > 0:
		r.Lifetime = time.Hour
	}
	return nil
}
