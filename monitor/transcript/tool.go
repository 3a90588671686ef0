package transcript

import (
	"cmp"
	"strings"

	json "github.com/goccy/go-json"
)

// ToolUse is a call of a tool.
type ToolUse struct {
	ID, Name string
	input    json.RawMessage
}

// ToolInput holds the arguments of Claude Code's own tools. Each tool fills a few.
type ToolInput struct {
	Command      string `json:"command"`
	Description  string `json:"description"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Content      string `json:"content"`
	NewSource    string `json:"new_source"`
	Edit
	Edits        []Edit `json:"edits"`
	Pattern      string `json:"pattern"`
	Query        string `json:"query"`
	URL          string `json:"url"`
	Skill        string `json:"skill"`
	SubagentType string `json:"subagent_type"`
	Prompt       string `json:"prompt"`
}

// Edit is one replacement in a file.
type Edit struct {
	OldString string `json:"old_string"`
	NewString string `json:"new_string"`
}

// Input decodes the arguments. Other tools may give these names other types; those stay empty.
func (u ToolUse) Input() (input ToolInput) {
	_ = json.Unmarshal(u.input, &input)
	return input
}

// StartsAgent reports whether the call launches a subagent.
func (u ToolUse) StartsAgent() bool { return u.Name == "Agent" || u.Name == "Task" }

// Writes reports whether the call changes the file that its input's Path names.
func (u ToolUse) Writes() bool {
	return u.Name == "Edit" || u.Name == "Write" || u.Name == "MultiEdit" || u.Name == "NotebookEdit"
}

// Path is the file that the call reads or changes.
func (i ToolInput) Path() string { return cmp.Or(i.FilePath, i.NotebookPath) }

// Subject is the argument that best says what the call is about.
func (i ToolInput) Subject() string {
	return cmp.Or(i.Command, i.Path(), i.Pattern, i.Query, i.URL, i.Skill, i.Description)
}

// Server gives the MCP server behind a tool's name.
func Server(tool string) (name string, isMCP bool) {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	name, _, _ = strings.Cut(rest, "__")
	return name, isMCP
}

// ToolResult is what a call returned.
type ToolResult struct {
	// UseID is the ID of the ToolUse.
	UseID   string
	IsError bool
	content json.RawMessage
	outcome json.RawMessage
}

// Text decodes the output as the model saw it.
func (r ToolResult) Text() string {
	text, _, _ := decodeContent(r.content)
	return text
}

// Outcome is Claude Code's own account of a call. Each tool fills a few fields.
type Outcome struct {
	// Type is "create" when Write made a new file.
	Type        string `json:"type"`
	Patch       []Hunk `json:"structuredPatch"`
	Interrupted bool   `json:"interrupted"`
	// ShellID is set when a command carries on in the background.
	ShellID string `json:"backgroundTaskId"`
	AgentID string `json:"agentId"`
	Status  string `json:"status"`
	// StoppedID is the task that TaskStop ended.
	StoppedID string `json:"task_id"`
}

// Launched reports whether an agent was only started, and carries on in the background.
func (o Outcome) Launched() bool { return o.Status == "async_launched" }

// Hunk is a part of a diff. Each line starts with a space, a plus or a minus.
type Hunk struct {
	OldStart int      `json:"oldStart"`
	NewStart int      `json:"newStart"`
	Lines    []string `json:"lines"`
}

// Outcome decodes it. Errors and MCP calls have none, and give the zero value.
func (r ToolResult) Outcome() (outcome Outcome) {
	_ = json.Unmarshal(r.outcome, &outcome)
	return outcome
}
