package window

import (
	"context"
	"errors"
	"testing"

	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var sampleMachines = []state.OtherMachine{
	{Name: "devbox", Command: "ssh devbox", Reach: state.Connected, Version: "0.2.0"},
	{
		Name: "gpu", Command: "ssh gpu", Reach: state.OutOfReach, Since: minutesAgo(12),
		Trouble: "its host key is not known yet", Remedy: "Run `ssh gpu` once in a terminal, and check the key.",
	},
}

func TestTheBoardLabelsOtherMachinesSessions(t *testing.T) {
	r := furnished(t, state.TabOverview)
	snap := sampleSnapshot()
	snap.Machines = sampleMachines
	busy, lost := sampleSession("pipeline", 2), sampleSession("train", 0)
	busy.Machine = "devbox"
	lost.Machine, lost.OutOfReach, lost.Cache = "gpu", true, state.Cache{Phase: state.CacheNone}
	lost.Need = state.Need{Says: "Out of reach since 11:48"}
	snap.Sessions = append(snap.Sessions, busy, lost)
	r.show(snap)
	r.inOrder("Working", "devbox:", "Idle", "gpu:", "Out of reach since 11:48")
	r.shoot("machines-board")
}

func TestSystemListsOtherMachinesLeaksAndKillsThemThere(t *testing.T) {
	r := furnished(t, state.TabSystem)
	snap := systemSnapshot()
	snap.Machines = sampleMachines
	snap.System.Machine.Leaks = nil
	there := state.ProcessID{PID: 4312, Start: 7, Machine: "devbox"}
	snap.System.Others = map[string]*state.Machine{"devbox": {
		Memory: state.MachineRAM{RAM: state.RAM{Total: 64 << 30, Used: 21 << 30}, Pressure: state.Fine},
		Leaks:  []state.Leak{{Processes: []state.ProcessID{there}, Name: "jupyter", Cwd: "devbox:/srv/pipeline", Ports: []int{8888}, StartedAt: minutesAgo(300)}},
	}}
	reply(r, state.Keep, state.None{})
	r.show(snap)
	r.sees("jupyter on :8888 in devbox:/srv/pipeline", "Out of reach since")
	r.shoot("machines-system")
	r.press("Keep")
	askedOnly(r, state.Keep, []state.ProcessID{there})
}

func TestAMachineIsAddedFromSettings(t *testing.T) {
	r := furnished(t, state.TabSettings)
	snap := sampleSnapshot()
	snap.Machines = sampleMachines
	r.show(snap)
	r.sees("Pitwall 0.2.0 · ssh devbox", "Its host key is not known yet")
	r.shoot("machines-settings")

	answer(r, state.AddMachine, func(_ context.Context, order state.MachineOrder) (state.MachineAdded, error) {
		switch {
		case order.Name == "":
			return state.MachineAdded{}, errors.New("it needs a name")
		case !order.Install:
			return state.MachineAdded{Offer: "lab has no Pitwall. Copy this one there?"}, nil
		default:
			return state.MachineAdded{Text: "Added lab."}, nil
		}
	})
	r.press("Add machine…")
	r.press("Add")
	r.sees("it needs a name.")
	r.w.native.Canvas().Unfocus()
	r.w.native.Canvas().FocusNext()
	test.Type(r.w.native.Canvas().Focused(), "lab")
	r.press("Add")
	r.sees("Copy this one there?")
	r.shoot("machines-add")
	r.press("Copy and add")
	r.sees("Added lab.")
	r.lacks("Add a machine")
}
