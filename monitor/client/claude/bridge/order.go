package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

const (
	// orderLife is how long the mod has to take an Order. It looks every second.
	orderLife = 8 * time.Second
	// workLimit is how long an Order may take once it is taken.
	workLimit   = 15 * time.Minute
	resultPoll  = 20 * time.Millisecond
	sessionPoll = 2 * time.Second
)

// Kind is what an Order asks for.
type Kind string

// The kinds of Order. Text is the model, the effort, the fork's prompt, the draft or the agent's id.
const (
	Compact     Kind = "compact"
	Model       Kind = "model"
	Effort      Kind = "effort"
	Fork        Kind = "fork"
	Fill        Kind = "fill"
	AllowAgents Kind = "allow-agents"
	BlockAgents Kind = "block-agents"
	StopAgent   Kind = "stop-agent"
	// Summarise is a Fork whose answer the mod also keeps as the session's Summary.
	Summarise Kind = "summarise"
	// ClearAndFill is a Fill of the session that /clear starts.
	ClearAndFill Kind = "clear-and-fill"
	// Warm is a fork that only renews the cache, and CompactIdle a compaction that is never queued. The mod
	// refuses both if the session has gone on, and the second also over a dialog or a draft.
	Warm        Kind = "warm"
	CompactIdle Kind = "compact-idle"
)

// Order is an action for a session's mod, which runs it at most once and never after it expires.
type Order struct {
	Kind    Kind   `json:"kind"`
	Text    string `json:"text"`
	Replace bool   `json:"replace"`
	// Turn is the one that a summary covers.
	Turn int `json:"turn"`
	// SeenUntil is the latest thing that the session was known to have done, for Warm and CompactIdle.
	SeenUntil time.Time `json:"seen_until,omitzero"`
	// ExpiresAt is set by Send, unless the caller has set a sooner time.
	ExpiresAt time.Time `json:"expires_at"`
}

// Result is what came of an Order.
type Result struct {
	Error string `json:"error"`
	Text  string `json:"text"`
	// Occupied is a Fill that a draft held back, and Queued a Compact that waits for the turn to end.
	Occupied bool `json:"occupied"`
	Queued   bool `json:"queued"`
}

var errSilent = errors.New("the session did not answer, so nothing was done: if it is not stopped, run /reload-plugins in it")

// Send has a session carry out an Order, and waits for the Result while the session is alive.
func (f Folder) Send(ctx context.Context, session string, order Order, alive func() bool) (Result, error) {
	now := time.Now()
	path := f.path("inbox", fileName(session), fmt.Sprintf("%d-%s", now.UnixMicro(), rand.Text()[:8]))
	if latest := now.Add(orderLife); order.ExpiresAt.IsZero() || order.ExpiresAt.After(latest) {
		order.ExpiresAt = latest
	}
	order.ExpiresAt = order.ExpiresAt.Round(time.Millisecond)
	if err := writeJSON(path+".order", order); err != nil {
		return Result{}, err
	}
	poll := time.NewTicker(resultPoll)
	check := time.NewTicker(sessionPoll)
	defer poll.Stop()
	defer check.Stop()
	for {
		var result Result
		if readJSON(path+".result", &result) == nil {
			if result.Error != "" {
				return Result{}, errors.New(redact.Line(result.Error, 300))
			}
			result.Text = redact.Text(result.Text)
			return result, nil
		}
		select {
		case <-poll.C:
		case <-check.C:
			_, takenErr := os.Stat(path + ".taken")
			switch {
			case takenErr != nil && time.Since(order.ExpiresAt) > time.Second:
				return Result{}, errSilent
			case time.Since(now) > workLimit:
				return Result{}, errors.New("the session has not finished in a quarter of an hour")
			case !alive() && ctx.Err() == nil:
				return Result{}, errors.New("the session ended before it had finished")
			}
		case <-ctx.Done():
			_ = writeJSON(path+".order", Order{}) // Expired, in case it has yet to be taken.
			return Result{}, ctx.Err()
		}
	}
}
