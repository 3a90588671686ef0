package memory

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	byteOrderMark = "\ufeff"
	// firstSparing is the first version of Claude Code that keeps link definitions, and that leaves
	// the line ends of an index alone unless it drops a comment.
	firstSparing = "2.1.330"
)

// line is a line of the index. Its text is raw.
type line struct {
	text string
	// sent is what is left of it for the model, unless it is ignored.
	sent string
	fate state.Fate
}

// index is MEMORY.md with Claude Code's verdict on each line: ignored, loaded, partly loaded or cut.
//
// It repeats the steps by which Claude Code loads the file, and so measures size in UTF-16 units, as
// JavaScript does.
type index struct {
	lines                 []line
	counted, loaded, size int
}

// frontmatter ends at the first three dashes, even inside a line, and takes the blank after them.
var frontmatter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x{feff}?---\s*\n((?s:.*?))---[\s\p{Z}\x{feff}]*`)
})

func splitFrontmatter(text string) (head, body string) {
	if at := frontmatter().FindStringSubmatchIndex(text); at != nil {
		return text[at[2]:at[3]], text[at[1]:]
	}
	return "", text
}

// parseIndex drops frontmatter and comments, trims, and keeps the whole lines that fit both limits,
// as that version of Claude Code does. No version stands for the newest.
func parseIndex(text, version string) index {
	_, body := splitFrontmatter(text)
	head := strings.Split(text[:len(text)-len(body)], "\n")
	var x index
	for _, text := range head[:len(head)-1] {
		x.lines = append(x.lines, line{text: text, fate: state.FateIgnored})
	}
	x.lines = append(x.lines, parseBody(body, version)...)
	x.judge(x.trim())
	return x
}

// parseBody drops the comments. Only a text with one goes through Claude Code's Markdown reader,
// which unifies line ends.
func parseBody(body, version string) []line {
	if !strings.Contains(body, "<!--") {
		return splitLines(body)
	}
	isOld := semver.IsValid("v"+version) && semver.Compare("v"+version, "v"+firstSparing) < 0
	lines := splitLines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body))
	dropComments(lines, isOld)
	hasDropped := slices.ContainsFunc(lines, func(l line) bool { return l.fate == state.FateIgnored || l.sent != l.text })
	if isOld || hasDropped {
		return lines
	}
	return splitLines(body)
}

func splitLines(body string) (lines []line) {
	for text := range strings.SplitSeq(body, "\n") {
		lines = append(lines, line{text: text, sent: text})
	}
	return lines
}

// isSpace matches what JavaScript's trim removes, since Claude Code trims the index with that. It
// differs from Go in the byte-order mark and the next-line character.
func isSpace(r rune) bool {
	switch r {
	case '\ufeff':
		return true
	case '\u0085':
		return false
	default:
		return unicode.IsSpace(r)
	}
}

// trim ignores the outer whitespace, and returns the lines that count.
func (x *index) trim() (counted []*line) {
	for i := range x.lines {
		if x.lines[i].fate == "" {
			x.lines[i].fate = state.FateIgnored
			counted = append(counted, &x.lines[i])
		}
	}
	for ; len(counted) > 0; counted = counted[1:] {
		counted[0].sent = strings.TrimLeftFunc(counted[0].sent, isSpace)
		if counted[0].sent != "" {
			break
		}
	}
	for ; len(counted) > 0; counted = counted[:len(counted)-1] {
		last := counted[len(counted)-1]
		last.sent = strings.TrimRightFunc(last.sent, isSpace)
		if last.sent != "" {
			break
		}
	}
	return counted
}

func (x *index) judge(counted []*line) {
	x.counted = len(counted)
	for i, l := range counted {
		x.size += min(i, 1) // the line break before it
		for _, r := range l.sent {
			x.size += utf16.RuneLen(r)
		}
		switch {
		case i < state.MemoryLineLimit && x.size <= state.MemorySizeLimit:
			l.fate = state.FateLoaded
			x.loaded++
		case i == 0:
			l.fate = state.FatePartial
		default:
			l.fate = state.FateCut
		}
	}
}

func (x *index) percent() float64 {
	return max(100*float64(x.counted)/state.MemoryLineLimit, 100*float64(x.size)/state.MemorySizeLimit)
}
