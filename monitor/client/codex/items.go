package codex

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// The names under which commands and changes of files are shown and counted.
const (
	shellTool = "shell"
	patchTool = "apply_patch"
)

// arguments are those of a call.
type arguments client.ToolInput

func (a arguments) Input() client.ToolInput { return client.ToolInput(a) }

func (a arguments) Mentions(text string) bool {
	return strings.Contains(a.Command, text) || strings.Contains(a.Path, text)
}

// output is what a call returned.
type output struct {
	text    string
	outcome client.Outcome
}

func (o output) Text() string { return o.text }

func (o output) Outcome() client.Outcome { return o.outcome }

// ended passes on a call that has one line for its start and its end. Its id is set apart, since the
// model's call that wraps it may have the same.
func (d *decoder) ended(use client.ToolUse, result output, isError bool) {
	use.ID = "item:" + use.ID
	d.emit(client.Record{
		Kind: client.Results, Uses: []client.ToolUse{use}, Results: []client.ToolResult{{UseID: use.ID, IsError: isError, Output: result}},
	})
}

func (d *decoder) command(id string, item gjson.Result, began time.Time) {
	use := d.shellUse(item.Get("command"), item.Get("cwd").Str)
	use.ID = id
	use.Began = began
	status, exit := item.Get("status").Str, item.Get("exit_code")
	// A command that Codex has stopped, or that never began, has a status of -1 or none.
	exited := exit.Type == gjson.Number && exit.Int() >= 0 && status != "declined"
	result := output{text: item.Get("aggregated_output").Str}
	if exited {
		result.outcome = client.Outcome{Exited: true, ExitCode: int(exit.Int())}
	}
	d.ended(use, result, status != "completed")
}

// shellUse reads a command line, or a list of arguments that is most often a shell's with one.
func (d *decoder) shellUse(command gjson.Result, dir string) client.ToolUse {
	use := client.ToolUse{Tool: client.Tool{Name: shellTool, Kind: client.RunsShell}}
	script := command.Str
	shell := "sh"
	if isWindowsPath(d.memo.Cwd) {
		shell = "powershell"
	}
	if args := command.Array(); command.IsArray() {
		script = quoteAll(args)
		if last := len(args) - 1; last >= 2 && slices.Contains([]string{"-lc", "-c", "-Command", "/c"}, args[last-1].Str) {
			script = args[last].Str
			shell = strings.ToLower(path.Base(strings.ReplaceAll(args[0].Str, `\`, "/")))
		}
	}
	input := arguments{Subject: script, Command: script}
	dir = localPath(dir)
	switch {
	case slices.Contains([]string{"powershell", "pwsh", "cmd"}, strings.TrimSuffix(shell, ".exe")):
		use.Kind = client.RunsOtherShell
	case !strings.HasSuffix(strings.TrimSuffix(shell, ".exe"), "sh"): // As in "python -c".
		input.Subject = quoteAll(command.Array())
		input.Command = input.Subject
	}
	if dir != "" && dir != strings.ReplaceAll(d.memo.Cwd, `\`, "/") {
		input.Command = "cd " + quote(dir) + "\n" + input.Command
	}
	use.Arguments = input
	return use
}

func isWindowsPath(path string) bool { return len(path) > 2 && path[1] == ':' }

// localPath reads a folder, which newer versions give as a URL.
func localPath(dir string) string {
	parsed, err := url.Parse(dir)
	switch {
	case err != nil || parsed.Scheme != "file":
		return strings.ReplaceAll(dir, `\`, "/")
	case isWindowsPath(strings.TrimPrefix(parsed.Path, "/")):
		return strings.TrimPrefix(parsed.Path, "/")
	default:
		return parsed.Path
	}
}

func quote(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // Only a NUL cannot be quoted.
	return quoted
}

func quoteAll(args []gjson.Result) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = quote(arg.Str)
	}
	return strings.Join(quoted, " ")
}

// changes gives a call for each file of a patch, in the order of their paths.
func (d *decoder) changes(id string, patch gjson.Result, began time.Time) {
	failed := cmp.Or(patch.Get("status").Str, "completed") != "completed" || patch.Get("success").Type == gjson.False
	changes := patch.Get("changes").Map()
	files := make([]string, 0, len(changes))
	for file := range changes {
		files = append(files, file)
	}
	slices.Sort(files)
	for _, file := range files {
		change := changes[file]
		written := cmp.Or(change.Get("move_path").Str, file)
		input := arguments{Subject: written, Path: written}
		result := output{text: patch.Get("stderr").Str}
		switch change.Get("type").Str {
		case "add":
			input.Whole = true
			input.Edits = []client.Edit{{New: change.Get("content").Str}}
			result.outcome.Created = true
		case "delete":
			input.Edits = []client.Edit{{Old: change.Get("content").Str}}
			result.outcome.Deleted = true
		default:
			result.outcome.Patch = parseHunks(change.Get("unified_diff").Str)
		}
		use := client.ToolUse{ID: id + ":" + file, Tool: client.Tool{Name: patchTool, Kind: client.WritesFile}, Arguments: input, Began: began}
		d.ended(use, result, failed)
	}
}

func parseHunks(diff string) (hunks []client.Hunk) {
	for line := range strings.Lines(diff) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case strings.HasPrefix(line, "@@"):
			_, after, _ := strings.Cut(line, " +")
			number, _, _ := strings.Cut(strings.ReplaceAll(after, ",", " "), " ")
			start, _ := strconv.Atoi(number) // 0 is unknown.
			hunks = append(hunks, client.Hunk{NewStart: start})
		case len(hunks) > 0 && strings.IndexAny(line, " +-") == 0:
			last := &hunks[len(hunks)-1]
			last.Lines = append(last.Lines, line)
		}
	}
	return hunks
}

// otherItem takes a call of an MCP server, or a search of the web.
func (d *decoder) otherItem(id string, item gjson.Result, began time.Time) {
	use := client.ToolUse{ID: id, Tool: client.Tool{Name: "web_search"}, Arguments: arguments{Subject: item.Get("query").Str}, Began: began}
	if server := name(item.Get("server")); server != "" {
		use.Tool = client.Tool{Name: server + "__" + name(item.Get("tool")), Server: server}
	}
	d.ended(use, output{text: item.Get("error.message").Str}, item.Get("status").Str == "failed")
}

// agentActivity ties a subagent to the call that started it.
func (d *decoder) agentActivity(call string, activity gjson.Result) {
	if activity.Get("kind").Str == "started" {
		launched := output{outcome: client.Outcome{AgentID: name(activity.Get("agent_thread_id")), Launched: true}}
		d.emit(client.Record{Kind: client.Results, Results: []client.ToolResult{{UseID: call, Output: launched}}})
	}
}
