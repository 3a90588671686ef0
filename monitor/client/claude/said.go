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
		Skips: func(start []byte) bool { return isResult(start) || (replyBlocks(start) == nil && isBulky(start)) },
		Wants: func(text []byte) bool { return replyBlocks(text) != nil || maySay(text) || mayName(text) },
		Line: func(line []byte, offset int64) error {
			said := line
			switch only, isPlain := onlyBlock(replyBlocks(line)); {
			case isPlain && only == nil:
				return nil
			case isPlain:
				branch, _ := nextValue(line, branchField)
				values = append(append(values[:0], only...), branch...)
				said = values
			case tokenCount.in(line): // Most of a reply's line is its counts and the content of its edits.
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

// firstList cuts a line at the first list near its start, which in a message is that of its blocks.
func firstList(start []byte) (before, list []byte) {
	const reach = 1024
	at := bytes.IndexByte(start[:min(len(start), reach)], '[')
	if at < 0 {
		return nil, nil
	}
	return start[:at], start[at:]
}

// replyBlocks gives a reply's line from its blocks on, if it is written as Claude Code does it.
func replyBlocks(start []byte) []byte {
	before, list := firstList(start)
	if !bytes.HasSuffix(before, []byte(`"role":"assistant","content":`)) {
		return nil
	}
	// Only the line and its message may be open. A line of progress quotes an agent's reply deeper down.
	if bytes.Count(before, []byte{'{'}) != 2 {
		return nil
	}
	return list
}

// onlyBlock reads the usual reply, which has one block, without searching the whole line again and
// again. It gives the JSON string of its text or of the file that it writes, or nil if it has neither.
// Any other reply is not plain, and takes the slower way.
func onlyBlock(blocks []byte) (said []byte, isPlain bool) {
	if rest, isText := bytes.CutPrefix(blocks, []byte(`[{"type":"text","text":`)); isText {
		text := leadingString(rest)
		return text, text != nil && bytes.HasPrefix(rest[len(text):], []byte("}]"))
	}
	if mayHaveSeveral(blocks) {
		return nil, false
	}
	if bytes.HasPrefix(blocks, []byte(`[{"type":"thinking",`)) {
		return nil, true
	}
	call, isCall := bytes.CutPrefix(blocks, []byte(`[{"type":"tool_use",`))
	naming, input, _ := bytes.Cut(call, []byte{'{'})
	if !isCall || !bytes.HasSuffix(naming, []byte(`","input":`)) || !bytes.Contains(naming, []byte(`"name":"`)) {
		return nil, false
	}
	if !mayWrite(naming) {
		return nil, true
	}
	path, _ := nextValue(input, pathField)
	return path, path != nil
}

// mayHaveSeveral reports whether anything but a field follows an object, as a second block would.
func mayHaveSeveral(blocks []byte) bool {
	for {
		_, rest, found := bytes.Cut(blocks, []byte("},"))
		if !found || !bytes.HasPrefix(rest, []byte{'"'}) {
			return found
		}
		blocks = rest
	}
}

// appendValues appends the strings of a line's fields with those names, at any depth, as JSON writes them.
func appendValues(values, line []byte, names ...marker) []byte {
	for _, name := range names {
		for value, rest := nextValue(line, name); value != nil; value, rest = nextValue(rest, name) {
			values = append(values, value...)
		}
	}
	return values
}

// nextValue gives the first JSON string in text that is the value of a field with that name, or nil.
func nextValue(text []byte, name marker) (value, rest []byte) {
	for rest, found := name.after(text); found; rest, found = name.after(rest) {
		after, isField := bytes.CutPrefix(bytes.TrimLeft(rest, " \t"), []byte{':'})
		after = bytes.TrimLeft(after, " \t")
		if value := leadingString(after); isField && value != nil {
			return value, after[len(value):]
		}
	}
	return nil, nil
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
	_, list := firstList(start)
	return bytes.HasPrefix(list, []byte(`[{"tool_use_id":`)) || bytes.HasPrefix(list, []byte(`[{"type":"tool_result"`))
}

func mayWrite(text []byte) bool { return editToolNames.in(text) || writeToolName.in(text) }

// maySay reports whether text may be, or be part of, a prompt, an answer or a call that writes a file.
func maySay(text []byte) bool {
	if textType.in(text) || mayWrite(text) {
		return true
	}
	// A prompt may also be a plain string.
	return !tokenCount.in(text) && (userType.in(text) || queuedType.in(text) || commandType.in(text))
}

func mayName(text []byte) bool { return !isMessage(text) && titleType.in(text) }

// isMessage reports whether a line starts as those of the conversation do, and so is no bookkeeping.
func isMessage(start []byte) bool { return bytes.HasPrefix(start, []byte(`{"parentUuid":`)) }
