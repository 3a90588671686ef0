package scribe

import (
	"net/http"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Prompt starts a turn.
func (t *Thread) Prompt(text string) {
	t.turnAt = t.At
	t.Record("user", Object{"message": Object{"role": "user", "content": text}, "origin": Object{"kind": "human"}})
}

// Ask records a request that has no answer yet, and returns its id.
func (t *Thread) Ask() string {
	id := t.id()
	t.Raw(Object{"type": "api-request", "id": id, "timestamp": t.stamp(), "sessionId": t.Session, "params": Object{"model": t.Model, "output_config": Object{"effort": t.Effort}}})
	return id
}

// Respond adds a request and its response, a line for each block. It reads from the cache what
// a real one would hold.
func (t *Thread) Respond(stop string, blocks ...Object) {
	call := t.Ask()
	tokens := state.Tokens{Input: 3, Output: t.Growth/3 + 1}
	if t.At.Before(t.cache.until) && t.Model == t.cache.model {
		tokens.CacheRead = min(t.cache.tokens, t.Context-tokens.Input)
	}
	lifetime := "5m"
	written := &tokens.CacheWrite5m
	if t.Lifetime == time.Hour {
		lifetime = "1h"
		written = &tokens.CacheWrite1h
	}
	*written = t.Context - tokens.Prompt()
	t.cache = cache{tokens: t.Context - tokens.Input, model: t.Model, until: t.At.Add(t.Lifetime)}
	t.Context += t.Growth
	t.Billed.Add(tokens, 1)

	t.Wait(t.Step)
	id := strings.ReplaceAll(t.id(), "-", "")
	for _, block := range blocks {
		t.Record("assistant", Object{
			"requestId": "req_" + id, "requestRef": call, "requestedModel": t.Model, "promptCacheRequested": lifetime, "effort": t.Effort,
			"message": Object{"id": "msg_" + id, "role": "assistant", "model": t.Model, "stop_reason": stop, "content": []Object{block}, "usage": Object{
				"input_tokens": tokens.Input, "output_tokens": tokens.Output, "cache_read_input_tokens": tokens.CacheRead,
				"cache_creation_input_tokens": tokens.Written(), "speed": "standard",
				"cache_creation": Object{"ephemeral_5m_input_tokens": tokens.CacheWrite5m, "ephemeral_1h_input_tokens": tokens.CacheWrite1h},
			}},
		})
	}
}

// Say ends the turn with an answer.
func (t *Thread) Say(text string) {
	t.Respond("end_turn", Object{"type": "text", "text": text})
	if t.agent == nil {
		t.Record("system", Object{"subtype": "turn_duration", "durationMs": t.At.Sub(t.turnAt).Milliseconds()})
	}
}

// Compact shrinks the conversation to that many tokens.
func (t *Thread) Compact(to int64) {
	t.Record("system", Object{"subtype": "compact_boundary", "compactMetadata": Object{"trigger": "manual", "preTokens": t.Context, "postTokens": to}})
	t.Record("user", Object{"isCompactSummary": true, "message": Object{"role": "user", "content": "A summary of the conversation so far."}})
	const systemPrompt = 11_000
	t.Context = to + systemPrompt
	t.cache.tokens = systemPrompt
}

// Refuse records a request that the five-hour limit refused.
func (t *Thread) Refuse(resetsAt time.Time) {
	t.failure(http.StatusTooManyRequests, "You've hit your 5-hour limit", Object{
		"error": "rate_limit", "quotaLimits": Object{"status": "rejected", "rateLimitType": state.FiveHour, "resetsAt": resetsAt.Unix()},
	})
}

// Fail records a request that ended in an error of the API.
func (t *Thread) Fail(status int, text string) {
	t.failure(status, text, Object{"error": "server_error"})
}

func (t *Thread) failure(status int, text string, fields Object) {
	t.Ask()
	fields["isApiErrorMessage"] = true
	fields["apiErrorStatus"] = status
	fields["message"] = Object{
		"id": t.id(), "model": "<synthetic>", "usage": Object{"input_tokens": 0, "output_tokens": 0},
		"content": []Object{{"type": "text", "text": text}},
	}
	t.Record("assistant", fields)
}

// Notice adds a line that Claude Code shows the user, and not the model.
func (t *Thread) Notice(text string) {
	t.Record("system", Object{"subtype": "informational", "content": text})
}

// Command runs a slash command that Claude Code answers by itself.
func (t *Thread) Command(name, output string) {
	t.Record("system", Object{"subtype": "local_command", "content": "<command-name>" + name + "</command-name>"})
	t.Record("system", Object{"subtype": "local_command", "content": "<local-command-stdout>" + output + "</local-command-stdout>"})
}

// Name gives the session a name, as /rename does.
func (t *Thread) Name(name string) {
	t.Raw(Object{"type": "custom-title", "customTitle": name, "sessionId": t.Session})
}

// Servers loads MCP tools, named as "mcp__server__tool", and gives the errors of servers that failed.
func (t *Thread) Servers(tools []string, failed map[string]string) {
	failures := []Object{}
	for name, reason := range failed {
		failures = append(failures, Object{"name": name, "error": reason})
	}
	t.Record("attachment", Object{"attachment": Object{"type": "deferred_tools_delta", "addedNames": tools, "failedMcpServers": failures}})
}

// Leave writes what Claude Code does on a clean exit, with its own total.
func (t *Thread) Leave(usd float64) {
	t.Raw(Object{"type": "cost-state", "totalCostUSD": usd, "sessionId": t.Session})
}
