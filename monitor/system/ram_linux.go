package system

import (
	"context"

	"github.com/shirou/gopsutil/v3/mem"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// readMemory counts as used all that is not available, as free(1) does.
func readMemory(ctx context.Context) (state.MachineRAM, error) {
	v, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil {
		return state.MachineRAM{}, err
	}
	used := minus(v.Total, v.Available)
	shared := min(v.Shared, used)
	kernel := min(v.Sunreclaim+v.PageTables, used-shared)
	memory := divide(v.Total,
		state.RAMPart{Name: "Programs", Bytes: used - shared - kernel, InUse: true},
		state.RAMPart{Name: "Shared", Bytes: shared, InUse: true},
		state.RAMPart{Name: "Kernel", Bytes: kernel, InUse: true},
		state.RAMPart{Name: "Cache", Bytes: minus(v.Available, v.Free)},
	)
	memory.Swap = state.RAM{Total: v.SwapTotal, Used: minus(v.SwapTotal, v.SwapFree)}
	return memory, nil
}
