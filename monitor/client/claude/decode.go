package claude

import (
	"bytes"
	"cmp"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// longAttachment is longer than any attachment that only names the model.
const longAttachment = 4 << 10

// line is a transcript line as it is written. Fields whose type varies stay raw.
type line struct {
	envelope
	UUID       string          `json:"uuid"`
	GitBranch  string          `json:"gitBranch"`
	Version    string          `json:"version"`
	Entrypoint string          `json:"entrypoint"`
	Details    json.RawMessage `json:"toolUseResult"`
	Content    json.RawMessage `json:"content"`
	Effort     json.RawMessage `json:"effort"`
	Attachment json.RawMessage `json:"attachment"`
	IsAPIError bool            `json:"isApiErrorMessage"`
	provenance
	Operation string `json:"operation"`
	Params    struct {
		Model        string `json:"model"`
		OutputConfig struct {
			Effort json.RawMessage `json:"effort"`
		} `json:"output_config"`
	} `json:"params"`
	Compact struct {
		PostTokens int64 `json:"postTokens"`
	} `json:"compactMetadata"`
	CustomTitle string  `json:"customTitle"`
	AITitle     string  `json:"aiTitle"`
	TotalCost   float64 `json:"totalCostUSD"`
}

// lineWith is a line whose message has content of that type.
type lineWith[Content any] struct {
	line
	Message struct {
		billing
		Content Content `json:"content"`
	} `json:"message"`
}

// readLine takes a message's content for a list of blocks, as nearly all is, and so passes over its
// bytes only once. Any other line is read again.
func (d *decoder) readLine(text []byte) (*line, *billing, content, error) {
	usual := &d.usual
	details, blocks := usual.Details, usual.Message.Content
	clear(blocks[:cap(blocks)])
	*usual = lineWith[[]block]{}
	usual.Details = details[:0]
	usual.Message.Content = blocks[:0]
	if json.Unmarshal(text, usual) == nil {
		return &usual.line, &usual.Message.billing, contentOf(usual.Message.Content), nil
	}
	var other lineWith[json.RawMessage]
	err := json.Unmarshal(text, &other)
	return &other.line, &other.Message.billing, decodeContent(other.Message.Content), err
}

type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   json.RawMessage `json:"content"`
	IsError   bool            `json:"is_error"`
}

// A decoder turns the lines of one transcript into Records. Unknown records and fields are no error.
//
// A line lies in a pooled buffer. decode has the JSON library copy each string out of it. decodeBill,
// which has to be faster, takes strings that point into the line, and copies the few that it passes on.
type decoder struct {
	// The strings that line after line repeats are copied once.
	session, cwd, agent, branch, version string
	response, request, call, origin      string
	model, requestedModel, region        string

	// usual is filled by readLine, which uses its room again for the next line.
	usual lineWith[[]block]
	// bill is filled by decodeBill, and emptied before it returns.
	bill struct {
		envelope
		Message billing `json:"message"`
	}
}

// own gives a copy of text, which is last if that is the same.
func own(last *string, text string) string {
	if text == "" {
		return ""
	}
	if *last != text {
		*last = strings.Clone(text)
	}
	return *last
}

// decodeBill tells only Request, Reply, Failure and Compaction from Other, and passes over all text.
func (d *decoder) decodeBill(text []byte, r *client.Record, response *client.Response) error {
	defer d.forgetBill()
	if err := json.UnmarshalWithOption(text, &d.bill, json.DecodeNoCopyString()); err != nil {
		*r = client.Record{}
		return unlessForeign(text, err)
	}
	return d.describe(&d.bill.envelope, &d.bill.Message, r, response)
}

// forgetBill drops the strings that point into the line.
func (d *decoder) forgetBill() {
	d.bill.envelope = envelope{}
	d.bill.Message = billing{}
}

func (d *decoder) decode(text []byte) (*client.Record, error) {
	r := new(client.Record)
	l, message, content, err := d.readLine(text)
	if err != nil {
		return r, unlessForeign(text, err)
	}
	var response *client.Response
	if l.Type == "assistant" {
		response = new(client.Response)
	}
	if err := d.describe(&l.envelope, message, r, response); err != nil {
		return nil, err
	}
	r.UUID = l.UUID
	r.Branch = own(&d.branch, l.GitBranch)
	r.Version = own(&d.version, l.Version)
	r.Headless = isHeadless(l.Entrypoint)

	switch l.Type {
	case "assistant":
		l.readAssistant(r, content)
	case "user":
		l.readUser(r, content)
	case "api-request":
		r.Call.Model = own(&d.requestedModel, l.Params.Model)
		r.Call.Effort = scalar(l.Params.OutputConfig.Effort)
	case "system":
		l.readSystem(r)
	case "queue-operation":
		if content := scalar(l.Content); l.Operation == "enqueue" && strings.HasPrefix(content, "<task-notification>") {
			readTaskEnd(r, content)
		}
	case "attachment":
		readAttachment(r, l.Attachment)
	case "custom-title":
		r.Kind = client.Title
		r.Text = l.CustomTitle
	case "ai-title":
		r.Kind = client.AutoTitle
		r.Text = l.AITitle
	case "cost-state":
		r.Kind = client.OwnCost
		r.USD = l.TotalCost
	}
	return r, nil
}

// unlessForeign drops the error of a sound record that uses one of our field names for something else.
func unlessForeign(text []byte, cause error) error {
	var head struct {
		Type string `json:"type"`
	}
	if json.Unmarshal(text, &head) != nil || head.Type == "assistant" || head.Type == "user" {
		return cause
	}
	return nil
}

// isHeadless reports whether an entry point is `claude -p` or the SDK, where nobody is watching.
func isHeadless(entrypoint string) bool { return strings.HasPrefix(entrypoint, "sdk") }

func (l *line) readAssistant(r *client.Record, content content) {
	r.Text = content.text
	r.Uses = content.uses
	if r.Kind == client.Failure {
		r.IsError = l.IsAPIError
		r.Limited = r.Limited || limitText().MatchString(r.Text)
		return
	}
	r.Response.Effort = scalar(l.Effort)
}

func (l *line) readUser(r *client.Record, content content) {
	if len(content.results) == 0 {
		readSaid(r, content.text, l.provenance)
		return
	}
	r.Kind = client.Results
	r.Results = content.results
	if mayTellOutcome(l.Details) { // Most only repeat the output.
		content.first.details = bytes.Clone(l.Details)
	}
}

func (l *line) readSystem(r *client.Record) {
	r.Tokens = l.Compact.PostTokens
	switch l.Subtype {
	case "turn_duration":
		r.Kind = client.TurnEnd
	case "local_command":
		readTagged(r, scalar(l.Content))
	case "informational":
		readNotice(r, scalar(l.Content))
	}
}

// readNotice takes the notices that say whether a session will carry on after a limit.
func readNotice(r *client.Record, text string) {
	switch {
	case strings.HasPrefix(text, "Automatic continue"): // It was cancelled, stopped or turned off.
		r.Kind = client.WontContinue
	case strings.Contains(text, "continuing automatically"), strings.Contains(text, "continue automatically"):
		r.Kind = client.WillContinue
	}
}

func readAttachment(r *client.Record, raw json.RawMessage) {
	// Most of their bytes are copies of prompts and files, which are not worth decoding.
	if len(raw) > longAttachment && !toolsChangeType.in(raw) && !addedDirsField.in(raw) && !queuedType.in(raw) {
		return
	}
	var attachment struct {
		Type string `json:"type"`
		provenance
		Prompt   json.RawMessage `json:"prompt"`
		Identity struct {
			ModelID string `json:"modelId"`
		} `json:"identity"`
		AddedNames []string `json:"addedNames"`
		Failed     []struct {
			Name  string `json:"name"`
			Error string `json:"error"`
		} `json:"failedMcpServers"`
		Snapshot struct {
			Dirs []string `json:"additionalWorkingDirectories"`
		} `json:"snapshot"`
	}
	if json.Unmarshal(raw, &attachment) != nil {
		return
	}
	r.AddedDirs = attachment.Snapshot.Dirs
	switch attachment.Type {
	case "queued_command":
		readSaid(r, decodeContent(attachment.Prompt).text, attachment.provenance)
	case "model":
		r.Kind = client.ModelNamed
		r.Text = attachment.Identity.ModelID
	case "deferred_tools_delta":
		r.Kind = client.Tools
		r.Tools = &client.ToolList{Failed: map[string]string{}}
		for _, name := range attachment.AddedNames {
			r.Tools.Added = append(r.Tools.Added, toolNamed(name))
		}
		for _, server := range attachment.Failed {
			r.Tools.Failed[server.Name] = cmp.Or(server.Error, "failed to connect")
		}
	}
}

// content is that of a message.
type content struct {
	text    string
	uses    []client.ToolUse
	results []client.ToolResult
	// first is the output of the first result, which the line's own details describe.
	first *output
}

// decodeContent reads a message's content, which is a string or a list of blocks.
func decodeContent(raw json.RawMessage) content {
	if len(raw) == 0 || raw[0] != '[' {
		return content{text: scalar(raw)}
	}
	var blocks []block
	_ = json.Unmarshal(raw, &blocks) // The blocks before one of an unknown shape still count.
	return contentOf(blocks)
}

func contentOf(blocks []block) (c content) {
	var texts []string
	for _, b := range blocks {
		switch b.Type {
		case "text":
			texts = append(texts, b.Text)
		case "tool_use":
			c.uses = append(c.uses, client.ToolUse{ID: b.ID, Tool: toolNamed(b.Name), Arguments: arguments(b.Input)})
		case "tool_result":
			out := &output{isError: b.IsError, content: b.Content}
			c.results = append(c.results, client.ToolResult{UseID: b.ToolUseID, IsError: b.IsError, Output: out})
			c.first = cmp.Or(c.first, out)
		}
	}
	c.text = strings.Join(texts, "\n")
	return c
}

// scalar gives a JSON string's text, and nothing for any other value.
func scalar(raw json.RawMessage) (text string) {
	if len(raw) > 0 && raw[0] == '"' {
		_ = json.Unmarshal(raw, &text)
	}
	return text
}
