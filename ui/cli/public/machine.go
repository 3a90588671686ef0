package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type otherMachine struct {
	Name    string    `json:"name"`
	Command string    `json:"command"`
	Reach   string    `json:"reach"`
	Since   time.Time `json:"since"`
	Version *string   `json:"version"`
	Trouble *string   `json:"trouble"`
	Remedy  *string   `json:"remedy"`
}

// Machines is what `machine list` prints.
func Machines(machines []state.OtherMachine) Document {
	return Document{list(machines, newOtherMachine)}
}

func newOtherMachine(m state.OtherMachine) otherMachine {
	return otherMachine{
		Name: m.Name, Command: m.Command, Reach: string(m.Reach), Since: m.Since,
		Version: nullIfZero(m.Version), Trouble: nullIfZero(m.Trouble), Remedy: nullIfZero(m.Remedy),
	}
}
