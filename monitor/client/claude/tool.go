package claude

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

const (
	shellTool        = "Bash"
	serverToolPrefix = "mcp__"
)

var toolKinds = map[string]client.ToolKind{
	shellTool:         client.RunsShell,
	"PowerShell":      client.RunsOtherShell,
	"Read":            client.ReadsFile,
	"Edit":            client.WritesFile,
	"MultiEdit":       client.WritesFile,
	"NotebookEdit":    client.WritesFile,
	"Write":           client.WritesFile,
	"Agent":           client.StartsAgent,
	"Task":            client.StartsAgent,
	"Workflow":        client.StartsWorkflow,
	"Monitor":         client.Monitors,
	"AskUserQuestion": client.AsksUser,
	"ExitPlanMode":    client.AsksUser,
	"KillBash":        client.StopsTask,
	"TaskStop":        client.StopsTask,
	"KillShell":       client.StopsTask,
	"Skill":           client.UsesSkill,
}

func toolNamed(name string) client.Tool {
	tool := client.Tool{Name: name, Kind: toolKinds[name]}
	if rest, isMCP := strings.CutPrefix(tool.Name, serverToolPrefix); isMCP {
		tool.Server, _, _ = strings.Cut(rest, "__")
		// Claude Code brings the first of these itself, and the second is Pitwall's mod.
		tool.BuiltIn = tool.Server == "ide" || tool.Server == "pitwall"
	}
	return tool
}

// arguments are the JSON of a call's input.
type arguments []byte

type edit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// Input decodes the arguments. Other tools may give these names other types; those stay empty.
func (a arguments) Input() client.ToolInput {
	var in struct {
		Command      string `json:"command"`
		Description  string `json:"description"`
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
		Content      string `json:"content"`
		NewSource    string `json:"new_source"`
		Old          string `json:"old_string"`
		New          string `json:"new_string"`
		Edits        []edit `json:"edits"`
		Pattern      string `json:"pattern"`
		Query        string `json:"query"`
		URL          string `json:"url"`
		Skill        string `json:"skill"`
		SubagentType string `json:"subagent_type"`
		Prompt       string `json:"prompt"`
		Plan         string `json:"plan"`
		Questions    []struct {
			Text string `json:"question"`
		} `json:"questions"`
	}
	_ = json.Unmarshal(a, &in)
	input := client.ToolInput{
		Command: in.Command, Skill: cmp.Or(in.Skill, in.Command), Path: cmp.Or(in.FilePath, in.NotebookPath), Whole: in.Content != "",
		AgentType: in.SubagentType, Task: in.Description, Prompt: in.Prompt,
	}
	input.Subject = cmp.Or(in.Command, input.Path, in.Pattern, in.Query, in.URL, in.Skill, in.Description)
	if len(in.Questions) > 0 {
		input.Subject = in.Questions[0].Text
	}
	if heading, _, _ := strings.Cut(strings.TrimLeft(in.Plan, "# \n"), "\n"); heading != "" {
		input.Subject = "Approve the plan: " + heading
	}
	for _, e := range in.Edits {
		input.Edits = append(input.Edits, client.Edit(e))
	}
	if input.Path != "" && len(input.Edits) == 0 {
		input.Edits = []client.Edit{{Old: in.Old, New: cmp.Or(in.New, in.Content, in.NewSource)}}
	}
	return input
}

func (a arguments) Mentions(text string) bool { return bytes.Contains(a, []byte(text)) }

// output is what a call returned: its content for the model, and Claude Code's own details.
type output struct {
	isError bool
	content json.RawMessage
	details json.RawMessage
	// text holds content once it is decoded.
	text *string
}

func (o *output) Text() string {
	if o.text == nil {
		o.text = new(decodeContent(o.content).text)
	}
	return *o.text
}

// Outcome joins the details with what the text says. A subagent's results, errors and MCP calls have no details.
func (o *output) Outcome() client.Outcome {
	var details struct {
		Type  string `json:"type"`
		Patch []struct {
			NewStart int      `json:"newStart"`
			Lines    []string `json:"lines"`
		} `json:"structuredPatch"`
		ShellID   string `json:"backgroundTaskId"`
		AgentID   string `json:"agentId"`
		Status    string `json:"status"`
		StoppedID string `json:"task_id"`
		TaskID    string `json:"taskId"`
		RunID     string `json:"runId"`
	}
	if len(o.details) > 0 {
		_ = json.Unmarshal(o.details, &details)
	}
	outcome := client.Outcome{
		Created:  details.Type == "create" || o.opensWith("File created successfully"),
		Exited:   !o.isError,
		Launched: details.Status == "async_launched",
		ShellID:  details.ShellID, AgentID: details.AgentID, StoppedID: details.StoppedID,
		TaskID: details.TaskID, Workflow: details.RunID,
	}
	for _, hunk := range details.Patch {
		outcome.Patch = append(outcome.Patch, client.Hunk(hunk))
	}
	if o.isError {
		outcome.ExitCode, outcome.Exited = exitCode(o.Text())
	}
	if outcome.ShellID == "" && o.opensWith("Command ") {
		outcome.ShellID = backgroundID(o.Text())
	}
	return outcome
}

// opensWith looks for words near the start of the content, without decoding it.
func (o *output) opensWith(words string) bool {
	const reach = 80
	return bytes.Contains(o.content[:min(len(o.content), reach)], []byte(words))
}

// exitCode reads a failed command's status from its text. Version 1 gives none.
func exitCode(text string) (code int, exited bool) {
	first, _, _ := strings.Cut(strings.TrimPrefix(text, "Error: "), "\n")
	digits, stated := strings.CutPrefix(first, "Exit code ")
	code, err := strconv.Atoi(strings.TrimSpace(digits))
	return code, stated && err == nil
}

// backgroundID reads from its text the id of a command that carries on in the background.
func backgroundID(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	_, rest, found := strings.Cut(first, "ID: ")
	if !found || !strings.HasPrefix(first, "Command ") || !strings.Contains(first, "background") {
		return ""
	}
	return strings.Clone(rest[:strings.IndexAny(rest+".", ".) ")])
}
