package system

import (
	"context"

	"github.com/shirou/gopsutil/v3/mem"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// readMemory gives Task Manager's figures. Swap is the page files: gopsutil's SwapMemory is the
// commit charge here, which counts the RAM too.
func readMemory(ctx context.Context) (state.MachineRAM, error) {
	v, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil {
		return state.MachineRAM{}, err
	}
	memory := state.MachineRAM{
		RAM:   state.RAM{Total: v.Total},
		Parts: []state.RAMPart{{Name: "In use", Bytes: v.Used, InUse: true}, {Name: "Available", Bytes: v.Available}},
	}
	files, _ := mem.SwapDevicesWithContext(ctx) // There may be none.
	for _, file := range files {
		memory.Swap.Total += file.UsedBytes + file.FreeBytes
		memory.Swap.Used += file.UsedBytes
	}
	return memory, nil
}
