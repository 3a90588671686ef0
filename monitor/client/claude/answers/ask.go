package answers

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// confirmWithin is how long Ask waits to hear that its Request is on offer.
const confirmWithin = dialogWithin + 2*time.Second

// Request is a prompt as the mod tells it. Its text is raw.
type Request struct {
	Session string          `json:"session"`
	Tool    string          `json:"tool"`
	Input   json.RawMessage `json:"input"`
	Cwd     string          `json:"cwd"`
	// Agent is the type of the subagent that asks, if one does.
	Agent  string `json:"agent"`
	Reason string `json:"reason"`
	// Waits is set if the mod waits for the Reply. Otherwise it only tells what is asked.
	Waits bool `json:"waits"`
}

// Reply is the user's answer. The zero Reply leaves the prompt to the terminal.
type Reply struct {
	// Behavior is Allow, Deny or empty.
	Behavior string `json:"behavior,omitempty"`
	// Answers has one for each question, in their order.
	Answers []string `json:"answers,omitempty"`
}

// The Behaviors of a Reply, as Claude Code names them.
const (
	Allow = "allow"
	Deny  = "deny"
)

// ask offers a Request for as long as its caller stays, and reports progress once it is on offer. Any
// process may call it, since the Reply goes to that caller alone.
const ask state.Op[Request, Reply] = "ask"

var errUnconfirmed = errors.New("the tray did not take up the prompt")

// Ask puts a Request before the user and waits for the Reply. It gives up on a tray that is frozen.
func Ask(ctx context.Context, tray state.Backend, request Request) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	giveUp := time.AfterFunc(confirmWithin, func() { cancel(errUnconfirmed) })
	defer giveUp.Stop()
	reply, err := ask.Call(state.WithProgress(ctx, func(state.Progress) { giveUp.Stop() }), tray, request)
	if err != nil && ctx.Err() != nil {
		return Reply{}, context.Cause(ctx)
	}
	return reply, err
}
