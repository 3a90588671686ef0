package transcript

import (
	"bytes"

	json "github.com/goccy/go-json"
)

// MayBill reports whether text may be, or be part of, a line that DecodeBilled understands.
// Each marker lies within one JSON string, so spacing and key order do not matter.
func MayBill(text []byte) bool {
	// The ends of "input_tokens", "api-request" and "compact_boundary". A search is fastest from a rare letter.
	return bytes.Contains(text, []byte(`kens"`)) || bytes.Contains(text, []byte(`quest"`)) || bytes.Contains(text, []byte(`_boundary"`))
}

// NeverBills reports whether the start of a line already shows that DecodeBilled has no use for it.
func NeverBills(start []byte) bool {
	switch string(earlyType(start)) {
	case "", "assistant", "api-request", "system":
		return false
	default:
		return true
	}
}

// Bulky reports whether the start of a line shows a kind that is large and always decodes to Other.
func Bulky(start []byte) bool {
	switch string(earlyType(start)) {
	case "progress", "api-request-shape", "api-request-blob", "file-history-snapshot":
		return true
	default:
		return false
	}
}

// earlyType gives a record's type if it stands before any nested object, and is spaced as Claude
// Code does it. Otherwise it gives nothing, and the line takes the slower way.
func earlyType(start []byte) []byte {
	const reach = 1024
	top := start[1:min(len(start), reach)]
	if nested := bytes.IndexByte(top, '{'); nested >= 0 {
		top = top[:nested]
	}
	for {
		before, value, _ := bytes.Cut(top, []byte(`ype":"`))
		name, rest, whole := bytes.Cut(value, []byte{'"'})
		if !whole {
			return nil
		}
		if bytes.HasSuffix(before, []byte(`,"t`)) || string(before) == `"t` {
			return name
		}
		top = rest // It was a key such as "userType".
	}
}

// DecodeBilled is Decode for the ledger. It tells only Request, Reply, Failure and Compaction from
// Other, and passes over all text, which makes it several times faster.
func DecodeBilled(text []byte) (*Record, error) { return new(BillReader).decode(text) }

// BillReader is DecodeBilled with next to no allocation. The zero value is ready.
type BillReader struct {
	line struct {
		envelope
		Message billing `json:"message"`
	}
	record   Record
	response Response
}

// Peek gives a Record that lasts until the next call, and whose strings last as long as text does.
func (d *BillReader) Peek(text []byte) (*Record, error) {
	*d = BillReader{}
	return d.decode(text, json.DecodeNoCopyString())
}

func (d *BillReader) decode(text []byte, options ...json.DecodeOptionFunc) (*Record, error) {
	if err := json.UnmarshalWithOption(text, &d.line, options...); err != nil {
		return foreign(text, err)
	}
	return &d.record, d.line.describe(&d.line.Message, &d.record, &d.response)
}

// MayPlace is MayBill for a line that says which folder the session is in.
func MayPlace(text []byte) bool { return bytes.Contains(text, []byte(`"cwd"`)) }
