package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

const (
	clientDir = "monitor/client/claude"
	// demoDir plays the part of Claude Code, and so has to speak as it does.
	demoDir = "monitor/demo"
)

var (
	// paths may be mentioned in a sentence to the user, but not used.
	paths = []string{".claude", ".jsonl", "settings.json"}
	// fragments are found in Claude Code's variables, stop reasons and MCP tools, and in no ordinary text.
	fragments = []string{"CLAUDE_", "CLAUDECODE", "end_turn", "tool_use", "pause_turn", "max_tokens", "stop_sequence", "mcp__"}
	// toolNames are also ordinary words, so they count only where code decides by them.
	toolNames = []string{
		"Agent", "AskUserQuestion", "Bash", "BashOutput", "Edit", "ExitPlanMode", "Glob", "Grep", "KillShell", "MultiEdit", "NotebookEdit",
		"PowerShell", "Read", "Skill", "Task", "TaskStop", "TodoWrite", "WebFetch", "WebSearch", "Write",
	}
)

// checkNames reports a string that only Claude Code's client package may hold. The monitor draws no
// label, so any tool name there is a breach. Elsewhere it is one when something is compared with it.
func checkNames(dir string, file *ast.File, report report) {
	if dir == demoDir || dir == clientDir || strings.HasPrefix(dir, clientDir+"/") {
		return
	}
	inMonitor := strings.HasPrefix(dir, "monitor") && dir != "monitor/words"
	ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
		literal, isLiteral := node.(*ast.BasicLit)
		if !isLiteral || literal.Kind != token.STRING {
			return true
		}
		text, _ := strconv.Unquote(literal.Value) // The parser has accepted it.
		isIn := func(fragment string) bool { return strings.Contains(text, fragment) }
		isPath := slices.ContainsFunc(paths, isIn) && !isIn(" ")
		isToolName := slices.Contains(toolNames, text) && (inMonitor || compares(above[len(above)-1]))
		if isPath || isToolName || slices.ContainsFunc(fragments, isIn) {
			report(literal, fmt.Sprintf("%.40q is Claude Code's, and belongs in %s", text, clientDir))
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
