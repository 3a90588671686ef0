package kit

import (
	"bytes"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

type blockKind int

const (
	paragraphBlock blockKind = iota
	headingBlock
	codeBlock
)

// block is a paragraph, a heading or a piece of code in a Markdown text.
type block struct {
	kind blockKind
	// text and styles are those of a Label.
	text, styles string
	// depth counts the lists around the block, and marker is the bullet or number of an item's first block.
	depth  int
	marker string
	quoted bool
}

// markdownParser knows only the markup that cannot be mistaken for part of a command or a path. So
// HTML, underscores, single stars and backslashes stay as they were written.
var markdownParser = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(boldParser{parser.NewEmphasisParser()}, 500),
	),
)

// boldParser is goldmark's parser of emphasis, kept to two stars at the edge of a word. It leaves
// alone the stars of src/**/*.go and of 2**8.
type boldParser struct{ parser.InlineParser }

func (boldParser) Trigger() []byte { return []byte{'*'} }

func (p boldParser) Parse(parent ast.Node, reader text.Reader, context parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	rest, twoStars := bytes.CutPrefix(line, []byte("**"))
	before := reader.PrecendingCharacter()
	after := ' '
	if len(rest) > 0 {
		after = util.ToRune(rest, 0)
	}
	inWord := func(r rune) bool { return r <= unicode.MaxASCII && util.IsAlphaNumeric(byte(r)) }
	inPattern := strings.ContainsAny(string([]rune{before, after}), "*/")
	midWord := inWord(before) && inWord(after)
	if !twoStars || inPattern || midWord {
		return nil
	}
	return p.InlineParser.Parse(parent, reader, context)
}

// longestMarkdown bounds what is parsed, since some markup takes time by the square of its length.
const longestMarkdown = 64 << 10

func parseMarkdown(source string) []block {
	if len(source) > longestMarkdown || looksLikeDiff(source) {
		return []block{{kind: codeBlock, text: source, styles: string(make([]byte, len(source)))}}
	}
	r := markdownReader{source: []byte(source)}
	r.readChildren(markdownParser.Parse(text.NewReader(r.source)), block{})
	return r.blocks
}

// looksLikeDiff reports whether a text has a diff outside any fence, whose signs would be read as bullets.
func looksLikeDiff(source string) bool {
	fenced := false
	removed := false
	for line := range strings.Lines(source) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		replaces := removed && strings.HasPrefix(line, "+")
		if !fenced && (replaces || strings.HasPrefix(line, "@@ -")) {
			return true
		}
		removed = strings.HasPrefix(line, "-")
	}
	return false
}

// markdownReader flattens goldmark's tree into blocks.
type markdownReader struct {
	source []byte
	blocks []block
	// marker waits for the first block of a list's item.
	marker string
}

// readChildren reads the blocks in a node, each with the depth and quoting of around.
func (r *markdownReader) readChildren(parent ast.Node, around block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		r.read(node, around)
	}
}

func (r *markdownReader) read(node ast.Node, b block) {
	var content styledText
	switch node := node.(type) {
	case *ast.List:
		b.depth++
		r.readList(node, b)
	case *ast.Blockquote:
		b.quoted = true
		r.readChildren(node, b)
	case *ast.Heading:
		b.kind = headingBlock
		r.writeInline(&content, node, boldStyle)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		b.kind = codeBlock
		content.write(strings.TrimRight(string(node.Lines().Value(r.source)), "\n"), codeStyle)
	default:
		r.writeInline(&content, node, 0)
	}
	if len(content.text) > 0 {
		b.text = string(content.text)
		b.styles = string(content.styles)
		b.marker = r.marker
		r.marker = ""
		r.blocks = append(r.blocks, b)
	}
}

func (r *markdownReader) readList(list *ast.List, around block) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		r.marker = "•"
		if list.IsOrdered() {
			r.marker = strconv.Itoa(number) + "."
		}
		number++
		r.readChildren(item, around)
	}
	r.marker = ""
}

func (r *markdownReader) writeInline(out *styledText, parent ast.Node, look style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			out.write(string(node.Value(r.source)), look)
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.write(r.lineEnding(node), look)
			}
		case *ast.CodeSpan:
			r.writeInline(out, node, look|codeStyle)
		case *ast.Emphasis:
			r.writeInline(out, node, look|boldStyle)
		case *ast.Image:
			out.write("[image: ", look)
			r.writeInline(out, node, look)
			out.write("]", look)
		case *ast.Link:
			r.writeLink(out, node, look)
		}
	}
}

// lineEnding keeps the backslash that continues a command, which Markdown takes for a line break.
func (r *markdownReader) lineEnding(node *ast.Text) string {
	if bytes.HasPrefix(r.source[node.Segment.Stop:], []byte(`\`)) {
		return "\\\n"
	}
	return "\n"
}

// writeLink shows where a link leads. What leads to no web address may be code, such as handlers[i](x).
func (r *markdownReader) writeLink(out *styledText, link *ast.Link, look style) {
	address := string(link.Destination)
	if strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") {
		r.writeInline(out, link, look)
		out.write(" ("+address+")", look)
		return
	}
	out.write("[", look)
	r.writeInline(out, link, look)
	out.write("]("+address+")", look)
}
