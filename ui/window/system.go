package window

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	systemRowHeight = 44
	// The widths of the columns at the right of every list.
	systemBytesWidth = 62
	systemKillWidth  = 52
	systemCPUWidth   = 112
)

// systemTab shows the machine's RAM, processes and ports, which the monitor reads often only while it is
// drawn. Its lists keep their order under the pointer, so that a Kill button does not move.
type systemTab struct {
	w         *Window
	listeners kit.Order[state.Listener]
	biggest   kit.Order[state.Process]
}

func init() { registerTab(state.TabSystem, newSystemTab) }

func newSystemTab(w *Window) tab { return &systemTab{w: w} }

func (t *systemTab) icon() kit.Icon { return kit.IconSystem }

func (t *systemTab) figure() (string, kit.Tone) {
	system := t.w.snap.System
	if len(system.Leaks) > 0 {
		return words.SystemFigure(system), kit.Warn
	}
	return words.SystemFigure(system), kit.Muted
}

func (t *systemTab) receive(view state.View) {
	if len(view.Kill) > 0 {
		t.w.askKill(view.Kill...)
	}
}

func (t *systemTab) draw() kit.Node {
	t.w.hold(state.TopicSystem)
	machine := t.w.snap.System.Machine
	for _, problem := range t.w.snap.Problems {
		if problem.Source == state.SystemSource {
			return kit.Empty(kit.IconAlert, problem.Text, problem.Remedy)
		}
	}
	if machine == nil {
		return kit.Loading("Reading the processes…", 0, 0)
	}
	machine = allMachines(t.w.snap.System)
	return kit.Sections(
		systemMemory(machine), t.otherMemory(), t.leaks(machine), t.sessions(machine.Sessions), t.inUse(machine.InUse), t.kept(machine.Kept),
		t.ports(machine.Listeners), t.biggestCard(machine),
	)
}

func systemMemory(machine *state.Machine) kit.Node {
	memory := machine.Memory
	var parts []kit.Part
	var legend []kit.Node
	for i, part := range memory.Parts {
		tone := kit.Faint
		if part.InUse {
			tone = []kit.Tone{kit.Accent, kit.Purple, kit.Blue}[i%3]
		}
		if i == len(memory.Parts)-1 {
			tone = kit.Track
		} else {
			parts = append(parts, kit.Part{Share: systemShare(part.Bytes, memory.Total), Tone: tone})
		}
		legend = append(legend, kit.Inset(0, 10, 0, 0, kit.Row(kit.Dot(tone), kit.Note(part.Name+" "+words.Bytes(part.Bytes))).Gap(5)))
	}
	swap := kit.Tip("Memory that has been moved to the disk to make room", kit.Stat("Swap", words.Swap(memory.Swap)))
	level := kit.Text(words.Capital(words.Pressure(memory.Pressure))).Size(16).Bold().Tone(levelTone(memory.Pressure))
	pressure := kit.Tip("How short of RAM the machine is. Programs slow down when this is high.", kit.Column(kit.Note("Pressure"), level).Gap(1))
	var temperature kit.Node
	if machine.Celsius != nil {
		temperature = kit.Stat("Temperature", words.Celsius(*machine.Celsius))
	}
	return kit.Card(
		kit.Row(
			kit.Column(kit.Note("RAM used of "+words.Bytes(memory.Total)), kit.Figure(words.Bytes(memory.Used))).Gap(0), kit.Spacer(),
			kit.Stat("Available", words.Bytes(memory.Total-memory.Used)), swap, pressure, temperature,
		).Gap(18),
		kit.Split(parts...), kit.Flow(legend...),
	)
}

func systemShare(part, whole uint64) float64 { return float64(part) / float64(max(whole, 1)) }

func (t *systemTab) leaks(machine *state.Machine) kit.Node {
	switch {
	case len(machine.Leaks) > 0:
	case len(machine.InUse)+len(machine.Kept) > 0:
		return nil
	default:
		return kit.Card(kit.Row(kit.Mark(kit.IconPass, kit.Good), kit.Text("No ended session has left anything running.").Tone(kit.Muted)))
	}
	return kit.Outlined(kit.Warn,
		systemHeading("Leaked by ended sessions", "The sessions that started these are over, and nothing is connected to them."),
		kit.Rows(kit.Each(machine.Leaks, func(leak state.Leak) kit.Node {
			return t.leftover(leak, kit.Mark(kit.IconAlert, kit.Warn),
				kit.Button("Keep", func() { act(t.w, state.Keep, leak.Processes) }).Tip("Leave it running, and move it to Kept"),
				kit.Button("Kill", func() { t.w.askKill(leak.Processes...) }).Danger(),
			)
		})...),
	)
}

// inUse draws the servers that ended sessions left and that have clients. They need nothing from
// the user, so they have no colour.
func (t *systemTab) inUse(servers []state.Leak) kit.Node {
	if len(servers) == 0 {
		return nil
	}
	rows := kit.Each(servers, func(server state.Leak) kit.Node {
		return t.leftover(server, kit.Mark(kit.IconPlug, kit.Muted), t.quietKill(server.Processes...))
	})
	return kit.Card(systemHeading("Left running, and in use", "Their sessions are over, but something is still connected to them."), kit.Rows(rows...))
}

// kept draws the leaks that the user has kept, each with the way back.
func (t *systemTab) kept(kept []state.Leak) kit.Node {
	if len(kept) == 0 {
		return nil
	}
	rows := kit.Each(kept, func(leak state.Leak) kit.Node {
		undo := kit.Button("Stop keeping", func() { act(t.w, state.StopKeeping, leak.Processes) })
		return t.leftover(leak, kit.Mark(kit.IconCheck, kit.Muted), undo.Tip("Count it as leaked again. It goes on running."))
	})
	return kit.Card(systemHeading("Kept", "You chose to leave these running, so Pitwall does not warn of them."), kit.Rows(rows...))
}

// systemHeading names a card and says what is in it.
func systemHeading(title, about string) kit.Node {
	return kit.Column(kit.Heading(title), kit.Note(about).Wrap()).Gap(1)
}

func (t *systemTab) leftover(leak state.Leak, mark kit.Node, buttons ...kit.Node) kit.Node {
	title := words.Process(leak.Name, leak.Ports, leak.Cwd)
	trailing := append([]kit.Node{machineChip(leak.Machine()), systemBytes(leak.Bytes)}, buttons...)
	return kit.Keyed("leak"+processKey(leak.Processes[0]), kit.Entry(mark, title, words.LeakFacts(leak, t.w.now), trailing...))
}

func (t *systemTab) ports(listeners []state.Listener) kit.Node {
	if len(listeners) == 0 {
		return kit.Section("Ports", kit.Note("No program is listening on a TCP port."))
	}
	key := func(l state.Listener) string { return strconv.Itoa(l.Port) + "/" + processKey(l.ProcessID) }
	listeners = t.listeners.Keep(t.w.PointerOverPage(), listeners, key)
	return kit.Card(systemHeading("Ports", "The programs that are listening for TCP connections."), kit.List(len(listeners), systemRowHeight, func(i int) kit.Node {
		l := listeners[i]
		title, note := listenerFacts(l, t.w.now)
		origin := kit.Chip(words.Cut(words.Origin(l.Process), 32), kit.Muted)
		switch {
		case l.Leaked:
			origin = kit.Chip(words.Leaked(l.Likely), kit.Warn)
		case len(l.Clients) > 0 && l.SessionName == "":
			origin = kit.Chip("in use", kit.Good)
		}
		port := kit.Width(58, kit.Text(words.Ports([]int{l.Port})).Mono().Bold())
		about := kit.Column(kit.Text(title), kit.Note(note).Ticks()).Gap(0)
		return kit.Keyed(key(l), kit.Row(port, kit.Grow(about), machineChip(l.Machine), origin, systemBytes(l.Bytes), t.killButton(l.Process)).Gap(10))
	}))
}

func (t *systemTab) sessions(trees []state.SessionTree) kit.Node {
	if len(trees) == 0 {
		return kit.Section("Sessions", kit.Note("No session is running on this machine."))
	}
	header := kit.Row(
		kit.Grow(kit.Heading("Sessions")),
		kit.Width(systemCPUWidth, kit.Tip("What the session and all that it started use now. 100% is one whole core.", kit.Note("CPU").Right())),
		kit.Width(systemBytesWidth, kit.Note("RAM").Right()),
		kit.Width(systemKillWidth, nil),
	).Gap(10)
	return kit.Card(header, kit.List(len(trees), systemRowHeight, func(i int) kit.Node {
		tree := trees[i]
		row := kit.Entry(nil, tree.SessionName, words.SessionTree(tree), machineChip(tree.Machine), systemCPU(tree.CPU), systemBytes(tree.TotalBytes), t.killButton(tree.Process))
		return kit.Keyed("session"+processKey(tree.ProcessID), row)
	}))
}

// systemCPU draws a share of one core. A session that uses next to nothing has no bar.
func systemCPU(share *float64) kit.Node {
	const idleBelow = 0.05
	figure := kit.Text(words.CPU(share)).Right()
	var bar kit.Node
	if share == nil || *share < idleBelow {
		figure.Tone(kit.Muted)
	} else {
		bar = kit.Meter(min(*share, 1), kit.Blue)
	}
	return kit.Width(systemCPUWidth, kit.Row(kit.Width(56, bar), kit.Width(systemCPUWidth-56, figure)).Gap(0))
}

func (t *systemTab) biggestCard(machine *state.Machine) kit.Node {
	rows := t.biggest.Keep(t.w.PointerOverPage(), machine.Biggest, func(p state.Process) string { return processKey(p.ProcessID) })
	return kit.Section("Processes that use the most RAM", kit.List(len(rows), systemRowHeight, func(i int) kit.Node {
		p := rows[i]
		return kit.Keyed("big"+processKey(p.ProcessID), kit.Entry(nil, p.Name, processFacts(p), systemBytes(p.Bytes), t.killButton(p)))
	}))
}

func processKey(id state.ProcessID) string { return fmt.Sprint(id.Machine, id.PID, "@", id.Start) }

// systemBytes leaves the size of another user's process blank where the OS hides it.
func systemBytes(n uint64) kit.Node {
	return kit.Width(systemBytesWidth, kit.If(n > 0, kit.Text(words.Bytes(n)).Right()))
}

func (t *systemTab) killButton(p state.Process) kit.Node {
	if p.Refusal != "" {
		reason, _, _ := strings.Cut(p.Refusal, ";") // What to do instead is in the row.
		return kit.Width(systemKillWidth, kit.Tip("Pitwall never kills this: "+reason, kit.Centre(kit.Mark(kit.IconInfo, kit.Faint))))
	}
	return t.quietKill(p.ProcessID)
}

func (t *systemTab) quietKill(processes ...state.ProcessID) kit.Node {
	return kit.Width(systemKillWidth, kit.Centre(kit.Button("Kill", func() { t.w.askKill(processes...) }).Quiet()))
}

// processFacts writes "pid 4312 · shop · cart tax fix".
func processFacts(p state.Process) string {
	return words.Join("pid "+strconv.Itoa(p.PID), words.Origin(p))
}

// listenerFacts writes a listener's row, less its port.
func listenerFacts(l state.Listener, now time.Time) (title, note string) {
	if l.PID == 0 {
		return "Unknown process", words.Join(reachableFrom(l), l.Refusal)
	}
	title = words.Process(l.Name, nil, l.Cwd)
	if l.Container != "" {
		return "Container " + l.Container, words.Join(l.Refusal, words.InUse(l.Clients), reachableFrom(l))
	}
	if l.Refusal == words.RefusedSessionPort {
		return words.Process("Claude Code", nil, l.Cwd), l.Refusal
	}
	pid := "pid " + strconv.Itoa(l.PID)
	if len(l.Clients) > 0 {
		return title, words.Join(words.InUse(l.Clients), pid, reachableFrom(l), l.Refusal)
	}
	return title, words.Join(pid, "running "+words.Minutes(now.Sub(l.StartedAt)), reachableFrom(l), l.Refusal)
}

// reachableFrom says who can connect to a listener.
func reachableFrom(l state.Listener) string {
	open := slices.DeleteFunc(slices.Clone(l.Addresses), func(address string) bool { return address == "::1" || strings.HasPrefix(address, "127.") })
	switch {
	case len(open) == 0:
		return cmp.Or(l.Machine, "this machine") + " only"
	case slices.Contains(open, "0.0.0.0"), slices.Contains(open, "::"):
		return "open to the network"
	default:
		return strings.Join(open, ", ")
	}
}
