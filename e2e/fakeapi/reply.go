package fakeapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Input is a JSON object.
type Input = map[string]any

// Tool is a call that the client then makes for real.
type Tool struct {
	Name  string
	Input Input
}

// Reply is one scripted response.
type Reply struct {
	Text  string
	Tools []Tool
	// Usage is billed exactly as given. With none, a conversation starts at 14k tokens and grows
	// a little with each request, or takes the size of Context.
	Usage   state.Tokens
	Context int64
	// Advisor is a model that the API asks on the way, and Advice what that is billed beside Usage.
	Advisor string
	Advice  state.Tokens
	// Status makes it an error. 429 is a plan limit, once SetLimits has been called.
	Status int
	// Hold delays it until the channel is closed.
	Hold <-chan struct{}
	// Pause comes between its blocks, as when a model writes slowly.
	Pause time.Duration
}

// Say ends the turn with text.
func Say(text string) Reply { return Reply{Text: text} }

// Use calls tools, all at once.
func Use(tools ...Tool) Reply { return Reply{Tools: tools} }

// Bash runs a command.
func Bash(command string) Tool { return Tool{"Bash", Input{"command": command}} }

// Read reads a file.
func Read(path string) Tool { return Tool{"Read", Input{"file_path": path}} }

// Write writes a file.
func Write(path, content string) Tool {
	return Tool{"Write", Input{"file_path": path, "content": content}}
}

// Edit replaces text in a file that has been read.
func Edit(path, from, to string) Tool {
	return Tool{"Edit", Input{"file_path": path, "old_string": from, "new_string": to}}
}

// Agent starts a subagent of that type, with task as its description and prompt. The model may be empty.
func Agent(kind, task, model string) Tool {
	input := Input{"subagent_type": kind, "description": task, "prompt": task}
	if model != "" {
		input["model"] = model
	}
	return Tool{"Agent", input}
}

// Load makes a deferred tool, such as TaskStop or one of an MCP server, callable in the next step.
func Load(name string) Tool {
	return Tool{"ToolSearch", Input{"query": "select:" + name, "max_results": 1}}
}

func (r Reply) writeError(w http.ResponseWriter) {
	kind := "invalid_request_error"
	if r.Status == http.StatusTooManyRequests {
		kind = "rate_limit_error"
	}
	w.Header().Set("content-type", "application/json")
	w.WriteHeader(r.Status)
	fmt.Fprint(w, encode(Input{"type": "error", "error": Input{"type": kind, "message": http.StatusText(r.Status)}}))
}

// write sends the Reply as an error, or as the events of a streamed message.
func (r Reply) write(w http.ResponseWriter, id string, request Request) {
	if r.Status != 0 {
		r.writeError(w)
		return
	}
	w.Header().Set("content-type", "text/event-stream")
	send := func(event string, data Input) {
		data["type"] = event
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, encode(data))
	}
	index := 0
	block := func(start, delta Input) {
		if index > 0 && r.Pause > 0 {
			_ = http.NewResponseController(w).Flush() // A client that has left needs no more.
			time.Sleep(r.Pause)
		}
		send("content_block_start", Input{"index": index, "content_block": start})
		send("content_block_delta", Input{"index": index, "delta": delta})
		send("content_block_stop", Input{"index": index})
		index++
	}

	billed := request.Billed
	send("message_start", Input{"message": Input{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": request.Model, "content": []Input{}, "stop_reason": nil,
		"usage": Input{
			"input_tokens": billed.Input, "output_tokens": 1,
			"cache_read_input_tokens": billed.CacheRead, "cache_creation_input_tokens": billed.Written(),
			"cache_creation": Input{"ephemeral_5m_input_tokens": billed.CacheWrite5m, "ephemeral_1h_input_tokens": billed.CacheWrite1h},
		},
	}})
	if r.Text == "" && len(r.Tools) == 0 {
		r.Text = "Done."
	}
	if r.Text != "" {
		block(Input{"type": "text", "text": ""}, Input{"type": "text_delta", "text": r.Text})
	}
	stop := "end_turn"
	for _, tool := range r.Tools {
		stop = "tool_use"
		block(Input{"type": "tool_use", "id": fmt.Sprintf("toolu_%s_%d", id, index), "name": tool.Name, "input": Input{}},
			Input{"type": "input_json_delta", "partial_json": encode(tool.Input)})
	}
	// The last event repeats the prompt's counts, and only there does Claude Code read those of a fork.
	usage := counts(billed)
	if r.Advisor != "" {
		usage["iterations"] = r.iterations(billed)
	}
	send("message_delta", Input{"delta": Input{"stop_reason": stop}, "usage": usage})
	send("message_stop", Input{})
}

func counts(tokens state.Tokens) Input {
	return Input{
		"input_tokens": tokens.Input, "output_tokens": tokens.Output,
		"cache_read_input_tokens": tokens.CacheRead, "cache_creation_input_tokens": tokens.Written(),
	}
}

// iterations lists a pass before the advice and one after it. Each has read half of what was billed as read.
func (r Reply) iterations(billed state.Tokens) []Input {
	firstPass := state.Tokens{CacheRead: billed.CacheRead / 2}
	lastPass := billed
	lastPass.CacheRead -= firstPass.CacheRead
	iteration := func(kind string, tokens state.Tokens) Input {
		fields := counts(tokens)
		fields["type"] = kind
		return fields
	}
	advice := iteration("advisor_message", r.Advice)
	advice["model"] = r.Advisor
	return []Input{iteration("message", firstPass), advice, iteration("message", lastPass)}
}

func encode(value Input) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
