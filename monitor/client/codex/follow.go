package codex

import (
	"bytes"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// longestLine is the most of a line that is read. Codex cuts a command's output at a megabyte, so what
// is longer holds images, which come last.
const longestLine = 4 << 20

// A purpose is what a rollout is read for.
type purpose uint8

const (
	folding purpose = 1 << iota
	billing
	saying
	anything = folding | billing | saying
)

// purposesOf says who needs the lines of a kind, which is the type of the line, of its payload or of
// its item. Most of a rollout is what the model was sent, which nobody needs.
func purposesOf(kind string) purpose {
	switch kind {
	case "session_meta", "event_msg/task_started", "turn_context":
		return anything
	case "token_usage_record", "event_msg/token_count", "event_msg/thread_settings_applied", "event_msg/context_compacted", "ContextCompaction":
		return folding | billing
	case "UserMessage", "AgentMessage", "FileChange", "event_msg/user_message", "event_msg/agent_message", "event_msg/patch_apply_end":
		return folding | saying
	case "CommandExecution", "SubAgentActivity", "McpToolCall", "WebSearch", "event_msg/sub_agent_activity",
		"event_msg/task_complete", "event_msg/turn_aborted", "response_item/agent_message",
		"response_item/function_call", "response_item/function_call_output", "response_item/custom_tool_call", "response_item/custom_tool_call_output":
		return folding
	default:
		return 0
	}
}

// kindOf names a line for purposesOf, given its three types.
func kindOf(line, payload, item string) string {
	switch {
	case payload == "item_completed":
		return item
	case line == "event_msg" || line == "response_item":
		return line + "/" + payload
	default:
		return line
	}
}

// An opening is what the first bytes of a line say, if it is written as Codex does it.
type opening struct {
	// line, payload and item are their types, as far as the line has them.
	line, payload, item []byte
	// payloadAt is where the payload starts.
	payloadAt int
}

func readOpening(start []byte) (o opening, isPlain bool) {
	const reach, payloadKey, typeKey = 320, `payload":{`, `,"type":"`
	start = start[:min(len(start), reach)]
	before, rest, found := bytes.Cut(start, []byte(payloadKey))
	o.payloadAt = len(before) + len(payloadKey) - 1
	before, followsType := bytes.CutSuffix(before, []byte(`","`))
	at := bytes.LastIndexByte(before, '"') + 1
	if !found || !followsType || !bytes.HasSuffix(before[:at], []byte(typeKey)) {
		return o, false
	}
	o.line = before[at:]
	if string(o.line) != "event_msg" && string(o.line) != "response_item" {
		return o, true
	}
	o.payload = leadingType(rest)
	if string(o.payload) != "item_completed" {
		return o, o.payload != nil
	}
	_, item, _ := bytes.Cut(rest, []byte(`item":{`))
	o.item = leadingType(item)
	return o, o.item != nil
}

// skips says from the opening bytes of a line that it is of no use. One that is not plain takes the slower way.
func (p purpose) skips(start []byte) bool {
	o, isPlain := readOpening(start)
	return isPlain && purposesOf(kindOf(string(o.line), string(o.payload), string(o.item)))&p == 0
}

// leadingType gives the value of an object's first field, if that is its type.
func leadingType(fields []byte) []byte {
	rest, isType := bytes.CutPrefix(fields, []byte(`"type":"`))
	name, _, isWhole := bytes.Cut(rest, []byte{'"'})
	if !isType || !isWhole {
		return nil
	}
	return name
}

func (c *Client) follower(p purpose, take func(*client.Record)) tail.Follower {
	d := &decoder{client: c, purpose: p, take: take}
	return tail.Follower{Skips: p.skips, Keep: longestLine, Resume: d.resume, Memo: d.remember, Line: d.line}
}

// Records passes on all that a rollout says of its own thread.
func (c *Client) Records(take func(*client.Record)) tail.Follower { return c.follower(folding, take) }

// Talk is Records, since a call and its result share a line.
func (c *Client) Talk(take func(*client.Record)) tail.Follower { return c.Records(take) }

// Bills passes on the responses, the compactions and each change of the limits.
func (c *Client) Bills(_ func() bool, take func(*client.Record)) tail.Follower {
	return c.follower(billing, take)
}

// Said passes on the title, and those of the prompts, answers and changes of files that may matter.
func (c *Client) Said(mayMatter func(line []byte) bool, take func(*client.Record)) tail.Follower {
	follower := c.follower(saying, take)
	decode := follower.Line
	follower.Line = func(line []byte, offset int64) error {
		if isTalk := billing.skips(line); isTalk && !mayMatter(line) {
			return nil
		}
		return decode(line, offset)
	}
	return follower
}
