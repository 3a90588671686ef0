package transcript

import (
	"bytes"
	"strconv"
	"strings"

	json "github.com/goccy/go-json"
)

// AddDir opens the Text of a Command that adds a folder to those that a session works in.
const AddDir = "/add-dir "

// Work is Records for a reader of what was asked and done. It passes over the bulky records that
// repeat others, and gives each further working folder as an AddDir Command.
func Work(take func(*Record)) Follower {
	f := Records(take)
	decode := f.Line
	f.Wants = func(text []byte) bool {
		return (has(text, `user"`) || has(text, `assistant"`) || has(text, `_boundary"`) || has(text, `local_command"`) || has(text, folders)) && !isEcho(text)
	}
	f.Line = func(line []byte) error {
		if has(line, folders) {
			for _, dir := range workingFolders(line) {
				take(&Record{Kind: Command, Text: AddDir + dir})
			}
		}
		return decode(line)
	}
	return f
}

// Talk is Records for a reader of prompts, requests, replies and the tools on offer. It passes over
// what tools returned, which is most of a transcript. A Reply has its Text and Uses only if it may
// call the shell or an MCP server.
func Talk(take func(*Record)) Follower {
	f := Records(take)
	decode := f.Line
	f.Line = func(line []byte) error {
		if has(line, `_tokens"`) && !has(line, `Bash"`) && !has(line, `mcp__`) {
			if record, err := DecodeBilled(line); err == nil && record.Kind == Reply {
				take(record)
				return nil
			}
		}
		return decode(line)
	}
	f.Wants = func(text []byte) bool {
		if has(text, `_use_id"`) && has(text, `"tool_result"`) {
			return false
		}
		return (has(text, `assistant"`) || has(text, `user"`) || MayBill(text) || has(text, `_tools_delta"`)) && !isEcho(text)
	}
	return f
}

const folders = `WorkingDirectories"`

// has looks for a marker. Each ends with the quote of a JSON string, which inside a string is escaped.
func has(text []byte, marker string) bool { return bytes.Contains(text, []byte(marker)) }

// isEcho knows the records that copy messages: an agent's progress, and a request as it was sent.
func isEcho(text []byte) bool {
	return has(text, `UseID"`) && has(text, `"progress"`) && has(text, `"parentToolUseID"`) || has(text, `quest-blob"`) && has(text, `"hash"`)
}

func workingFolders(line []byte) []string {
	var record struct {
		Attachment struct {
			Snapshot struct {
				Dirs []string `json:"additionalWorkingDirectories"`
			} `json:"snapshot"`
		} `json:"attachment"`
	}
	_ = json.Unmarshal(line, &record) // Another record has none.
	return record.Attachment.Snapshot.Dirs
}

// RunsShell reports whether the call runs its input's Command.
func (u ToolUse) RunsShell() bool { return u.Name == "Bash" }

// Reads reports whether the call reads the file that its input's Path names.
func (u ToolUse) Reads() bool { return u.Name == "Read" }

// Mentions reports whether a plain word or path is anywhere in the call's arguments.
func (u ToolUse) Mentions(text string) bool { return has(u.input, text) }

// Created reports whether Write made a new file. A subagent's result says so only in its text.
func (r ToolResult) Created() bool {
	return has(r.content[:min(len(r.content), 80)], "File created successfully")
}

// ExitCode gives the status of a command from the Text of its result. It reports false for a
// command that was refused or never ended, and for a failure in version 1, which gives no status.
func (r ToolResult) ExitCode(text string) (code int, ended bool) {
	if !r.IsError {
		return 0, true
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(text, "Error: "), "\n")
	digits, exited := strings.CutPrefix(first, "Exit code ")
	code, err := strconv.Atoi(strings.TrimSpace(digits))
	return code, exited && err == nil
}

// BackgroundID gives, from the Text of its result, the id of a command that carries on in the background.
func BackgroundID(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	_, rest, found := strings.Cut(first, "ID: ")
	if !found || !strings.HasPrefix(first, "Command ") || !strings.Contains(first, "background") {
		return ""
	}
	return rest[:strings.IndexAny(rest+".", ".) ")]
}
