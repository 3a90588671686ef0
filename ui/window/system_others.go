package window

import (
	"maps"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// allMachines is this machine with the others' leftovers, sessions and ports after its own.
func allMachines(system state.System) *state.Machine {
	all := *system.Machine
	for _, name := range slices.Sorted(maps.Keys(system.Others)) {
		other := system.Others[name]
		all.Leaks = slices.Concat(all.Leaks, other.Leaks)
		all.InUse = slices.Concat(all.InUse, other.InUse)
		all.Kept = slices.Concat(all.Kept, other.Kept)
		all.Sessions = slices.Concat(all.Sessions, other.Sessions)
		all.Listeners = slices.Concat(all.Listeners, other.Listeners)
	}
	return &all
}

// otherMemory has a line for the RAM of each other machine.
func (t *systemTab) otherMemory() kit.Node {
	const nameWidth, figureWidth = 130, 170
	rows := kit.Each(t.w.snap.Machines, func(m state.OtherMachine) kit.Node {
		name := kit.Width(nameWidth, kit.Row(kit.Mark(kit.IconMachine, kit.Muted), kit.Text(m.Name)))
		other := t.w.snap.System.Others[m.Name]
		if other == nil {
			return kit.Row(name, kit.Note(words.Capital(words.Reach(m, t.w.now))))
		}
		memory := other.Memory
		meter := kit.Meter(systemShare(memory.Used, memory.Total), levelTone(memory.Pressure)).Thin()
		return kit.Row(name, kit.Grow(meter), kit.Width(figureWidth, kit.Note("RAM "+words.RAMUse(memory.RAM)).Right()))
	})
	return kit.If(len(rows) > 0, kit.Card(rows...))
}

// machineChip labels what is on another machine.
func machineChip(name string) kit.Node { return kit.If(name != "", kit.Chip(name, kit.Blue)) }
