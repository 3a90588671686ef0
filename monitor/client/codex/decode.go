package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// firstRecording is the oldest version that is known to write a record for each response.
	firstRecording = "0.169.0"
	// firstItemising is the oldest version that may write an item for each command. Migrating an older
	// one's rollout numbers its lines, and adds no such item.
	firstItemising = "0.146.0"
	// copyTime is how long Codex may take to copy a parent's lines, for versions whose ids tell no time.
	copyTime = 2 * time.Second
)

var errTorn = errors.New("the line is no JSON")

// A decoder turns the lines of one rollout into Records.
//
// A line says little by itself: the model, the speed and whose thread it is all stand in earlier ones.
// The memo holds those, and travels with the file's offset. A fork or a subagent may also begin with a
// copy of its parent's lines under new times, which only the ledger is given, since it counts each
// response once wherever it finds it.
type decoder struct {
	client  *Client
	purpose purpose
	take    func(*client.Record)
	path    string
	memo    memo

	// offset and at are those of the line in hand. itemised is set if its format has an item for each command.
	offset   int64
	at       time.Time
	itemised bool
	// limits are the slots of the last limits that were parsed, from limitsText.
	limits     []slot
	limitsText string
	// billed is used again for each Record that the ledger is given, since that keeps none.
	billed client.Record
}

// memo is what a decoder remembers. The ledger stores it, so it holds no text of the conversation.
type memo struct {
	// Session is the thread at the root, and Agent the rollout's own if that is another.
	Session string `json:"s,omitempty"`
	Agent   string `json:"a,omitempty"`
	// Family is the first of the threads that this one was forked from, or itself.
	Family string `json:"f,omitempty"`
	Forked bool   `json:"k,omitempty"`
	// BeganOld is set if a version before firstItemising began the rollout.
	BeganOld bool `json:"o,omitempty"`
	// CopiesUntil is a time in milliseconds before which lines are the parent's.
	CopiesUntil int64 `json:"u,omitempty"`

	Cwd    string `json:"d,omitempty"`
	Model  string `json:"m,omitempty"`
	Effort string `json:"e,omitempty"`
	Tier   string `json:"t,omitempty"`
	Window int64  `json:"w,omitempty"`
	// MayPrompt is set while Codex may ask the user before a call.
	MayPrompt bool `json:"p,omitempty"`
	Prompted  bool `json:"b,omitempty"`

	// Recorded is set once each response has a record, so that the running totals no longer count.
	Recorded bool `json:"r,omitempty"`
	// Counted is the key of the last running total.
	Counted uint64 `json:"c,omitempty"`
	// Estimate is the size of the context after the last compaction.
	Estimate int64    `json:"x,omitempty"`
	Windows  []window `json:"l,omitempty"`
}

func (d *decoder) resume(path, memo string) {
	d.path = path
	if json.Unmarshal([]byte(memo), &d.memo) != nil {
		d.memo.Session, _ = parseName(filepath.Base(path))
	}
}

func (d *decoder) remember() string {
	text, _ := json.Marshal(&d.memo) // Every number in it is finite.
	return string(text)
}

func (d *decoder) isCopy() bool {
	return d.memo.CopiesUntil > 0 && d.at.UnixMilli() < d.memo.CopiesUntil
}

// emit passes on a Record of the line in hand.
func (d *decoder) emit(record client.Record) {
	if d.isCopy() && d.purpose != billing {
		return
	}
	r := &d.billed
	if d.purpose != billing {
		r = new(client.Record)
	}
	*r = record
	r.Offset = d.offset
	r.At = d.at
	r.Session = d.memo.Session
	r.Agent = d.memo.Agent
	r.Sidechain = d.memo.Agent != ""
	r.Cwd = d.memo.Cwd
	d.take(r)
}

func (d *decoder) line(line []byte, offset int64) error {
	if o, isPlain := readOpening(line); isPlain && (string(o.line) == "token_usage_record" || string(o.payload) == "token_count") {
		return d.countsLine(line, offset, o)
	}
	if len(line) < longestLine && !gjson.ValidBytes(line) {
		return errTorn
	}
	record := gjson.ParseBytes(line)
	payload := record.Get("payload")
	var item gjson.Result
	lineType, payloadType := record.Get("type").Str, ""
	if lineType == "event_msg" || lineType == "response_item" {
		payloadType = payload.Get("type").Str
	}
	if payloadType == "item_completed" {
		item = payload.Get("item")
	}
	kind := kindOf(lineType, payloadType, item.Get("type").Str)
	if purposesOf(kind)&d.purpose == 0 {
		return nil
	}
	d.offset = offset
	d.at = parseTime(record.Get("timestamp"))
	if d.purpose == folding {
		d.checkFormat(record)
	}
	if item.Exists() {
		d.item(kind, item, payload)
	} else {
		d.event(kind, payload)
	}
	return nil
}

// countsLine is line for the two that every response has, and that are most of what the ledger reads.
func (d *decoder) countsLine(line []byte, offset int64, o opening) error {
	if bytes.Contains(line[1:], []byte(`{"timestamp":`)) { // A crash has cut it short, and the next follows at once.
		return errTorn
	}
	text := unsafe.String(unsafe.SliceData(line), len(line)) //nolint:gosec // What outlasts the line is cloned.
	d.offset = offset
	d.at = parseTime(valueOf(text, `timestamp":`))
	switch {
	case purposesOf("token_usage_record")&d.purpose == 0:
	case o.payload == nil:
		d.usageRecord(text[o.payloadAt:])
	default:
		d.tokenCount(text[o.payloadAt:])
	}
	return nil
}

// checkFormat finds out whether the line in hand is of the newer format. A reading that began in the
// middle of the file, with no memo, first looks at its start.
func (d *decoder) checkFormat(record gjson.Result) {
	if d.memo.Family == "" && d.offset > 0 {
		m := readMeta(context.Background(), d.path)
		d.memo.Family = cmp.Or(m.thread, d.path)
		d.memo.Cwd = m.cwd
		d.memo.BeganOld = isBefore(m.version, firstItemising)
	}
	// Only a current version, which may have resumed an old thread, gives a line metadata.
	d.itemised = record.Get("ordinal").Exists() && (!d.memo.BeganOld || record.Get("metadata").Exists())
}

func isBefore(version, other string) bool { return semver.Compare("v"+version, "v"+other) < 0 }

func (d *decoder) event(kind string, payload gjson.Result) {
	switch kind {
	case "session_meta":
		d.begin(parseMeta(payload))
	case "turn_context":
		d.context(payload)
	case "token_usage_record":
		d.usageRecord(payload.Raw)
	case "event_msg/token_count":
		d.tokenCount(payload.Raw)
	case "event_msg/thread_settings_applied":
		settings := payload.Get("thread_settings")
		d.memo.Tier = name(settings.Get("service_tier"))
		d.memo.Model = cmp.Or(name(settings.Get("model")), d.memo.Model)
	case "event_msg/task_started":
		d.startTurn(payload)
	case "event_msg/task_complete":
		d.endTurn(payload)
	case "event_msg/turn_aborted":
		d.emit(client.Record{Kind: client.Interrupt})
	case "event_msg/user_message":
		d.prompt(payload.Get("message").Str)
	case "event_msg/agent_message":
		d.say(payload.Get("message").Str)
	case "event_msg/context_compacted":
		d.compacted()
	case "event_msg/patch_apply_end":
		d.changes(payload.Get("call_id").Str, payload, time.Time{})
	case "event_msg/sub_agent_activity":
		d.agentActivity(payload.Get("event_id").Str, payload)
	case "response_item/agent_message":
		d.agentMessage(payload)
	case "response_item/function_call", "response_item/custom_tool_call":
		d.call(payload)
	case "response_item/function_call_output", "response_item/custom_tool_call_output":
		result := client.ToolResult{UseID: payload.Get("call_id").Str}
		result.Output, result.IsError = d.parseOutput(payload.Get("output"))
		d.emit(client.Record{Kind: client.Results, Results: []client.ToolResult{result}})
	}
}

func (d *decoder) item(kind string, item, payload gjson.Result) {
	id := item.Get("id").Str
	var began time.Time
	if millis := payload.Get("started_at_ms").Int(); millis > 0 {
		began = time.UnixMilli(millis)
	}
	switch kind {
	case "UserMessage":
		d.prompt(joinTexts(item.Get("content")))
	case "AgentMessage":
		d.say(joinTexts(item.Get("content")))
	case "ContextCompaction":
		d.compacted()
	case "CommandExecution":
		d.command(id, item, began)
	case "FileChange":
		d.changes(id, item, began)
	case "McpToolCall", "WebSearch":
		d.otherItem(id, item, began)
	case "SubAgentActivity":
		d.agentActivity(id, item)
	}
}

// name copies a short value out of its line, which would otherwise be kept whole.
func name(value gjson.Result) string { return strings.Clone(value.Str[:min(len(value.Str), 200)]) }

// joinTexts gives a string, or the text of a list of blocks.
func joinTexts(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if text := block.Get("text").Str; text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// begin takes a description of a thread. Only the first is the rollout's own: any other has come with a
// copy of an ancestor's lines.
func (d *decoder) begin(m meta) {
	if d.memo.Family != "" {
		if m.thread == d.memo.Family {
			d.memo.Family = cmp.Or(m.forkedFrom, m.thread)
		}
		return
	}
	account := accountOf(d.path)
	d.memo = memo{
		Session: cmp.Or(d.client.sessionOf(account, m), d.memo.Session), Family: cmp.Or(m.forkedFrom, m.thread), Forked: m.forkedFrom != "",
		Cwd: m.cwd, Recorded: !isBefore(m.version, firstRecording), BeganOld: isBefore(m.version, firstItemising),
	}
	if m.parent != "" {
		d.memo.Agent = m.thread
	}
	d.emit(client.Record{Branch: m.branch, Version: m.version, Headless: m.headless})
	if d.purpose != billing && m.parent == "" {
		if title := d.client.titles.of(context.Background(), account, m.thread); title != "" {
			d.emit(client.Record{Kind: client.AutoTitle, Text: title})
		}
	}
	if d.memo.Forked {
		d.memo.CopiesUntil = d.at.Add(copyTime).UnixMilli()
	}
}

func (d *decoder) context(payload gjson.Result) {
	d.memo.Model = cmp.Or(name(payload.Get("model")), d.memo.Model)
	d.memo.Effort = name(payload.Get("effort"))
	if cwd := payload.Get("cwd").Str; cwd != "" && cwd != d.memo.Cwd && !d.isCopy() {
		d.memo.Cwd = strings.Clone(cwd)
	}
	reviewer := cmp.Or(payload.Get("approvals_reviewer").Str, "user")
	d.memo.MayPrompt = payload.Get("approval_policy").Str != "never" && reviewer == "user"
}

// startTurn tells a copied turn by its id, which is older than the thread's.
func (d *decoder) startTurn(payload gjson.Result) {
	turnAt, threadAt := madeAt(payload.Get("turn_id").Str), madeAt(cmp.Or(d.memo.Agent, d.memo.Session))
	switch {
	case !d.memo.Forked || turnAt.IsZero() || threadAt.IsZero():
	case turnAt.Before(threadAt):
		d.memo.CopiesUntil = d.at.Add(time.Hour).UnixMilli()
	default:
		d.memo.CopiesUntil = 0
	}
	d.memo.Window = cmp.Or(count(payload.Get("model_context_window")), d.memo.Window)
	if d.memo.Prompted { // The turn may have no prompt. The first always has, and that comes later.
		d.request()
	}
}

func (d *decoder) request() {
	if d.purpose == folding {
		d.emit(client.Record{Kind: client.Request, Call: &client.Call{Model: d.model(), Effort: d.memo.Effort, Window: d.memo.Window}})
	}
}

func (d *decoder) prompt(text string) {
	d.memo.Prompted = !d.isCopy()
	d.emit(client.Record{Kind: client.Prompt, Text: text})
	d.request()
}

// reply is a part of a response other than its tokens, which have a line of their own.
func (d *decoder) reply(stop client.Stop) client.Record {
	return client.Record{Kind: client.Reply, Response: &client.Response{Model: d.model(), Stop: stop}}
}

func (d *decoder) say(text string) {
	r := d.reply(client.StopToContinue)
	r.Text = text
	d.emit(r)
}

// agentMessage takes what one agent tells another. The service encrypts a task, so its name stands in.
func (d *decoder) agentMessage(payload gjson.Result) {
	header, text, _ := strings.Cut(joinTexts(payload.Get("content")), "Payload:\n")
	if d.memo.Agent != "" && strings.Contains(header, "NEW_TASK") {
		d.prompt(cmp.Or(strings.TrimSpace(text), taskName(payload.Get("recipient").Str)))
	}
}

func (d *decoder) endTurn(payload gjson.Result) {
	d.emit(client.Record{Kind: client.TurnEnd})
	failure := payload.Get("error")
	switch {
	case failure.IsObject():
		r := client.Record{Kind: client.Failure, IsError: true, Text: failure.Get("message").Str}
		if failure.Get("codex_error_info").Str == "usage_limit_exceeded" {
			r.Limited = true
			r.Limit = d.fullWindow()
		}
		d.emit(r)
	case d.memo.Agent != "": // Nothing else tells that a subagent is done.
		d.emit(d.reply(client.StopAtEnd))
	}
}

// compacted also stands for the command, which has no line, so that it leaves no answer to be read.
func (d *decoder) compacted() {
	if d.purpose == folding {
		d.emit(client.Record{Kind: client.Command, Text: "/compact"})
	}
	d.emit(client.Record{Kind: client.Compaction, Tokens: d.memo.Estimate, Billed: d.memo.Recorded})
}

// fullWindow is the window that has refused a request, if the rollout tells.
func (d *decoder) fullWindow() (full *state.Reading) {
	for _, w := range d.memo.Windows {
		reading := w.reading(d.memo.Session)
		isOver := !reading.ResetsAt.IsZero() && reading.ResetsAt.Before(d.at)
		if w.Used >= 100 && !isOver && (full == nil || reading.ResetsAt.After(full.ResetsAt)) {
			full = &reading
		}
	}
	return full
}
