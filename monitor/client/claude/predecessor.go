package claude

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// mostCandidates is how many of a project's newest transcripts are searched for a predecessor.
const mostCandidates = 20

// Predecessor finds the session that /background has moved to main's id. Its file ends with that id.
func (c *Client) Predecessor(ctx context.Context, main client.File, origin string) (client.File, bool) {
	candidates := []client.File{{Client: c, Account: main.Account, Session: origin, Path: filepath.Join(filepath.Dir(main.Path), origin+extension)}}
	if origin == "" {
		candidates = c.SessionsIn(ctx, main.Account, filepath.Dir(main.Path))
		slices.SortFunc(candidates, func(a, b client.File) int { return b.Modified.Compare(a.Modified) })
	}
	for _, file := range candidates[:min(len(candidates), mostCandidates)] {
		if file.Stat() == nil && continuesIn(file, main.Session) {
			return file, true
		}
	}
	return client.File{}, false
}

// continuesIn looks at the last few lines, since a session's cost is written after it has been left.
func continuesIn(file client.File, session string) bool {
	for line := range bytes.Lines(bytesBefore(file.Path, file.Size)) {
		if continuationType.in(line) && gjson.GetBytes(line, "continuedInSessionId").Str == session {
			return true
		}
	}
	return false
}
