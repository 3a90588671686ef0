package window

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// devPanel is the dev server's part of the CI tab.
type devPanel struct {
	w *Window
	// busy is set while a server is being started or stopped.
	busy     bool
	output   query[string, string]
	orphaned query[state.None, []state.DevServer]
}

func (p *devPanel) card(dev state.DevServer) kit.Node {
	tone := kit.Muted
	if len(dev.Listeners) > 0 {
		tone = kit.Good
	}
	return kit.Section("Dev server",
		kit.Row(kit.Dot(tone), kit.Text(devState(dev)).Lines(2)),
		kit.Flow(kit.Each(dev.Listeners, func(l state.DevListener) kit.Node {
			if l.Process.Machine != "" {
				return kit.Text(l.Process.Machine + words.Ports([]int{l.Port}))
			}
			return kit.Link(kit.Text(l.URL), func() { p.w.OpenLink(l.URL) })
		})...),
		kit.Note(devHint(dev)).Wrap(),
		kit.Row(p.buttons(dev)...))
}

func (p *devPanel) buttons(dev state.DevServer) (buttons []kit.Node) {
	w := p.w
	switch {
	case dev.Running:
		buttons = append(buttons, kit.Button("Stop", func() { runDevOp(p, state.StopDev, dev.Dir) }).Enabled(!p.busy))
	case len(dev.Listeners) > 0: // Someone else started it, so the System tab says what would end.
		view := state.View{Tab: state.TabSystem, Kill: []state.ProcessID{dev.Listeners[0].Process}}
		buttons = append(buttons, kit.Button("Stop…", func() { w.open(view) }))
	}
	if !dev.Running && dev.Command != "" {
		start := kit.Button("Start", func() { p.askToStart(dev) })
		if len(dev.Listeners) > 0 { // What listens may be something else, such as a database.
			start = kit.Button("Start another", func() { p.askToStart(dev) }).Quiet()
		}
		buttons = append(buttons, start.Enabled(!p.busy))
	}
	if dev.HasOutput {
		buttons = append(buttons, kit.Button("Output", func() { p.showOutput(dev) }).Quiet())
	}
	return buttons
}

func runDevOp[In any](p *devPanel, op state.Op[In, state.None], in In) {
	p.busy = true
	call(p.w, op, in, func(_ state.None, err error) {
		p.busy = false
		p.orphaned.reload()
		p.w.tell(nil, err)
	})
}

// askToStart shows a command that the user has not run from here before.
func (p *devPanel) askToStart(dev state.DevServer) {
	start := func() { runDevOp(p, state.StartDev, state.DevOrder{Dir: dev.Dir, Approval: dev.Approval}) }
	if dev.Approved {
		start()
		return
	}
	p.w.Open(func(dismiss func()) kit.Dialog {
		return kit.Dialog{
			Title: "Run this command?",
			Width: 520,
			Body: kit.Column(
				kit.Text("In "+words.Path(dev.Dir)+", with your own permissions:").Wrap(), kit.Code(dev.Command),
				kit.If(dev.Script != "", kit.Column(kit.Text("Its package.json says:"), kit.Code(dev.Script))),
				kit.Note("Pitwall asks again if this changes. The server ends when Pitwall quits.").Wrap()),
			Buttons: []kit.Node{kit.Button("Cancel", dismiss), kit.Button("Run", func() {
				dismiss()
				start()
			}).Primary()},
		}
	})
}

// devShownLines keeps the newest output in view. Copy takes all that is kept.
const devShownLines = 22

func (p *devPanel) showOutput(dev state.DevServer) {
	w := p.w
	all := false
	w.Open(func(dismiss func()) kit.Dialog {
		body := p.output.pending("the output")
		if p.output.get(w, state.DevOutput, dev.Dir, w.every(time.Second)) {
			text := p.output.value
			if !all {
				text = lastLines(text, devShownLines)
			}
			body = kit.Code(cmp.Or(text, "It has printed nothing."))
		}
		hasEarlier := !all && lastLines(p.output.value, devShownLines) != p.output.value
		return kit.Dialog{Title: "Output of " + dev.Command, Width: 720, Body: body, Buttons: []kit.Node{
			kit.If(hasEarlier, kit.Button("Show earlier", func() { all = true })),
			kit.Button("Copy", func() { w.Copy(p.output.value) }).Icon(kit.IconCopy), kit.Button("Close", dismiss),
		}}
	})
}

// orphans lists the servers that Pitwall started in projects whose sessions have ended.
func (p *devPanel) orphans() kit.Node {
	loaded := p.orphaned.get(p.w, state.StrayDev, state.None{}, p.w.every(5*time.Second))
	if !loaded || len(p.orphaned.value) == 0 {
		return nil
	}
	return kit.Section("Dev servers with no session", kit.Rows(kit.Each(p.orphaned.value, func(dev state.DevServer) kit.Node {
		return kit.Keyed(dev.Dir, kit.Entry(kit.Dot(kit.Good), words.Path(dev.Dir), words.Join(dev.Command, devLine(dev)), p.buttons(dev)...))
	})...))
}

// devLine is "dev server on :4321" or "no dev server".
func devLine(d state.DevServer) string {
	if len(d.Listeners) == 0 {
		return "no dev server"
	}
	ports := make([]string, len(d.Listeners))
	for i, l := range d.Listeners {
		ports[i] = fmt.Sprint(":", l.Port)
	}
	return "dev server on " + strings.Join(ports, ", ")
}

// devState is "Listening: node", "Not running", or how the one that Pitwall started stands.
func devState(d state.DevServer) string {
	switch {
	case len(d.Listeners) > 0:
		return "Listening: " + d.Listeners[0].Name
	case d.Running:
		return "Started, not listening yet"
	case d.Exit != "":
		return "Ended with " + d.Exit
	default:
		return "Not running"
	}
}

// devHint gives the command that starts it, or says why there is none.
func devHint(d state.DevServer) string {
	switch {
	case d.Trouble != "":
		return d.Trouble
	case d.Command != "":
		return words.Excerpt(d.Command, 120)
	case d.Dir == "":
		return "This folder is not a project, so it has no dev server."
	default:
		return "No dev script in package.json. Set a command in Settings."
	}
}

// lastLines is the end of a text, at most that many lines of it.
func lastLines(text string, count int) string {
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) <= count {
		return text
	}
	return strings.Join(lines[len(lines)-count:], "")
}
