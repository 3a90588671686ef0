package claude

// The variables of Claude Code.
const (
	// ConfigDirVariable names config folders, separated by commas, in place of the usual ones.
	ConfigDirVariable = "CLAUDE_CONFIG_DIR"
	// SessionVariable and PIDVariable tell what a session starts the session's id and its process.
	// An MCP server is not told the process.
	SessionVariable = "CLAUDE_CODE_SESSION_ID"
	PIDVariable     = "CLAUDE_PID"
)

// InheritedVariables are all that make a process count as a session's child.
var InheritedVariables = []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", SessionVariable, PIDVariable}
