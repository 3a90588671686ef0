package idle

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	choicesFile = "when-idle.json"
	// choiceKept is how long a choice outlasts its making if its session has ended, in case that is resumed.
	choiceKept = 30 * 24 * time.Hour
)

// choices are those that were made for single sessions. A value never changes.
type choices struct {
	bySession map[string]choice
	// unreadable is set when the file was there and did not parse. It may have exempted a session from the default.
	unreadable bool
}

type choice struct {
	Choice state.IdleChoice `json:"choice"`
	At     time.Time        `json:"at"`
}

func loadChoices(paths config.Paths) (c choices) {
	text, err := os.ReadFile(paths.File(choicesFile))
	if err == nil {
		err = json.Unmarshal(text, &c.bySession)
	}
	c.unreadable = err != nil && !errors.Is(err, fs.ErrNotExist)
	return c
}

func (c choices) save(paths config.Paths) error {
	text, err := json.Marshal(c.bySession)
	if err != nil {
		return err
	}
	return config.WriteFile(paths.File(choicesFile), text)
}

// of gives the choice that holds for a session, and whether that is its own.
func (c choices) of(session string, settings *config.Config) (_ state.IdleChoice, own bool) {
	if made, found := c.bySession[session]; found {
		return made.Choice, true
	}
	return state.IdleChoice(settings.Cache.WhenIdle), false
}

// with gives the choices after one more, less those of sessions that are long gone.
func (c choices) with(session string, made choice, snap *state.Snapshot) choices {
	next := map[string]choice{}
	maps.Copy(next, c.bySession)
	next[session] = made
	maps.DeleteFunc(next, func(id string, old choice) bool {
		isLongGone := snap.Session(id) == nil && made.At.Sub(old.At) > choiceKept
		return isLongGone || old.Choice == state.IdleDefault
	})
	return choices{bySession: next}
}
