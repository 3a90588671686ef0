package memory

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxTextShown is how many characters of a file the reader shows.
const maxTextShown = 60_000

// Text gives a memory as passages of masked, plain text, so that showing it can fetch nothing.
func Text(page state.MemoryPage) (passages []state.Passage, err error) {
	if !filepath.IsLocal(page.Path) || !strings.HasSuffix(page.Path, extension) {
		return nil, fmt.Errorf("%q is not a file of the memory folder", page.Path)
	}
	whole, err := readText(filepath.Join(page.Dir, page.Path), maxFile)
	if err != nil {
		return nil, err
	}
	_, body := splitFrontmatter(whole)
	var code fence
	open := false // whether the last passage takes the next line
	for text := range strings.SplitSeq(redact.Cut(redact.Text(strings.TrimPrefix(body, byteOrderMark)), maxTextShown), "\n") {
		inside := code != ""
		title := syntax().heading.FindStringSubmatch(text)
		marker := syntax().item.FindString(text)
		isCode := code.holds(text)
		isFence := isCode && (!inside || code == "")
		endsParagraph := !isCode && isBlank(text)
		switch {
		case isFence, endsParagraph:
			open = false
			continue
		case isCode && open:
			passages[len(passages)-1].Text += "\n" + text
		case isCode:
			passages = append(passages, state.Passage{Text: text, Code: true})
		case title != nil:
			passages = append(passages, state.Passage{Text: prose(title[2]), Heading: true})
			open = false
			continue
		case marker != "":
			bullet := strings.NewReplacer("-", "•", "*", "•", "+", "•").Replace(strings.TrimSpace(marker))
			passages = append(passages, state.Passage{Text: prose(text[len(marker):]), Marker: bullet, Depth: min(indentOf(text)/2, 6)})
		case open:
			passages[len(passages)-1].Text += "\n" + prose(text)
		default:
			passages = append(passages, state.Passage{Text: prose(text)})
		}
		open = true
	}
	return passages, nil
}

// prose is plain that keeps each link's address in sight.
func prose(text string) string {
	return strings.TrimSpace(plain(syntax().link.ReplaceAllString(strings.ReplaceAll(text, "![", "[image: "), "$1 ($2$3)")))
}
