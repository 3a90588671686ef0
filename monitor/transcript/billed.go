package transcript

import (
	"bytes"

	json "github.com/goccy/go-json"
)

// MayBill reports whether text may be, or be part of, a line that DecodeBilled understands.
// Each marker lies within one JSON string, so spacing and key order do not matter.
func MayBill(text []byte) bool {
	return bytes.Contains(text, []byte(`_tokens"`)) ||
		bytes.Contains(text, []byte(`-request"`)) ||
		bytes.Contains(text, []byte(`_boundary"`))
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
