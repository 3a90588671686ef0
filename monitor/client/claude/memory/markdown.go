package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// syntax is as much of Markdown as an index needs. A full parser would not say which lines of the file
// a block took, and would add its set-up to the start of every command.
var syntax = sync.OnceValue(func() (s struct{ fence, item, heading, tag, comment, span, link, wikiLink, definition *regexp.Regexp }) {
	s.fence = regexp.MustCompile("^\\s*(?:(`{3,})[^`]*|(~{3,}).*)$")
	s.item = regexp.MustCompile(`^\s*(?:[-*+]|\d{1,9}[.)])[ \t]{1,4}`)
	s.heading = regexp.MustCompile(`^ {0,3}(#{1,6})[\s\p{Zs}]+(.*?)[\s#]*$`)
	s.tag = regexp.MustCompile(`^ {0,3}(?:</?(?:details|summary|div|table|section|p|ul|ol|li|h[1-6])(?:[ >/]|$)|</?[a-zA-Z][\w-]*(?: [^<>]*)?/?>\s*$)`)
	s.comment = regexp.MustCompile(`(?s)<!--.*?-->`)
	s.span = regexp.MustCompile("`[^`]*`")
	s.link = regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*(?:<([^<>]*)>|((?:[^()]|\([^()]*\))*?))(?:\s+(?:"[^"]*"|'[^']*'))?\s*\)`)
	s.wikiLink = regexp.MustCompile(`\[\[([^\[\]|#]+)[^\[\]]*\]\]`)
	s.definition = regexp.MustCompile(`^ {0,3}\[[^\[\]]+\]:[ \t]*<?([^\s<>]+)>?(?:[ \t]+["'(].*["')])?[ \t\r]*$`)
	return s
})

// fence follows fenced code from line to line. It holds the marks that opened the block.
type fence string

// holds reports whether the next line is code, or one of its fences.
func (f *fence) holds(text string) bool {
	if *f != "" {
		if closing := strings.TrimSpace(text); strings.HasPrefix(closing, string(*f)) && strings.Trim(closing, string((*f)[:1])) == "" {
			*f = ""
		}
		return true
	}
	if marks := syntax().fence.FindStringSubmatch(text); marks != nil {
		*f = fence(marks[1] + marks[2])
	}
	return *f != ""
}

func isBlank(text string) bool { return strings.TrimFunc(text, isSpace) == "" }

func indentOf(text string) int {
	lead := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	return len(lead) + 3*strings.Count(lead, "\t")
}

// dropComments ignores the comments that are blocks of their own. Those inside a line, a code
// block, a list item or another HTML block are sent.
func dropComments(lines []line, losesDefinitions bool) {
	var code fence
	var inTag bool
	itemIndent := 0 // of the open list item's text
	for i := 0; i < len(lines); i++ {
		text := lines[i].text
		switch indent := indentOf(text); {
		case code.holds(text):
		case isBlank(text):
			inTag = false
		case inTag, indent >= 4, itemIndent > 0 && indent >= itemIndent:
		case strings.HasPrefix(text[indent:], "<!--"):
			i += dropComment(lines[i:]) - 1
			itemIndent = 0
		case losesDefinitions && syntax().definition.MatchString(text) && beginsBlock(lines, i):
			i += dropBlock(lines[i:], 1) - 1
			itemIndent = 0
		case syntax().item.MatchString(text):
			itemIndent = len(syntax().item.FindString(text))
		default:
			inTag = syntax().tag.MatchString(text)
			afterBlank := i > 0 && isBlank(lines[i-1].text)
			if inTag || text[indent] == '#' || afterBlank {
				itemIndent = 0
			}
		}
	}
}

// beginsBlock reports whether the line at i cannot continue a paragraph.
func beginsBlock(lines []line, i int) bool {
	if i == 0 {
		return true
	}
	previous := lines[i-1]
	return previous.fate == state.FateIgnored || isBlank(previous.text) || syntax().heading.MatchString(previous.text)
}

// dropComment ignores the comment that opens the first line, and returns how many lines it took.
func dropComment(lines []line) (taken int) {
	last := slices.IndexFunc(lines, func(l line) bool { return strings.Contains(l.text, "-->") })
	if last < 0 {
		return len(lines)
	}
	var block strings.Builder
	for i := range lines[:last+1] {
		block.WriteString(lines[i].text)
		lines[i].fate = state.FateIgnored
	}
	if rest := syntax().comment.ReplaceAllString(block.String(), ""); !isBlank(rest) {
		lines[last].sent = rest
		lines[last].fate = ""
		return last + 1
	}
	return dropBlock(lines, last+1)
}

// dropBlock ignores that many lines and the empty ones after them, and returns how many that makes.
func dropBlock(lines []line, count int) (taken int) {
	taken = count
	for taken < len(lines) && lines[taken].text == "" {
		taken++
	}
	for i := range taken {
		lines[i].fate = state.FateIgnored
	}
	return taken
}
