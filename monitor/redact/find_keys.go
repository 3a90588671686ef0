package redact

import "strings"

const (
	base64Alphabet  = alphabet("+/")
	shortestKeyLine = 32
	// fewestCapitals spares most paths and hashes any further look, unless the text has a key's header.
	fewestCapitals = 4
)

// keyRules tell the lines of a private key from other base64. They judge a block, which is a series
// of long runs of base64 with nothing but a line break and a prefix between them.
type keyRules struct {
	// Gap is what may stand between two lines of a block.
	Gap *pattern `json:"gap"`
	// LastLine finds a short last line after a block.
	LastLine *pattern `json:"lastLine"`
	// Private and Public know a block by what is around it or by how it starts.
	Private keyMarks `json:"private"`
	Public  keyMarks `json:"public"`
	// Any other block is private when it has a Bare line: one of a key's width that stands alone.
	Bare      patterns `json:"bare"`
	LineStart *pattern `json:"lineStart"`
	LineEnd   *pattern `json:"lineEnd"`
	// Body is the part of a line that is masked.
	Body *pattern `json:"body"`
}

type keyMarks struct {
	Before *pattern `json:"before"`
	Start  *pattern `json:"start"`
	After  *pattern `json:"after"`
}

func (k *keyRules) find(text string) []span {
	var found []span
	for _, block := range k.blocks(text) {
		end := block[len(block)-1].end
		if last, ok := k.LastLine.find(windowAfter(text, end)); ok {
			block = append(block, last.shifted(end))
		}
		if !k.isPrivate(text, block) {
			continue
		}
		for _, line := range block {
			body, _ := k.Body.find(line.of(text))
			found = append(found, body.shifted(line.start))
		}
	}
	return found
}

func (k *keyRules) blocks(text string) [][]span {
	var blocks [][]span
	end := 0
	mentionsKey := strings.Contains(text, "KEY")
	for run := range base64Alphabet.runs(text, shortestKeyLine) {
		if !mentionsKey && countCapitals(run.of(text)) < fewestCapitals {
			continue
		}
		run = withoutEscape(text, run)
		run.end = len(text) - len(strings.TrimLeft(text[run.end:], "="))
		gap := text[end:run.start]
		if last := len(blocks) - 1; last >= 0 && gap == windowAfter(gap, 0) && k.Gap.matches(gap) {
			blocks[last] = append(blocks[last], run)
		} else {
			blocks = append(blocks, []span{run})
		}
		end = run.end
	}
	return blocks
}

func countCapitals(text string) int {
	count := 0
	for i := range len(text) {
		if isUpper(text[i]) {
			count++
		}
	}
	return count
}

func (k *keyRules) isPrivate(text string, block []span) bool {
	if k.Private.mark(text, block) {
		return true
	}
	for _, line := range block {
		if k.isBare(text, line) {
			return !k.Public.mark(text, block)
		}
	}
	return false
}

func (k *keyRules) isBare(text string, line span) bool {
	return k.Bare.all(windowAfter(line.of(text), 0)) &&
		k.LineEnd.matches(windowAfter(text, line.end)) &&
		k.LineStart.matches(windowBefore(text, line.start))
}

func (m keyMarks) mark(text string, block []span) bool {
	first, last := block[0], block[len(block)-1]
	return m.Start.matches(windowAfter(first.of(text), 0)) ||
		m.Before.matches(windowBefore(text, first.start)) ||
		m.After.matches(windowAfter(text, last.end))
}
