package session

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// closingBlocks is how far from the end of an answer a question still counts as its last words.
// Options, an example or a recommendation often follow it.
const closingBlocks = 3

// A block is a paragraph of an answer, or a run of list items, table rows or code.
type block struct {
	text  string
	prose bool
}

// lastWords gives the part of an answer that best says what is wanted next, on one line: the
// question that it closes with and what follows that, else its last paragraph that stands by itself.
func lastWords(answer string) string {
	blocks := splitBlocks(answer)
	for i, b := range slices.Backward(blocks) {
		if question := fromFirstQuestion(b.text); question != "" && b.prose && i >= len(blocks)-closingBlocks {
			return strings.TrimSpace(question + " " + runTogether(blocks[i+1:]))
		}
	}
	// A paragraph that ends in a colon only leads to what follows, as does a heading.
	for _, b := range slices.Backward(blocks) {
		if b.prose && !strings.HasSuffix(b.text, ":") {
			return b.text
		}
	}
	return runTogether(blocks)
}

func runTogether(blocks []block) string {
	var all []string
	for _, b := range blocks {
		all = append(all, b.text)
	}
	return strings.Join(all, " ")
}

// fromFirstQuestion gives a paragraph from its first question on, or nothing if it asks none.
func fromFirstQuestion(paragraph string) string {
	mark := strings.Index(paragraph+" ", "? ")
	if mark < 0 {
		mark = strings.Index(paragraph, "？")
	}
	if mark < 0 {
		return ""
	}
	start := 0
	for at := range paragraph[:mark] {
		for _, stop := range []string{". ", "! ", "。"} {
			if next, stops := strings.CutPrefix(paragraph[at:], stop); stops && startsSentence(next) {
				start = at + len(stop)
			}
		}
	}
	return paragraph[start:]
}

// startsSentence tells a full stop from the one in "e.g. this".
func startsSentence(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return !unicode.IsLower(first)
}

var emphasis = strings.NewReplacer("**", "", "`", "")

func splitBlocks(answer string) (blocks []block) {
	inCode, open := false, false
	for line := range strings.Lines(answer) {
		line = strings.Join(strings.Fields(line), " ")
		isFence := strings.HasPrefix(line, "```")
		if isFence {
			inCode = !inCode
		}
		if isFence || strings.Trim(line, "-*_|: ") == "" {
			open = open && inCode && !isFence
			continue
		}
		next := block{text: line, prose: !inCode && isProse(line)}
		if !inCode {
			next.text = emphasis.Replace(strings.TrimLeft(line, "#> "))
		}
		if last := len(blocks) - 1; open && blocks[last].prose == next.prose {
			blocks[last].text += " " + next.text
		} else {
			blocks = append(blocks, next)
		}
		open = true
	}
	return blocks
}

// isProse reports whether a line is neither a heading, a list item nor a row of a table.
func isProse(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	isNumber := strings.Trim(marker, "0123456789") == "." && marker != "."
	isBullet := marker == "-" || marker == "*" || marker == "+"
	isHeading := strings.Trim(marker, "#") == ""
	return !isNumber && !isBullet && !isHeading && !strings.HasPrefix(line, "|")
}
