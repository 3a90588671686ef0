package tail

import "bytes"

// longString is the length above which a string is left out of a hollowed line.
const longString = 4 << 10

// A hollower takes a line of JSON piece by piece, and keeps it with its long strings emptied.
type hollower struct {
	line []byte
	// start is where the text of the open string begins in line.
	start int
	// escaped is set when the last piece ended in a backslash, and emptied once the open string is too long.
	inString, escaped, emptied bool
}

func (h *hollower) write(piece []byte) {
	for len(piece) > 0 {
		if h.inString {
			piece = h.takeString(piece)
			continue
		}
		before, rest, opens := bytes.Cut(piece, []byte{'"'})
		h.line = append(h.line, before...)
		if opens {
			h.line = append(h.line, '"')
			h.start = len(h.line)
			h.inString = true
			h.emptied = false
		}
		piece = rest
	}
}

// takeString takes as much of the open string as the piece has, and gives what follows it.
func (h *hollower) takeString(piece []byte) (rest []byte) {
	end, closes := h.stringEnd(piece)
	h.emptied = h.emptied || len(h.line)-h.start+end > longString
	if h.emptied {
		h.line = h.line[:h.start]
	} else {
		h.line = append(h.line, piece[:end]...)
	}
	if !closes {
		return nil
	}
	h.line = append(h.line, '"')
	h.inString = false
	return piece[end+1:]
}

// stringEnd finds the first quote that no backslash escapes, or else gives the length of the piece.
func (h *hollower) stringEnd(piece []byte) (end int, closes bool) {
	from := 0
	if h.escaped {
		from = 1
	}
	for {
		quote := bytes.IndexByte(piece[from:], '"')
		if quote < 0 {
			h.escaped = endsInEscape(piece[from:])
			return len(piece), false
		}
		if !endsInEscape(piece[from : from+quote]) {
			h.escaped = false
			return from + quote, true
		}
		from += quote + 1
	}
}

func endsInEscape(text []byte) bool {
	odd := false
	for i := len(text) - 1; i >= 0 && text[i] == '\\'; i-- {
		odd = !odd
	}
	return odd
}
