package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// demoDir plays the part of the clients, and so has to speak as they do.
const demoDir = "monitor/demo"

// A vocabulary is the strings that only one client's package may hold.
type vocabulary struct {
	client, dir string
	// paths may be mentioned in a sentence to the user, but not used.
	paths []string
	// fragments are found in its variables, records and MCP tools, and in no ordinary text.
	fragments []string
	// toolNames are also ordinary words, so they count only where code decides by them.
	toolNames []string
}

var vocabularies = []vocabulary{
	{
		client: "Claude Code", dir: "monitor/client/claude",
		paths:     []string{".claude", ".jsonl", "settings.json"},
		fragments: []string{"CLAUDE_", "CLAUDECODE", "end_turn", "tool_use", "pause_turn", "max_tokens", "stop_sequence", "mcp__"},
		toolNames: []string{
			"Agent", "AskUserQuestion", "Bash", "BashOutput", "Edit", "ExitPlanMode", "Glob", "Grep", "KillShell", "MultiEdit", "NotebookEdit",
			"PowerShell", "Read", "Skill", "Task", "TaskStop", "TodoWrite", "WebFetch", "WebSearch", "Write",
		},
	},
	{
		client: "Codex", dir: "monitor/client/codex",
		paths: []string{".codex", ".jsonl", "rollout-", "archived_sessions", "thread-writer-locks"},
		fragments: []string{
			"CODEX_", "app-server", "session_meta", "turn_context", "token_count", "token_usage_record", "item_completed", "exec_command", "spawn_agent", "mcp__",
		},
		toolNames: []string{"CommandExecution", "FileChange", "WebSearch"},
	},
}

// claims reports whether a string is one of the vocabulary's. decides is set where code may go by a tool's name.
func (v vocabulary) claims(text string, decides bool) bool {
	isIn := func(fragment string) bool { return strings.Contains(text, fragment) }
	isPath := slices.ContainsFunc(v.paths, isIn) && !isIn(" ")
	isToolName := slices.Contains(v.toolNames, text) && decides
	return isPath || isToolName || slices.ContainsFunc(v.fragments, isIn)
}

// checkNames reports a string that only a client's package may hold. The monitor draws no label, so
// any tool name there is a breach. Elsewhere it is one when something is compared with it.
func checkNames(dir string, file *ast.File, report report) {
	if dir == demoDir {
		return
	}
	inMonitor := strings.HasPrefix(dir, "monitor") && dir != "monitor/words"
	isAtHome := func(v vocabulary) bool { return dir == v.dir || strings.HasPrefix(dir, v.dir+"/") }
	ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
		literal, isLiteral := node.(*ast.BasicLit)
		if !isLiteral || literal.Kind != token.STRING {
			return true
		}
		text, _ := strconv.Unquote(literal.Value) // The parser has accepted it.
		decides := inMonitor || compares(above[len(above)-1])
		owners := slices.DeleteFunc(slices.Clone(vocabularies), func(v vocabulary) bool { return !v.claims(text, decides) })
		if len(owners) > 0 && !slices.ContainsFunc(owners, isAtHome) {
			report(literal, fmt.Sprintf("%.40q is %s's, and belongs in %s", text, owners[0].client, owners[0].dir))
		}
		return true
	})
}

func compares(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.CaseClause:
		return true
	case *ast.BinaryExpr:
		return node.Op == token.EQL || node.Op == token.NEQ
	default:
		return false
	}
}
