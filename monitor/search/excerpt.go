package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// excerptLength is how many characters of a line are shown.
	excerptLength = 160
	// shortLead is how many may come before the first word uncut, and cutLead how many are kept of more.
	shortLead, cutLead = 48, 28
)

// excerpt cuts a masked line down to the part around its first word.
func (q Query) excerpt(in state.Field, line string) *state.Match {
	line = strings.Join(strings.Fields(line), " ")
	if marks := q.marks(line); len(marks) > 0 {
		first := marks[0][0]
		if lead := []rune(line[:first]); len(lead) > shortLead {
			kept := string(lead[len(lead)-cutLead:])
			if _, whole, hasSpace := strings.Cut(kept, " "); hasSpace {
				kept = whole
			}
			line = "…" + kept + line[first:]
		}
	}
	line = redact.Cut(line, excerptLength)
	return &state.Match{In: in, Line: line, Marks: q.marks(line)}
}

// marks finds the words in a line.
func (q Query) marks(line string) (marks [][2]int) {
	folded := foldText(nil, line)
	marked := make([]bool, len(folded))
	for _, word := range q.words {
		for from := 0; ; {
			at := bytes.Index(folded[from:], word)
			if at < 0 {
				break
			}
			from += at
			for range word {
				marked[from] = true
				from++
			}
		}
	}

	var one []byte
	for at := 0; at < len(line); {
		r, size := utf8.DecodeRuneInString(line[at:])
		one = appendFolded(one[:0], r)
		last := len(marks) - 1
		switch {
		case !slices.Contains(marked[:len(one)], true):
		case last >= 0 && marks[last][1] == at:
			marks[last][1] = at + size
		default:
			marks = append(marks, [2]int{at, at + size})
		}
		marked = marked[len(one):]
		at += size
	}
	return marks
}
