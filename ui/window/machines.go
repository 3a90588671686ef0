package window

import (
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// machinesCard is the Settings card that lists other machines, if there are any.
type machinesCard struct {
	w      *Window
	nearby query[state.None, []state.MachineOrder]
}

func (c *machinesCard) draw() kit.Node {
	w := c.w
	rows := kit.Each(w.snap.Machines, func(m state.OtherMachine) kit.Node { return kit.Keyed(m.Name, c.row(m)) })
	c.nearby.get(w, state.NearbyMachines, state.None{}, len(w.snap.Machines))
	for _, order := range c.nearby.value {
		const gains = "Its files are read already. Adding it also gives its processes, leaks and buttons."
		add := kit.Button("Add", func() { w.askForMachine(order) })
		rows = append(rows, kit.Entry(kit.Mark(kit.IconMachine, kit.Faint), order.Name+", in WSL", gains, add))
	}
	return kit.If(len(rows) > 0, kit.Section("Other machines", kit.Rows(rows...)))
}

func (w *Window) addMachineButton() kit.Node {
	add := kit.Button("Add machine…", func() { w.askForMachine(state.MachineOrder{}) }).Icon(kit.IconPlus)
	return add.Tip("Follow the sessions on an SSH host or in a container")
}

func (c *machinesCard) row(m state.OtherMachine) kit.Node {
	w := c.w
	tone := map[state.Reach]kit.Tone{state.Connected: kit.Good, state.OutOfReach: kit.Warn}[m.Reach]
	if m.Reach == state.Connecting {
		tone = kit.Muted
	}
	retry := kit.Button("Try now", func() {
		call(w, state.TryMachines, state.None{}, func(_ []state.OtherMachine, err error) { w.tell(nil, err) })
	})
	return kit.Row(
		kit.Mark(kit.IconMachine, kit.Muted),
		kit.Grow(kit.Column(
			kit.Text(m.Name),
			kit.Note(words.Join(words.When(m.Version != "", "Pitwall "+m.Version), m.Command)),
			kit.Phrase(words.MachineTrouble(m)).Size(12).Wrap(),
		).Gap(0)),
		kit.Chip(words.Capital(words.Reach(m, w.now)), tone),
		kit.If(m.Reach == state.OutOfReach, retry),
		kit.Button("Remove", func() { act(w, state.RemoveMachine, m.Name) }).Tip("Its usage stays in the history"),
	)
}

// A machineDialog asks for a machine until one has been added.
type machineDialog struct {
	w            *Window
	name, prefix *kit.Field
	// offer is the question whether to copy Pitwall there, and problem why the last try failed.
	offer, problem string
	// cancel is set while a try is under way.
	cancel func()
}

func (w *Window) askForMachine(order state.MachineOrder) {
	d := &machineDialog{w: w}
	field := func(text string) *kit.Field {
		f := kit.NewField(1, "", func(string) {})
		f.Show(text)
		f.OnChanged(func(string) { d.offer = "" }) // An offer is only for the machine that was tried.
		return f
	}
	d.name = field(order.Name)
	d.prefix = field(strings.Join(order.Prefix, " "))
	w.Open(d.draw)
	w.native.Canvas().FocusNext()
}

func (d *machineDialog) draw(dismiss func()) kit.Dialog {
	submit := func() { d.try(dismiss) }
	d.name.OnEnter(submit)
	d.prefix.OnEnter(submit)
	add := kit.Button("Add", submit).Primary()
	switch {
	case d.cancel != nil:
		add = kit.Button("Connecting…", nil)
	case d.offer != "":
		add = kit.Button("Copy and add", submit).Primary()
	}
	giveUp := func() {
		if d.cancel != nil {
			d.cancel()
		}
		dismiss()
	}
	return kit.Dialog{
		Title: "Add a machine", Width: 520,
		Body: kit.Column(
			kit.Column(kit.Text("Name"), d.name, kit.Phrase("A host that `ssh NAME` reaches with no password.").Size(12).Tone(kit.Muted)).Gap(4),
			kit.Column(
				kit.Text("Command, if it is not ssh"), d.prefix,
				kit.Phrase("Such as `docker exec -i box`. Pitwall adds `pitwall serve` to it.").Size(12).Tone(kit.Muted),
			).Gap(4),
			kit.If(d.offer != "", kit.Banner(kit.Blue, "", d.offer)),
			kit.Phrase(d.problem).Size(12).Tone(kit.Bad).Wrap(),
		).Gap(12),
		Buttons: []kit.Node{kit.Button("Cancel", giveUp), add},
	}
}

func (d *machineDialog) try(dismiss func()) {
	if d.cancel != nil {
		return
	}
	prefix, err := shell.Fields(d.prefix.Value(), nil)
	if err != nil {
		d.problem = "The command is one program and its arguments, with no pipes or open quotes."
		return
	}
	d.problem = ""
	order := state.MachineOrder{Name: strings.TrimSpace(d.name.Value()), Prefix: prefix, Install: d.offer != ""}
	d.cancel = call(d.w, state.AddMachine, order, func(added state.MachineAdded, err error) {
		d.cancel = nil
		d.offer = added.Offer
		switch {
		case err != nil:
			d.problem = strings.TrimSuffix(err.Error(), ".") + "."
		case added.Offer == "":
			dismiss()
			d.w.tell(added.Text, nil)
		}
	})
}
