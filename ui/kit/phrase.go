package kit

import "strings"

// Phrase is Text for Pitwall's own sentences: what stands between two backticks is drawn as code.
func Phrase(text string) *Label { return Text(text).Ticks() }

// Ticks draws what stands between two backticks as code, as in a Phrase. Never use it on a command
// or a path, whose backticks are its own.
func (l *Label) Ticks() *Label {
	pieces := strings.Split(l.text, "`")
	if paired := len(pieces)%2 == 1; !paired || len(pieces) == 1 {
		return l
	}
	var styled styledText
	for i, piece := range pieces {
		if i%2 == 1 {
			styled.write(piece, codeStyle)
		} else {
			styled.write(piece, 0)
		}
	}
	l.text = string(styled.text)
	l.styles = string(styled.styles)
	return l
}

// styledText builds the text of a Label and its styles together.
type styledText struct{ text, styles []byte }

func (t *styledText) write(text string, look style) {
	t.text = append(t.text, text...)
	for range len(text) {
		t.styles = append(t.styles, byte(look))
	}
}
