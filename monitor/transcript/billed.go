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
func DecodeBilled(text []byte) (*Record, error) {
	var line struct {
		envelope
		Message billing `json:"message"`
	}
	if err := json.Unmarshal(text, &line); err != nil {
		return foreign(text, err)
	}
	return line.record(&line.Message)
}

// MayPlace is MayBill for a line that says which folder the session is in.
func MayPlace(text []byte) bool { return bytes.Contains(text, []byte(`"cwd"`)) }
