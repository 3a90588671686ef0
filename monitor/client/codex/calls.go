package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

// A prompt for permission is not on disk: it looks like a call that takes long. Codex hands a command
// that is still running back to the model after a few seconds, unless the call asks for more.
const (
	promptsAfter = 45 * time.Second
	// escalatesAfter is for a call that asks to leave the sandbox, and so most likely prompts.
	escalatesAfter = 10 * time.Second
)

var (
	// scriptCall finds the tools that a script calls, and scriptCommand the commands that it spells out.
	scriptCall    = lazy.Regexp(`\btools\.(\w+)\(`)
	scriptCommand = lazy.Regexp(`\b(?:cmd|command)"?\s*:\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\s*[,}]`)
	scriptDir     = lazy.Regexp(`\bworkdir"?\s*:\s*["']([^"'\\]*)["']`)
	waitTime      = lazy.Regexp(`\b(?:yield_time|timeout)_ms"?\s*:\s*(\d{1,8})\b`)
	// exitStatus is in the lines that old versions put before a command's output.
	exitStatus = lazy.Regexp(`(?m)^(?:Process exited with code|Exit code:) (\d{1,3})$`)

	unescape = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, `'`, `\"`, `"`, `\\`, `\`)
)

// call takes a call as the model made it. Current models call one tool, with a script that calls the others.
func (d *decoder) call(payload gjson.Result) {
	tool := name(payload.Get("name"))
	raw := cmp.Or(payload.Get("arguments").Str, payload.Get("input").Str)
	args := gjson.Parse(raw)
	use := client.ToolUse{Tool: client.Tool{Name: tool}, Arguments: arguments{}}
	mayPrompt := true
	switch tool {
	case "exec":
		use = d.scriptUse(raw)
	case "exec_command", "shell_command", "shell":
		command := args.Get("cmd")
		if !command.Exists() {
			command = args.Get("command")
		}
		use = d.shellUse(command, args.Get("workdir").Str)
	case patchTool:
		use.Kind = client.Wraps
	case "spawn_agent":
		use.Kind = client.StartsAgent
		use.Arguments = arguments{Subject: taskName(args.Get("task_name").Str), Task: taskName(args.Get("task_name").Str), AgentType: args.Get("agent_type").Str}
		mayPrompt = false
	case "request_user_input":
		use.Kind = client.AsksUser
		use.Arguments = arguments{Subject: args.Get("questions.0.question").Str}
		mayPrompt = false
	default:
		mayPrompt = strings.HasPrefix(cmp.Or(payload.Get("namespace").Str, tool), "mcp__")
		if mayPrompt && d.itemised {
			use.Kind = client.Wraps
		}
	}
	if d.itemised && (use.Kind == client.RunsShell || use.Kind == client.RunsOtherShell || use.Kind == client.RunsScript) {
		use.Kind = client.Wraps
	}
	if mayPrompt && d.memo.MayPrompt {
		use.PromptsAfter = promptTime(raw)
	}
	use.ID = payload.Get("call_id").Str
	r := d.reply(client.StopToContinue)
	r.Uses = []client.ToolUse{use}
	d.emit(r)
}

// scriptUse reads what it can of a script. Old versions record nothing of the commands that one runs,
// so a script is taken for its command if it has just one.
func (d *decoder) scriptUse(script string) client.ToolUse {
	var tools []string
	for _, match := range scriptCall().FindAllStringSubmatch(script, -1) {
		tools = append(tools, match[1])
	}
	use := client.ToolUse{Tool: client.Tool{Name: "exec", Kind: client.RunsScript}, Arguments: arguments{Subject: strings.Join(tools, ", ")}}
	if len(tools) == 1 && tools[0] == patchTool {
		return client.ToolUse{Tool: client.Tool{Name: patchTool, Kind: client.Wraps}, Arguments: arguments{}}
	}
	command := scriptCommand().FindStringSubmatch(script)
	if command == nil {
		return use
	}
	dir := ""
	if match := scriptDir().FindStringSubmatch(script); match != nil {
		dir = match[1]
	}
	shell := d.shellUse(gjson.Result{Type: gjson.String, Str: unescape.Replace(command[1] + command[2])}, dir)
	if len(tools) > 1 {
		shell.Kind = client.RunsScript
	}
	return shell
}

// promptTime is how long a call with those arguments can take before it may be waiting for the user.
func promptTime(raw string) time.Duration {
	if strings.Contains(raw, "require_escalated") {
		return escalatesAfter
	}
	total := promptsAfter
	for _, match := range waitTime().FindAllStringSubmatch(raw, -1) {
		millis, _ := strconv.Atoi(match[1]) // The pattern allows only digits.
		total += time.Duration(millis) * time.Millisecond
	}
	return total
}

// parseOutput reads what the model was told of a call. That matters only for old versions, which have
// had three ways to give a command's status, and for a subagent's id.
func (d *decoder) parseOutput(told gjson.Result) (result output, isError bool) {
	if d.itemised && told.IsArray() {
		return result, false
	}
	result.text = joinTexts(told)
	header, body, hasHeader := strings.Cut(result.text, "Output:\n")
	if !hasHeader || strings.HasPrefix(header, "{") {
		header, body = "", result.text
	}
	var exit gjson.Result
	if match := exitStatus().FindStringSubmatch(header); match != nil {
		result.text = body
		exit = gjson.Parse(match[1])
	} else if fields := gjson.Parse(body); fields.IsObject() && gjson.Valid(body) {
		result.text = cmp.Or(fields.Get("output").Str, body)
		result.outcome.AgentID = name(fields.Get("agent_id"))
		result.outcome.Launched = result.outcome.AgentID != ""
		if exit = fields.Get("exit_code"); !exit.Exists() {
			exit = fields.Get("metadata.exit_code")
		}
	}
	result.outcome.Exited = exit.Type == gjson.Number
	result.outcome.ExitCode = int(exit.Int())
	return result, result.outcome.ExitCode != 0
}
