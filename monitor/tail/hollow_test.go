package tail

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func FuzzAHollowedLineLosesOnlyItsLongStrings(f *testing.F) {
	f.Add(`say "hi" \`, `\\"`, uint16(1))
	f.Add("", "a", uint16(7))
	f.Add(`"`, `\`, uint16(4096))
	f.Fuzz(func(t *testing.T, short, repeated string, size uint16) {
		short = short[:min(len(short), 100)]
		long := strings.Repeat(repeated[:min(len(repeated), 20)]+`"`, longString+1)
		line, _ := json.Marshal([]any{short, long, 12, map[string]string{short: long}, short})
		want, _ := json.Marshal([]any{short, "", 12, map[string]string{short: ""}, short})
		var h hollower
		for piece := range slices.Chunk(line, int(size)+1) {
			h.write(piece)
		}
		if string(h.line) != string(want) {
			t.Errorf("got %.200s, want %s", h.line, want)
		}
	})
}
