package claude

import (
	"bytes"
	"strings"
)

// The markers by which a line is chosen before it is decoded. Each is the whole name of a field or a
// type, and so one JSON string: spacing and the order of keys do not matter, and the same word inside
// another string does not match, since its quotes are escaped there.
var (
	tokenCount       = newMarker("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
	requestType      = newMarker("api-request")
	compactionType   = newMarker("compact_boundary")
	assistantType    = newMarker("assistant")
	userType         = newMarker("user")
	commandType      = newMarker("local_command")
	toolsChangeType  = newMarker("deferred_tools_delta")
	toolResultType   = newMarker("tool_result")
	toolResultField  = newMarker("tool_use_id")
	titleType        = newMarker("custom-title", "ai-title")
	folderField      = newMarker("cwd")
	addedDirsField   = newMarker("additionalWorkingDirectories")
	exitType         = newMarker("cost-state")
	queuedType       = newMarker("queued_command")
	continuationType = newMarker("continued-in")
	otherTaskIDField = newMarker("taskId")
	patchField       = newMarker("structuredPatch")
	shellIDField     = newMarker("backgroundTaskId")
	agentIDField     = newMarker("agentId")
	taskIDField      = newMarker("task_id")
	shellToolName    = newMarker(shellTool)
)

// earlyReach is how far into a line its type and its role are looked for.
const earlyReach = 1024

// rarestFirst orders the characters of markers by how seldom prose and code have them.
const rarestFirst = "zqjxkBDPTWEI_vybgwpfm-cduhlrsnioate"

// A marker finds any of some JSON strings that end alike. A search is many times faster from a rare
// character than from a quote, so it looks for their common end from its rarest character on, and
// then compares the whole.
type marker struct {
	strings [][]byte
	end     []byte
}

func newMarker(names ...string) marker {
	var m marker
	end := names[0]
	for _, name := range names {
		m.strings = append(m.strings, []byte(`"`+name+`"`))
		for !strings.HasSuffix(name, end) {
			end = end[1:]
		}
	}
	for _, rare := range rarestFirst {
		if at := strings.IndexRune(end, rare); at >= 0 {
			end = end[at:]
			break
		}
	}
	m.end = []byte(end + `"`)
	return m
}

func (m marker) in(text []byte) bool {
	_, found := m.after(text)
	return found
}

// after gives what follows the first of its strings in text.
func (m marker) after(text []byte) (rest []byte, found bool) {
	for through := 0; ; {
		at := bytes.Index(text[through:], m.end)
		if at < 0 {
			return nil, false
		}
		through += at + len(m.end)
		for _, whole := range m.strings {
			if bytes.HasSuffix(text[:through], whole) {
				return text[through:], true
			}
		}
	}
}

// mayBill reports whether text may be, or be part of, a line that the ledger needs.
func mayBill(text []byte) bool {
	// A reply's counts come after all its text, but its role before.
	isLongReply := len(text) > 8*earlyReach && assistantType.in(text[:earlyReach])
	return isLongReply || tokenCount.in(text) || requestType.in(text) || compactionType.in(text)
}

// mayTalk reports whether text may be, or be part of, a line of the conversation that is no tool's result.
func mayTalk(text []byte) bool {
	if toolResultField.in(text) && toolResultType.in(text) {
		return false
	}
	return assistantType.in(text) || userType.in(text) || mayBill(text) || toolsChangeType.in(text) ||
		commandType.in(text) || queuedType.in(text) || exitType.in(text)
}

// mayCallShellOrServer reports whether a reply may call the shell or an MCP server.
func mayCallShellOrServer(line []byte) bool {
	return shellToolName.in(line) || bytes.Contains(line, []byte(serverToolPrefix))
}

// mayTellOutcome reports whether a call's details may be those of a write, an agent or a task.
func mayTellOutcome(details []byte) bool {
	return patchField.in(details) || shellIDField.in(details) || agentIDField.in(details) || taskIDField.in(details) || otherTaskIDField.in(details)
}

// maySignIn reports whether a whole line may be the answer to /login, which is short.
func maySignIn(line []byte) bool {
	const longest = 1024
	return len(line) < longest && bytes.Contains(line, []byte(signedIn))
}

// neverBills reports whether the start of a line already shows that the ledger has no use for it.
func neverBills(start []byte) bool {
	switch string(earlyType(start)) {
	case "", "assistant", "api-request", "system":
		return false
	default:
		return true
	}
}

// isBulky reports whether the start of a line shows a kind that is large and tells nothing.
func isBulky(start []byte) bool {
	switch string(earlyType(start)) {
	case "progress", "api-request-shape", "api-request-blob", "file-history-snapshot":
		return true
	default:
		return false
	}
}

// earlyType gives a record's type if it stands before any nested object, and is spaced as Claude
// Code does it. Otherwise it gives nothing, and the line takes the slower way.
func earlyType(start []byte) []byte {
	const key = `"type":"`
	top := start[:min(len(start), earlyReach)]
	if nested := bytes.IndexByte(top[1:], '{'); nested >= 0 {
		top = top[:1+nested]
	}
	for through := 0; ; {
		// As for a marker, the search starts at the key's rarest character.
		at := bytes.Index(top[through:], []byte(key[2:]))
		if at < 0 {
			return nil
		}
		through += at + len(key[2:])
		name, _, whole := bytes.Cut(top[through:], []byte{'"'})
		if !whole {
			return nil
		}
		if bytes.HasSuffix(top[:through], []byte(","+key)) || string(top[:through]) == "{"+key {
			return name
		}
	}
}
