package doctor

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const machineCheck = "machine"

// checkMachines tries the link to each other machine. One that is off is no fault of the set-up.
func (d doctor) checkMachines(ctx context.Context, _ *state.Snapshot, f *findings) {
	machines, _ := state.TryMachines.Call(ctx, d.host.Backend(), state.None{}) // It fails only when the doctor is stopped.
	for _, m := range machines {
		if m.Reach == state.Connected {
			f.ok(machineCheck, say("%s answers, with Pitwall %s", m.Name, m.Version))
		} else {
			f.note(machineCheck, say("%s is out of reach: %s", m.Name, m.Trouble), m.Remedy)
		}
	}
}
