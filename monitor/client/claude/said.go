package claude

import (
	"bytes"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

var (
	textType      = newMarker("text")
	editToolNames = newMarker("Edit", "MultiEdit", "NotebookEdit")
	writeToolName = newMarker("Write")
)

// Said passes on what a search looks at. It decodes few lines: most bytes of a transcript are tools'
// results, thinking and other calls, and of the rest mayMatter refuses nearly all.
func (*Client) Said(mayMatter func(line []byte) bool, take func(*client.Record)) tail.Follower {
	decode := passOn(new(decoder).decode, take)
	return tail.Follower{
		Skips: func(start []byte) bool { return isBulky(start) || isResult(start) },
		Wants: func(text []byte) bool { return maySay(text) || mayName(text) },
		Line: func(line []byte, offset int64) error {
			if mayName(line) || mayMatter(line) {
				return decode(line, offset)
			}
			return nil
		},
	}
}

// isResult reports whether the start of a line shows a tool's result.
func isResult(start []byte) bool {
	const reach = 1024
	top := start[:min(len(start), reach)]
	return toolResultField.in(top) && toolResultType.in(top)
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
