package machine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The names of the parts of a view. Each session is a part of its own, named by sessionPart and its id.
const (
	sessionPart  = "session/"
	reposPart    = "repos"
	memoryPart   = "memory"
	doubtsPart   = "doubts"
	leaksPart    = "leaks"
	systemPart   = "system"
	problemsPart = "problems"
	historyPart  = "history"
)

// maxParts bounds the sessions of one machine.
const maxParts = 500

// parts are the JSON of what another machine is shown of a Snapshot. They leave out all that moves
// while nothing happens, such as RAM and pace, so that an idle link is silent. Limits travel with the history.
type parts map[string]json.RawMessage

// An update has the parts that have changed, and names those that are gone.
type update struct {
	Parts parts    `json:"parts,omitempty"`
	Gone  []string `json:"gone,omitempty"`
}

func partsOf(snap *state.Snapshot) parts {
	values := map[string]any{
		reposPart: snap.Repos, memoryPart: snap.Memory, doubtsPart: snap.EndedDoubts, leaksPart: snap.System.Leaks,
		systemPart: snap.System.Machine, problemsPart: snap.Problems, historyPart: snap.HistoryRevision,
	}
	for _, session := range snap.Sessions {
		session.Prompt = nil // It can be answered only where it is.
		values[sessionPart+session.ID] = session
	}
	all := parts{}
	for name, value := range values {
		all[name], _ = json.Marshal(value) // A Snapshot holds plain types, which always encode.
	}
	return all
}

// changesTo is nil if there are none.
func (old parts) changesTo(latest parts) *update {
	changes := update{Parts: parts{}}
	for name, part := range latest {
		if !bytes.Equal(old[name], part) {
			changes.Parts[name] = part
		}
	}
	for name := range old {
		if latest[name] == nil {
			changes.Gone = append(changes.Gone, name)
		}
	}
	if len(changes.Parts)+len(changes.Gone) == 0 {
		return nil
	}
	return &changes
}

// A view is what this machine knows of another, fit to show. Like a Snapshot, it never changes once made.
type view struct {
	sessions map[string]state.Session
	repos    []state.Repo
	memory   []state.MemorySummary
	doubts   []state.EndedDoubts
	leaks    []state.Leak
	system   *state.Machine
	problems []state.Problem
	// history changes when the far ledger has gained something.
	history string
	// sizes are those of the parts as they came.
	sizes map[string]partSize
}

type partSize struct{ bytes, values int }

// after gives the view with an update applied.
func (v view) after(changes *update, from origin) (view, error) {
	v.sessions = cloned(v.sessions)
	v.sizes = cloned(v.sizes)
	for _, name := range changes.Gone {
		delete(v.sizes, name)
		delete(v.sessions, name)
	}
	for name, part := range changes.Parts {
		v.sizes[name] = partSize{bytes: len(name) + len(part), values: countValues(part)}
	}
	var total partSize
	for _, size := range v.sizes {
		total.bytes += size.bytes
		total.values += size.values
	}
	if total.bytes > maxFrame || total.values > maxValues || len(v.sizes) > maxParts {
		return v, errTooLarge
	}
	for name, part := range changes.Parts {
		if err := v.take(name, part, from); err != nil {
			return v, err
		}
	}
	return v, nil
}

func (v *view) take(name string, part json.RawMessage, from origin) (err error) {
	switch name {
	case reposPart:
		v.repos, err = adopt[[]state.Repo](part, from)
	case memoryPart:
		v.memory, err = adopt[[]state.MemorySummary](part, from)
	case doubtsPart:
		v.doubts, err = adopt[[]state.EndedDoubts](part, from)
	case leaksPart:
		v.leaks, err = adopt[[]state.Leak](part, from)
	case systemPart:
		v.system, err = adopt[*state.Machine](part, from)
	case problemsPart:
		v.problems, err = adopt[[]state.Problem](part, from)
	case historyPart:
		v.history = string(part)
	default: // Anything else is from a newer version.
		if strings.HasPrefix(name, sessionPart) {
			v.sessions[name], err = adopt[state.Session](part, from)
		}
	}
	return err
}

// oldestFirst lists the sessions as a Snapshot does.
func (v view) oldestFirst() []state.Session {
	return slices.SortedFunc(maps.Values(v.sessions), func(a, b state.Session) int {
		return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.ID, b.ID))
	})
}

// cloned is maps.Clone that never gives nil.
func cloned[V any](old map[string]V) map[string]V {
	fresh := make(map[string]V, len(old))
	maps.Copy(fresh, old)
	return fresh
}
