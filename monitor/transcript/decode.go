package transcript

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// line is a transcript line as it is written. Fields whose type varies stay raw.
type line struct {
	envelope
	UUID       string `json:"uuid"`
	GitBranch  string `json:"gitBranch"`
	Version    string `json:"version"`
	Entrypoint string `json:"entrypoint"`
	Message    struct {
		billing
		Content json.RawMessage `json:"content"`
	} `json:"message"`
	ToolUseResult json.RawMessage `json:"toolUseResult"`
	Content       json.RawMessage `json:"content"`
	Effort        json.RawMessage `json:"effort"`
	Attachment    json.RawMessage `json:"attachment"`
	IsMeta        bool            `json:"isMeta"`
	IsSummary     bool            `json:"isCompactSummary"`
	Origin        struct {
		Kind string `json:"kind"`
	} `json:"origin"`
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

// Decode turns a whole line into a Record. Unknown records and fields are no error.
func Decode(text []byte) (*Record, error) {
	var l line
	if err := json.Unmarshal(text, &l); err != nil {
		return foreign(text, err)
	}
	r := new(Record)
	if err := l.describe(&l.Message.billing, r, nil); err != nil {
		return nil, err
	}
	r.UUID, r.Branch, r.Version, r.Entrypoint = l.UUID, l.GitBranch, l.Version, l.Entrypoint

	switch l.Type {
	case "assistant":
		r.Text, r.Uses, _ = decodeContent(l.Message.Content)
		if r.Response != nil {
			r.Response.Effort = scalar(l.Effort)
		}
	case "user":
		l.user(r)
	case "api-request":
		r.Call.Model, r.Call.Effort = l.Params.Model, scalar(l.Params.OutputConfig.Effort)
	case "system":
		r.Tokens = l.Compact.PostTokens
		switch l.Subtype {
		case "turn_duration":
			r.Kind = TurnEnd
		case "local_command":
			r.tagged(scalar(l.Content))
		}
	case "queue-operation":
		if content := scalar(l.Content); l.Operation == "enqueue" && strings.HasPrefix(content, "<task-notification>") {
			r.tagged(content)
		}
	case "attachment":
		r.attached(l.Attachment)
	case "custom-title":
		r.Kind, r.Text = Title, l.CustomTitle
	case "ai-title":
		r.Kind, r.Text = AutoTitle, l.AITitle
	case "cost-state":
		r.Kind, r.USD = OwnCost, l.TotalCost
	}
	return r, nil
}

// foreign tells a corrupt line from a sound record that uses one of our field names for something else.
func foreign(text []byte, cause error) (*Record, error) {
	var head struct {
		Type string `json:"type"`
	}
	if json.Unmarshal(text, &head) != nil || head.Type == "assistant" || head.Type == "user" {
		return nil, cause
	}
	return &Record{}, nil
}

func (l *line) user(r *Record) {
	text, _, results := decodeContent(l.Message.Content)
	switch {
	case len(results) > 0:
		r.Kind, r.Results = Results, results
		results[0].outcome = l.ToolUseResult
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.Kind = Interrupt
	case r.tagged(text), l.IsMeta, l.IsSummary, l.Origin.Kind == "task-notification":
	default:
		r.Kind, r.Text = Prompt, text
	}
}

// tagged reads text that Claude Code wraps in tags, and reports whether it was such.
func (r *Record) tagged(text string) bool {
	switch opening, _, _ := strings.Cut(text, ">"); opening {
	case "<task-notification":
		outcome := map[string]state.AgentState{"completed": state.AgentDone, "failed": state.AgentFailed, "killed": state.AgentStopped, "stopped": state.AgentStopped}
		if ended, known := outcome[inside(text, "status")]; known {
			r.Kind, r.Task = TaskEnd, &Task{ID: inside(text, "task-id"), State: ended, Result: cmp.Or(inside(text, "result"), inside(text, "summary"))}
		}
	case "<command-name", "<command-message":
		r.Kind, r.Text = Command, strings.TrimSpace(inside(text, "command-name")+" "+inside(text, "command-args"))
	case "<local-command-stdout":
		r.Kind, r.Text = CommandOutput, inside(text, "local-command-stdout")
		if model := modelSet().FindStringSubmatch(ansi.Strip(r.Text)); model != nil {
			r.Kind, r.Text = ModelSet, "claude-"+strings.ToLower(model[1])+"-"+strings.ReplaceAll(model[2], ".", "-")
		}
	case "<local-command-stderr", "<local-command-caveat", "<bash-input", "<bash-stdout", "<bash-stderr":
	default:
		return false
	}
	return true
}

// modelSet matches the answer to /model, which is all that records a switch before the next request.
var modelSet = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Set model to .*?\b([A-Za-z]+)[ -](\d(?:[.-]\d)?)\b`)
})

func inside(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	content, _, _ := strings.Cut(rest, "</"+tag+">")
	return content
}

func (r *Record) attached(raw json.RawMessage) {
	var attachment struct {
		Type     string `json:"type"`
		Identity struct {
			ModelID string `json:"modelId"`
		} `json:"identity"`
		AddedNames []string `json:"addedNames"`
		Failed     []struct {
			Name  string `json:"name"`
			Error string `json:"error"`
		} `json:"failedMcpServers"`
	}
	if json.Unmarshal(raw, &attachment) != nil {
		return
	}
	switch attachment.Type {
	case "model":
		r.Kind, r.Text = ModelSet, attachment.Identity.ModelID
	case "deferred_tools_delta":
		r.Kind, r.Tools = Tools, &ToolList{Added: attachment.AddedNames, Failed: map[string]string{}}
		for _, server := range attachment.Failed {
			r.Tools.Failed[server.Name] = cmp.Or(server.Error, "failed to connect")
		}
	}
}

// decodeContent reads a message's content, which is a string or a list of blocks.
func decodeContent(raw json.RawMessage) (text string, uses []ToolUse, results []ToolResult) {
	if len(raw) == 0 || raw[0] != '[' {
		return scalar(raw), nil, nil
	}
	var blocks []block
	_ = json.Unmarshal(raw, &blocks) // The blocks before one of an unknown shape still count.
	var texts []string
	for _, b := range blocks {
		switch b.Type {
		case "text":
			texts = append(texts, b.Text)
		case "tool_use":
			uses = append(uses, ToolUse{ID: b.ID, Name: b.Name, input: b.Input})
		case "tool_result":
			results = append(results, ToolResult{UseID: b.ToolUseID, IsError: b.IsError, content: b.Content})
		}
	}
	return strings.Join(texts, "\n"), uses, results
}

// scalar gives a JSON string's text, and nothing for any other value.
func scalar(raw json.RawMessage) (text string) {
	if len(raw) > 0 && raw[0] == '"' {
		_ = json.Unmarshal(raw, &text)
	}
	return text
}
