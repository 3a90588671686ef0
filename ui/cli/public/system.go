package public

import (
	"cmp"
	"math"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type machine struct {
	Memory    machineRAM    `json:"memory"`
	Celsius   *float64      `json:"celsius"`
	Sessions  []sessionTree `json:"sessions"`
	Leaks     []leak        `json:"leaks"`
	InUse     []leak        `json:"in_use"`
	Kept      []leak        `json:"kept"`
	Listeners []listener    `json:"listeners"`
	Biggest   []process     `json:"biggest"`
}

// System is what `system` prints.
func System(m state.Machine) Document {
	return Document{machine{
		Memory:    newMachineRAM(m.Memory),
		Celsius:   m.Celsius,
		Sessions:  list(m.Sessions, newSessionTree),
		Leaks:     list(m.Leaks, newLeak),
		InUse:     list(m.InUse, newLeak),
		Kept:      list(m.Kept, newLeak),
		Listeners: list(m.Listeners, newListener),
		Biggest:   list(m.Biggest, newProcess),
	}}
}

// systemSummary is the part of the machine that `status` gives.
type systemSummary struct {
	RAM     ram    `json:"ram"`
	Leaks   []leak `json:"leaks"`
	Scanned bool   `json:"scanned"`
}

func newSystemSummary(s state.System) systemSummary {
	return systemSummary{RAM: newRAM(s.RAM), Leaks: list(s.Leaks, newLeak), Scanned: s.Scanned}
}

type machineRAM struct {
	ram
	Parts    []ramPart `json:"parts"`
	Swap     ram       `json:"swap"`
	Pressure string    `json:"pressure"`
}

func newMachineRAM(m state.MachineRAM) machineRAM {
	return machineRAM{
		ram:      newRAM(m.RAM),
		Parts:    list(m.Parts, newRAMPart),
		Swap:     newRAM(m.Swap),
		Pressure: string(m.Pressure),
	}
}

type ram struct {
	Total uint64 `json:"total"`
	Used  uint64 `json:"used"`
}

func newRAM(r state.RAM) ram {
	return ram{Total: r.Total, Used: r.Used}
}

type ramPart struct {
	Name  string `json:"name"`
	Bytes uint64 `json:"bytes"`
	InUse bool   `json:"in_use"`
}

func newRAMPart(p state.RAMPart) ramPart {
	return ramPart{Name: p.Name, Bytes: p.Bytes, InUse: p.InUse}
}

type process struct {
	PID         int       `json:"pid"`
	Name        string    `json:"name"`
	Command     string    `json:"command"`
	Cwd         string    `json:"cwd"`
	StartedAt   time.Time `json:"started_at"`
	Bytes       uint64    `json:"bytes"`
	Session     string    `json:"session"`
	SessionName string    `json:"session_name"`
	Leaked      bool      `json:"leaked"`
	Likely      bool      `json:"likely"`
}

func newProcess(p state.Process) process {
	return process{
		PID:         p.PID,
		Name:        p.Name,
		Command:     p.Command,
		Cwd:         p.Cwd,
		StartedAt:   p.StartedAt,
		Bytes:       p.Bytes,
		Session:     p.Session,
		SessionName: cmp.Or(p.SessionName, p.EndedName),
		Leaked:      p.Leaked,
		Likely:      p.Likely,
	}
}

type sessionTree struct {
	process
	Children   int      `json:"children"`
	TotalBytes uint64   `json:"total_bytes"`
	CPUPercent *float64 `json:"cpu_percent"`
}

func newSessionTree(t state.SessionTree) sessionTree {
	tree := sessionTree{process: newProcess(t.Process), Children: t.Children, TotalBytes: t.TotalBytes}
	if t.CPU != nil {
		tree.CPUPercent = new(math.Round(*t.CPU * 100))
	}
	return tree
}

type listener struct {
	process
	Port      int       `json:"port"`
	Addresses []string  `json:"addresses"`
	Container string    `json:"container"`
	Clients   *[]client `json:"clients"`
}

func newListener(l state.Listener) listener {
	return listener{
		process:   newProcess(l.Process),
		Port:      l.Port,
		Addresses: l.Addresses,
		Container: l.Container,
		Clients:   knownClients(l.Clients),
	}
}

type leak struct {
	Processes   []leakedProcess `json:"processes"`
	Name        string          `json:"name"`
	Cwd         string          `json:"cwd"`
	Ports       []int           `json:"ports"`
	Session     string          `json:"session"`
	SessionName string          `json:"session_name"`
	StartedAt   time.Time       `json:"started_at"`
	Bytes       uint64          `json:"bytes"`
	Likely      bool            `json:"likely"`
	Doubt       string          `json:"doubt"`
	Clients     []client        `json:"clients"`
}

func newLeak(l state.Leak) leak {
	return leak{
		Processes:   list(l.Processes, newLeakedProcess),
		Name:        l.Name,
		Cwd:         l.Cwd,
		Ports:       l.Ports,
		Session:     l.Session,
		SessionName: l.SessionName,
		StartedAt:   l.StartedAt,
		Bytes:       l.Bytes,
		Likely:      l.Likely,
		Doubt:       l.Doubt,
		Clients:     list(l.Clients, newClient),
	}
}

type leakedProcess struct {
	PID int `json:"pid"`
}

func newLeakedProcess(p state.ProcessID) leakedProcess {
	return leakedProcess{PID: p.PID}
}
