package fakeapi

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ThreadTitle is what Responses calls every thread.
const ThreadTitle = "A made-up title"

// Responses is a scripted Responses API on loopback, for driving the real Codex.
//
// Like API, it keeps no place in a script: the latest prompt picks one by a phrase, and the calls since
// then pick the step. After the last step it says "Done.". Every answer reports the same two limits.
type Responses struct {
	*httptest.Server
	started time.Time

	mu      sync.Mutex
	scripts map[string][]string
	count   int64
	billed  state.Tokens
}

// StartResponses starts one.
func StartResponses() *Responses {
	api := &Responses{started: time.Now(), scripts: map[string][]string{}}
	api.Server = httptest.NewServer(api)
	return api
}

// On answers a prompt that holds the phrase with one call of Codex's tool for each piece of JavaScript.
func (api *Responses) On(phrase string, scripts ...string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.scripts[phrase] = scripts
}

// Command is the JavaScript that runs a command. options are further fields of its call.
func Command(line string, options ...string) string {
	return fmt.Sprintf("text(await tools.exec_command({%s}))", strings.Join(append([]string{"cmd: " + strconv.Quote(line)}, options...), ", "))
}

// Patch is the JavaScript that replaces one line of a file.
func Patch(file, before, after string) string {
	return fmt.Sprintf("text(await tools.apply_patch(%q))", "*** Begin Patch\n*** Update File: "+file+"\n@@\n-"+before+"\n+"+after+"\n*** End Patch")
}

// Billed sums the answers, less those to requests for a title, which no rollout holds.
func (api *Responses) Billed() state.Tokens {
	api.mu.Lock()
	defer api.mu.Unlock()
	return api.billed
}

type fields = map[string]any

func (api *Responses) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/responses") {
		http.NotFound(w, r)
		return
	}
	for slot, limit := range map[string]struct{ percent, minutes int }{"primary": {23, 5 * 60}, "secondary": {41, 7 * 24 * 60}} {
		resetsAt := api.started.Add(time.Duration(limit.minutes) * time.Minute / 2)
		w.Header().Set("x-codex-"+slot+"-used-percent", strconv.Itoa(limit.percent))
		w.Header().Set("x-codex-"+slot+"-window-minutes", strconv.Itoa(limit.minutes))
		w.Header().Set("x-codex-"+slot+"-reset-at", strconv.FormatInt(resetsAt.Unix(), 10))
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range api.answer(gjson.ParseBytes(body)) {
		data, _ := json.Marshal(event) // It holds only plain values.
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
}

func (api *Responses) answer(request gjson.Result) (events []fields) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.count++
	id := strconv.FormatInt(api.count, 10)
	tokens := state.Tokens{Input: 3, CacheRead: 9000, CacheWrite5m: 500 + api.count, Output: 100 + api.count}
	say := func(text string) fields {
		return fields{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []fields{{"type": "output_text", "text": text}}}
	}
	item := say("Done.")
	if script := api.nextStep(request.Get("input").Array()); script != "" {
		item = fields{"type": "custom_tool_call", "id": "ctc_" + id, "call_id": "call_" + id, "status": "completed", "name": "exec", "input": script}
	}
	if request.Get("text.format.schema.properties.title").Exists() {
		item = say(`{"title":"` + ThreadTitle + `"}`)
	} else {
		api.billed.Add(tokens, 1)
	}
	return []fields{
		{"type": "response.created", "response": fields{"id": "resp_" + id}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": fields{"id": "resp_" + id, "usage": fields{
			"input_tokens": tokens.Prompt(), "output_tokens": tokens.Output, "total_tokens": tokens.Total(),
			"input_tokens_details": fields{"cached_tokens": tokens.CacheRead, "cache_write_tokens": tokens.CacheWrite5m},
		}}},
	}
}

// nextStep gives the script's next piece of JavaScript, or nothing when it has none left.
func (api *Responses) nextStep(input []gjson.Result) string {
	calls := 0
	for _, item := range slices.Backward(input) {
		if item.Get("type").Str == "custom_tool_call" {
			calls++
		}
		for phrase, steps := range api.scripts {
			switch {
			case item.Get("role").Str != "user" || !strings.Contains(item.Get("content").Raw, phrase):
			case calls < len(steps):
				return steps[calls]
			default:
				return ""
			}
		}
	}
	return ""
}
