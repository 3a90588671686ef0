package claude

import (
	"bytes"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

var (
	textType      = newMarker("text")
	editToolNames = newMarker("Edit", "MultiEdit", "NotebookEdit")
	pathField     = newMarker("file_path", "notebook_path")
	branchField   = newMarker("gitBranch")
	writeToolName = newMarker("Write")
)

// Said passes on what a search looks at. It decodes few lines: most bytes of a transcript are tools'
// results, thinking and other calls, and of the rest mayMatter refuses nearly all.
func (*Client) Said(mayMatter func(line []byte) bool, take func(*client.Record)) tail.Follower {
	decode := passOn(new(decoder).decode, take)
	var values []byte
	return tail.Follower{
		Skips: func(start []byte) bool { return isBulky(start) || isResult(start) },
		Wants: func(text []byte) bool { return maySay(text) || mayName(text) },
		Line: func(line []byte, offset int64) error {
			said := line
			if tokenCount.in(line) { // Most of a reply's line is its counts and the content of its edits.
				values = appendValues(values[:0], line, textType, pathField, branchField)
				said = values
			}
			if mayName(line) || mayMatter(said) {
				return decode(line, offset)
			}
			return nil
		},
	}
}

// appendValues appends the strings of a line's fields with those names, at any depth, as JSON writes them.
func appendValues(values, line []byte, names ...marker) []byte {
	for _, name := range names {
		for rest, found := name.after(line); found; rest, found = name.after(rest) {
			if value, isField := bytes.CutPrefix(bytes.TrimLeft(rest, " \t"), []byte{':'}); isField {
				values = append(values, leadingString(bytes.TrimLeft(value, " \t"))...)
			}
		}
	}
	return values
}

// leadingString gives the JSON string that text starts with, if it starts with one.
func leadingString(text []byte) []byte {
	if !bytes.HasPrefix(text, []byte{'"'}) {
		return nil
	}
	for end := 1; ; end++ {
		at := bytes.IndexByte(text[end:], '"')
		if at < 0 {
			return nil
		}
		end += at
		if backslashes := end - len(bytes.TrimRight(text[:end], `\`)); backslashes%2 == 0 {
			return text[:end+1]
		}
	}
}

// isResult reports whether the start of a line shows a tool's result, in the order that Claude Code
// writes one. Any other takes the slower way.
func isResult(start []byte) bool {
	const reach = 1024
	top := start[:min(len(start), reach)]
	at := bytes.IndexByte(top, '[')
	return at >= 0 && (bytes.HasPrefix(top[at:], []byte(`[{"tool_use_id":`)) || bytes.HasPrefix(top[at:], []byte(`[{"type":"tool_result"`)))
}

// maySay reports whether text may be, or be part of, a prompt, an answer or a call that writes a file.
func maySay(text []byte) bool {
	if textType.in(text) || editToolNames.in(text) || writeToolName.in(text) {
		return true
	}
	// A prompt may also be a plain string.
	return !tokenCount.in(text) && (userType.in(text) || queuedType.in(text) || commandType.in(text))
}

func mayName(text []byte) bool { return !isMessage(text) && titleType.in(text) }

// isMessage reports whether a line starts as those of the conversation do, and so is no bookkeeping.
func isMessage(start []byte) bool { return bytes.HasPrefix(start, []byte(`{"parentUuid":`)) }
