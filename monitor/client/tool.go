package client

import "time"

// ToolKind is what a tool does, whatever its client calls it.
type ToolKind uint8

// The kinds of tool.
const (
	OtherTool ToolKind = iota
	// RunsShell runs its input's Command in a POSIX shell, and RunsOtherShell in one whose language Pitwall does not read.
	RunsShell
	RunsOtherShell
	// ReadsFile and WritesFile act on their input's Path.
	ReadsFile
	WritesFile
	// StartsAgent launches a subagent.
	StartsAgent
	// StartsWorkflow launches many subagents, which carry on in the background.
	StartsWorkflow
	// Monitors leaves its input's Command running in the background, to hear of what it prints.
	Monitors
	// AsksUser waits for the user's answer.
	AsksUser
	// StopsTask ends an agent or a command that runs in the background.
	StopsTask
	// UsesSkill loads its input's Skill.
	UsesSkill
	// Wraps makes other calls, which are recorded as they end. It stands for them while they run, and is not counted.
	Wraps
	// RunsScript may run any command and change any file, and the transcript does not say which.
	RunsScript
)

// Tool is one that a session can call.
type Tool struct {
	// Name is the client's own, which is for showing and counting only.
	Name string
	Kind ToolKind
	// Server is the MCP server behind it, if any. BuiltIn is set for one that the user did not add.
	Server  string
	BuiltIn bool
}

// ToolUse is a call of a tool.
type ToolUse struct {
	ID string
	Tool
	Arguments
	// Began is set when the call is older than its Record.
	Began time.Time
	// PromptsAfter is set by a client that does not record its prompts for permission. A call that is
	// open for longer may be waiting for one.
	PromptsAfter time.Duration
}

// Arguments are those of a call. They are decoded only when asked for, since most never are.
type Arguments interface {
	Input() ToolInput
	// Mentions reports whether a plain word or path is anywhere in them.
	Mentions(text string) bool
}

// ToolInput holds the arguments that Pitwall understands. Each kind of tool fills a few.
type ToolInput struct {
	// Subject is the argument that best says what the call is about.
	Subject string
	Command string
	Skill   string

	Path string
	// Edits are what is written to the file. Whole is set when that is all of its content.
	Edits []Edit
	Whole bool

	// AgentType, Task and Prompt are those of a subagent.
	AgentType, Task, Prompt string
}

// Edit is one replacement in a file.
type Edit struct{ Old, New string }

// ToolResult is what a call returned.
type ToolResult struct {
	// UseID is the ID of the ToolUse.
	UseID   string
	IsError bool
	Output
}

// Output is decoded only when asked for.
type Output interface {
	// Text is the output as the model saw it.
	Text() string
	Outcome() Outcome
}

// Outcome is the client's own account of a call. Each kind of tool fills a few fields.
type Outcome struct {
	// Created is set when a write made a new file. Patch is empty where the client records none.
	Created bool
	Deleted bool
	Patch   []Hunk

	// ExitCode is a command's status. Exited is false for one that was refused or never ended, and
	// for a failure whose status is not recorded.
	ExitCode int
	Exited   bool
	// ShellID is set when a command carries on in the background.
	ShellID string

	AgentID string
	// Launched is set when the agent was only started, and carries on in the background.
	Launched bool
	// TaskID is that of a monitor or a workflow, and Workflow names the latter's run.
	TaskID, Workflow string
	// StoppedID is the task that was ended.
	StoppedID string
}

// Hunk is a part of a diff. Each line starts with a space, a plus or a minus.
type Hunk struct {
	// NewStart is the number of its first line after the change, or 0 when unknown.
	NewStart int
	Lines    []string
}
