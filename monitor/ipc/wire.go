// Package ipc carries the monitor over a socket that only its user can reach. On Windows that is a
// named pipe.
//
// A connection holds lines of JSON. The client sends one request, and the server answers with
// frames until it has sent a result or an error, or for a watch until either side hangs up.
// Hanging up cancels the request.
package ipc

import (
	"encoding/json"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The requests that are not Ops.
const (
	opHello = "hello"
	opWatch = "watch"
)

// Hello identifies a server.
type Hello struct {
	Version string
	// Scope says which config folders it watches.
	Scope string
	PID   int
}

type request struct {
	Version string
	Op      string
	Args    json.RawMessage `json:",omitempty"`
}

type frame struct {
	Snapshot *state.Snapshot `json:",omitempty"`
	Progress *state.Progress `json:",omitempty"`
	Result   json.RawMessage `json:",omitempty"`
	Error    string          `json:",omitempty"`
}
