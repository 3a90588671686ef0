package system

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/shirou/gopsutil/v3/host"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ReadRAM reads the RAM and swap, counted as the OS's own monitor counts them.
func ReadRAM(ctx context.Context) (state.MachineRAM, error) {
	memory, err := readMemory(ctx)
	if err != nil {
		return memory, fmt.Errorf("cannot read the memory: %w", err)
	}
	for _, part := range memory.Parts {
		if part.InUse {
			memory.Used += part.Bytes
		}
	}
	switch {
	case memory.Pressure != "":
	case memory.Used*100 >= memory.Total*92:
		memory.Pressure = state.Critical
	case memory.Used*100 >= memory.Total*80:
		memory.Pressure = state.Caution
	default:
		memory.Pressure = state.Fine
	}
	return memory, nil
}

// divide cuts the parts to fit total, since they are not read at one instant, and calls the rest Free.
func divide(total uint64, parts ...state.RAMPart) state.MachineRAM {
	left := total
	for i := range parts {
		parts[i].Bytes = min(parts[i].Bytes, left)
		left -= parts[i].Bytes
	}
	return state.MachineRAM{RAM: state.RAM{Total: total}, Parts: append(parts, state.RAMPart{Name: "Free", Bytes: left})}
}

func minus(a, b uint64) uint64 { return a - min(a, b) }

// parseVMStat gives Activity Monitor's figures from the output of macOS's vm_stat.
func parseVMStat(total uint64, out string) state.MachineRAM {
	var pageSize uint64
	_, _ = fmt.Sscanf(out, "Mach Virtual Memory Statistics: (page size of %d bytes)", &pageSize) // With none, every part is 0.
	size := map[string]uint64{}
	for line := range strings.Lines(out) {
		name, value, _ := strings.Cut(line, ":")
		if pages, err := strconv.ParseUint(strings.Trim(value, " .\n"), 10, 64); err == nil {
			size[name] = pages * pageSize
		}
	}
	return divide(total,
		state.RAMPart{Name: "App", Bytes: minus(size["Anonymous pages"], size["Pages purgeable"]), InUse: true},
		state.RAMPart{Name: "Wired", Bytes: size["Pages wired down"], InUse: true},
		state.RAMPart{Name: "Compressed", Bytes: size["Pages occupied by compressor"], InUse: true},
		state.RAMPart{Name: "Cached files", Bytes: size["File-backed pages"] + size["Pages purgeable"]},
	)
}

// noSensor spares a machine that has none from being asked again, which on Windows is slow.
var noSensor atomic.Bool

// Celsius is the processor's temperature, or else the hottest sensor's. It is nil with no sensor.
func Celsius(ctx context.Context) *float64 {
	if noSensor.Load() {
		return nil
	}
	sensors, _ := host.SensorsTemperaturesWithContext(ctx) // Some may read when others fail.
	celsius := hottest(sensors)
	noSensor.Store(celsius == nil && ctx.Err() == nil)
	return celsius
}

func hottest(sensors []host.TemperatureStat) (celsius *float64) {
	var ofProcessor bool
	for _, sensor := range sensors {
		if sensor.Temperature <= 0 || sensor.Temperature >= 127 { // What an unconnected sensor reads.
			continue
		}
		processor := slices.ContainsFunc([]string{"coretemp", "k10temp", "zenpower", "cpu", "x86_pkg", "TC0"},
			func(prefix string) bool { return strings.HasPrefix(sensor.SensorKey, prefix) })
		firstOfProcessor := processor && !ofProcessor
		hotterOfItsKind := celsius != nil && processor == ofProcessor && sensor.Temperature > *celsius
		if celsius == nil || firstOfProcessor || hotterOfItsKind {
			celsius = &sensor.Temperature
			ofProcessor = processor
		}
	}
	return celsius
}
