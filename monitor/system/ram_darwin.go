package system

import (
	"context"

	"github.com/shirou/gopsutil/v3/mem"
	"golang.org/x/sys/unix"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// readMemory asks vm_stat, since gopsutil has no figure for app or compressed memory.
func readMemory(ctx context.Context) (memory state.MachineRAM, err error) {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return memory, err
	}
	out, err := programs.Command(ctx, "/usr/bin/vm_stat").Output()
	if err != nil {
		return memory, err
	}
	memory = parseVMStat(total, string(out))
	if swap, err := mem.SwapMemoryWithContext(ctx); err == nil {
		memory.Swap = state.RAM{Total: swap.Total, Used: swap.Used}
	}
	if level, err := unix.SysctlUint32("kern.memorystatus_vm_pressure_level"); err == nil {
		memory.Pressure = map[uint32]state.Level{1: state.Fine, 2: state.Caution, 4: state.Critical}[level]
	}
	return memory, nil
}
