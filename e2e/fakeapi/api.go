// Package fakeapi is a scripted Messages API on loopback, for driving the real Claude Code.
package fakeapi

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Request is one call that reached the API.
type Request struct {
	At time.Time
	// Agent is empty for the main conversation.
	Session, Agent, Model string
	// Prompt is the latest text from the user, and Body the whole request.
	Prompt, Body string
	Compaction   bool
	Billed       state.Tokens
}

// Get reads a field of the Body by its gjson path.
func (r Request) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

func (r Request) asksForTitle() bool {
	return r.Get("output_config.format.schema.required").Raw == `["title"]`
}

// Window is a plan limit as the headers give it.
type Window struct {
	Percent  float64
	ResetsAt time.Time
}

// API is a running server.
//
// It keeps no place in a script. For each request it looks back through the conversation for the
// latest prompt that holds a scripted phrase, and counts the replies since then to find the step. So
// any number of sessions and subagents can use it at once. It records every request, and bills each
// against a simple model of the prompt cache. The exception is a request for a session's title, which
// no transcript holds: it gets an empty one for nothing.
type API struct {
	*httptest.Server

	mu       sync.Mutex
	scripts  map[string][]Reply
	limits   map[string]Window
	requests []Request
	// cached is the size of each conversation's prompt cache.
	cached map[string]int64
	// extraUsage is set once requests are said to be billed beyond the plan.
	extraUsage bool
}

// Start serves until Close. It sends no limit headers until SetLimits.
func Start() *API {
	api := &API{scripts: map[string][]Reply{}, cached: map[string]int64{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", api.serve)
	api.Server = httptest.NewServer(mux)
	return api
}

// Close drops held requests and stops the server.
func (a *API) Close() {
	a.CloseClientConnections()
	a.Server.Close()
}

// On scripts the turn that a prompt holding phrase begins: a Reply for each request, and then
// "Done.". A subagent is scripted by a phrase in its own prompt.
func (a *API) On(phrase string, steps ...Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.scripts[phrase] = steps
}

// SetLimits sets what later responses say of the plan.
func (a *API) SetLimits(fiveHour, sevenDay Window) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.limits = map[string]Window{"5h": fiveHour, "7d": sevenDay}
}

// DrawExtraUsage has later responses say that they were billed as extra usage.
func (a *API) DrawExtraUsage() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.extraUsage = true
}

// DropCaches makes the next request of every conversation write it again.
func (a *API) DropCaches() {
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.cached)
}

// Requests lists the calls so far, oldest first.
func (a *API) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requests)
}

// Last is the latest call whose Prompt holds phrase.
func (a *API) Last(phrase string) (Request, bool) {
	for _, r := range slices.Backward(a.Requests()) {
		if strings.Contains(r.Prompt, phrase) {
			return r, true
		}
	}
	return Request{}, false
}

// Billed sums the calls that match, or all of them for nil.
func (a *API) Billed(match func(Request) bool) (sum state.Tokens) {
	for _, r := range a.Requests() {
		if match == nil || match(r) {
			sum.Add(r.Billed, 1)
		}
	}
	return sum
}

func (a *API) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	request := Request{
		At:      time.Now(),
		Body:    string(body),
		Model:   gjson.GetBytes(body, "model").Str,
		Session: r.Header.Get("x-claude-code-session-id"),
		Agent:   r.Header.Get("x-claude-code-agent-id"),
	}

	if request.asksForTitle() {
		Say(`{"title":""}`).write(w, "title", request)
		return
	}

	a.mu.Lock()
	reply := a.choose(&request)
	if reply.Status == 0 {
		request.Billed = a.bill(request, reply)
	}
	a.requests = append(a.requests, request)
	// The id is unique across servers, as the ledger counts a response once by its id.
	id := fmt.Sprintf("%x%04d", request.At.UnixNano(), len(a.requests))
	a.writeLimits(w.Header(), reply.Status == http.StatusTooManyRequests)
	a.mu.Unlock()

	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("request-id", "req_"+id)
	reply.write(w, id, request)
}

// choose finds the step of the latest scripted prompt, and fills in what it learns of the request.
func (a *API) choose(request *Request) Reply {
	step := 0
	for _, message := range slices.Backward(request.Get("messages").Array()) {
		role := message.Get("role").Str
		if role == "assistant" {
			step++
		}
		text := textOf(message.Get("content"))
		if role != "user" || text == "" {
			continue
		}
		if request.Prompt == "" {
			request.Prompt = text
			request.Compaction = strings.Contains(text, "create a detailed summary")
			if request.Compaction {
				return Say("<summary>The conversation so far.</summary>")
			}
		}
		// A notification quotes its agent's task, and with it that agent's phrase.
		if strings.Contains(text, "<task-notification>") {
			return Say("Noted.")
		}
		if steps, found := a.scripts[a.latestPhrase(text)]; found {
			if step < len(steps) {
				return steps[step]
			}
			break
		}
	}
	return Say("Done.")
}

// latestPhrase is the scripted phrase that ends last in text, and of those the longest.
func (a *API) latestPhrase(text string) (latest string) {
	latestEnd := 0
	for phrase := range a.scripts {
		at := strings.LastIndex(text, phrase)
		if at < 0 {
			continue
		}
		end := at + len(phrase)
		winsTie := end == latestEnd && len(phrase) > len(latest)
		if end > latestEnd || winsTie {
			latest = phrase
			latestEnd = end
		}
	}
	return latest
}

func textOf(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str
	}
	var texts []string
	for _, text := range content.Get(`#(type=="text")#.text`).Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

// bill reads what the conversation has cached and writes the rest, for the lifetime that was asked.
func (a *API) bill(request Request, reply Reply) state.Tokens {
	const (
		input            = 3
		output           = 50
		firstPrompt      = 14_000
		growthPerRequest = 200
	)
	conversation := request.Session + request.Agent + request.Model
	usage := reply.Usage
	if usage == (state.Tokens{}) {
		size := max(a.cached[conversation]+growthPerRequest, firstPrompt)
		if reply.Context > 0 {
			size = reply.Context - input
		}
		usage = state.Tokens{Input: input, Output: output, CacheRead: min(a.cached[conversation], size)}
		if strings.Contains(request.Body, `"ttl":"1h"`) {
			usage.CacheWrite1h = size - usage.CacheRead
		} else {
			usage.CacheWrite5m = size - usage.CacheRead
		}
	}
	a.cached[conversation] = usage.CacheRead + usage.Written()
	if request.Compaction {
		delete(a.cached, conversation)
	}
	return usage
}

func (a *API) writeLimits(header http.Header, rejected bool) {
	if a.limits == nil {
		return
	}
	set := func(name string, value any) { header.Set("anthropic-ratelimit-unified-"+name, fmt.Sprint(value)) }
	set("status", "allowed")
	set("representative-claim", "five_hour")
	set("reset", a.limits["5h"].ResetsAt.Unix())
	for name, window := range a.limits {
		set(name+"-status", "allowed")
		set(name+"-utilization", window.Percent/100)
		set(name+"-reset", window.ResetsAt.Unix())
	}
	if a.extraUsage {
		set("status", "rejected")
		set("overage-status", "allowed")
		set("overage-in-use", true)
	}
	if rejected {
		for _, name := range []string{"status", "5h-status", "overage-status"} {
			set(name, "rejected")
		}
	}
}
