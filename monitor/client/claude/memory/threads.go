package memory

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const maxThreads = 50

var phrasing = sync.OnceValue(func() (p struct{ labelled, asked, aside *regexp.Regexp }) {
	p.labelled = regexp.MustCompile(`(?im)(?:^|[\s(*_])(?:q|ask|(?:open |next )?question)[*_]*:[*_]*[ \t]*(\S.*)$`)
	p.asked = regexp.MustCompile(`(?:^|[.!:;] | [-–—] )\s*((?:[^.!:;–—]|[.:]\S)+[?？])`)
	p.aside = regexp.MustCompile(`\s+[-–—]\s+|:\s+`)
	return p
})

// threads reads the list items under the heading, each with the lines below it.
func (f Folder) threads(x *index, heading string) (threads []state.MemoryThread) {
	heading = wording(heading)
	var items [][]string
	var code fence
	depth := 0  // The level of the heading, while under it.
	indent := 0 // The indentation of its list.
	for _, l := range x.lines {
		text := strings.TrimRightFunc(l.sent, isSpace)
		if l.fate == state.FateIgnored || code.holds(text) {
			continue
		}
		title := syntax().heading.FindStringSubmatch(text)
		marker := syntax().item.FindString(text)
		switch {
		case title != nil && heading != "" && strings.HasPrefix(wording(title[2]), heading):
			depth = len(title[1])
		case title != nil && len(title[1]) <= depth:
			depth = 0
		case depth == 0 || title != nil:
		case marker != "" && (len(items) == 0 || indentOf(text) <= indent):
			items = append(items, []string{text[len(marker):]})
			indent = indentOf(text)
		case len(items) > 0 && indentOf(text) > indent:
			items[len(items)-1] = append(items[len(items)-1], strings.TrimSpace(text[len(marker):]))
		}
	}
	for _, item := range items[:min(len(items), maxThreads)] {
		threads = append(threads, f.thread(item))
	}
	return threads
}

// thread takes the question that is labelled in the item, else the one in the file that it links
// to, else any that the item asks.
func (f Folder) thread(item []string) state.MemoryThread {
	links := targets(item[0])
	// It is masked whole, since a title and a note could part a secret from its name.
	whole := redact.Text(plain(strings.Join(item, "\n")))
	item = strings.Split(whole, "\n")
	question := labelled(whole)
	if question == "" && len(links) > 0 && filepath.Ext(links[0]) == extension {
		text, _ := readText(f.resolve(links[0]), maxFile) // A dead link is reported as one.
		question = labelled(text)
	}
	first := strings.TrimRight(phrasing().labelled.ReplaceAllString(plain(item[0]), ""), " -–—(")
	parts := append(phrasing().aside.Split(first, 2), "")
	title := strings.TrimSuffix(parts[0], ":")
	note := parts[1]
	for _, text := range append([]string{cmp.Or(note, title)}, item[1:]...) {
		if asked := phrasing().asked.FindStringSubmatch(plain(text)); question == "" && asked != nil {
			question = asked[1]
			note = strings.TrimRight(strings.TrimSuffix(note, asked[1]), " .")
		}
	}
	title = redact.Line(title, 120)
	return state.MemoryThread{
		Title: title, Note: redact.Line(note, maxLineShown),
		Question: cmp.Or(redact.Line(question, 2000), threadQuestion(title)),
	}
}

func labelled(text string) string {
	if found := phrasing().labelled.FindStringSubmatch(text); found != nil {
		return unquote(strings.TrimSpace(found[1]))
	}
	return ""
}

// plain leaves the words of a line of Markdown.
func plain(text string) string {
	text = syntax().wikiLink.ReplaceAllString(syntax().link.ReplaceAllString(text, "$1"), "$1")
	return strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(text, "**", ""), "[ ] "), "[x] ")
}

// wording is a heading less its case, its spacing and any marks before it.
func wording(heading string) string {
	return strings.ToLower(strings.TrimLeftFunc(redact.Line(heading, 200), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
}
