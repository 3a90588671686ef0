package system

import (
	"context"
	"maps"
	"path/filepath"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/stamp"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// endedNames names the ended sessions that have left something running. A title takes a pass over
// the transcript, so each name is kept until its transcript changes or goes. The zero value is ready
// to use, from any goroutine.
type endedNames struct {
	mu    sync.Mutex
	known map[string]endedName
}

type endedName struct {
	name       string
	transcript stamp.Stamp
}

// of gives a session's project and title, or nothing if it has no transcript.
func (n *endedNames) of(ctx context.Context, accounts []client.Account, id string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if known, has := n.known[id]; has && !known.transcript.Stale() {
		return known.name
	}
	maps.DeleteFunc(n.known, func(_ string, known endedName) bool { return known.transcript.Stale() })
	main, found := findTranscript(accounts, id)
	if !found {
		return ""
	}
	read := endedName{transcript: stamp.Stamp{}}
	read.transcript.Add(filepath.Split(main.Path))
	cwd, title := session.Title(ctx, main)
	read.name = words.Join(words.Project(cwd), title)
	if ctx.Err() != nil { // The read was cut short.
		return read.name
	}
	if n.known == nil || len(n.known) >= endedKept {
		n.known = map[string]endedName{}
	}
	n.known[id] = read
	return read.name
}
