package window

import (
	"cmp"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// agentsTab has a card for each live session that has subagents.
type agentsTab struct {
	w           *Window
	list        agentList
	onlyRunning bool
	// toAsk is an agent to ask about stopping. A window that has just opened must first have a Snapshot.
	toAsk state.AgentRef
}

func init() { registerTab(state.TabAgents, newAgentsTab) }

func newAgentsTab(w *Window) tab { return &agentsTab{w: w, list: agentList{w: w}} }

func (t *agentsTab) icon() kit.Icon { return kit.IconAgents }

func (t *agentsTab) figure() (string, kit.Tone) {
	running := 0
	for i := range t.w.snap.Sessions {
		running += len(t.w.snap.Sessions[i].RunningAgents())
	}
	return words.When(running > 0, words.Count(running)), kit.Muted
}

func (t *agentsTab) toolbar() kit.Node {
	labels := map[bool]string{false: "All", true: "Running"}
	return kit.Segments([]bool{false, true}, t.onlyRunning, func(only bool) string { return labels[only] }, func(only bool) { t.onlyRunning = only })
}

func (t *agentsTab) receive(view state.View) {
	if view.StopAgent != "" {
		t.list.opened = state.AgentRef{Session: view.Session, Agent: view.StopAgent}
		t.toAsk = t.list.opened
	}
}

func (t *agentsTab) draw() kit.Node {
	if ref := t.toAsk; ref.Agent != "" {
		t.toAsk = state.AgentRef{}
		t.w.NextFrame(func() {
			t.w.askToStopAgent(ref.Session, ref.Agent)
			t.w.Redraw()
		})
	}
	var cards []kit.Node
	for i := range t.w.snap.Sessions {
		s := &t.w.snap.Sessions[i]
		agents := s.Agents
		if t.onlyRunning {
			agents = s.RunningAgents()
		}
		if len(agents) > 0 {
			name := kit.Row(kit.Mark(sessionLook(s)), kit.Heading(words.SessionProject(s)), kit.Text(s.Title).Size(14))
			cards = append(cards, kit.Keyed(s.ID, t.list.card(name, s.ID, agents)))
		}
	}
	if len(cards) > 0 {
		return kit.Sections(cards...)
	}
	sleepers := kit.Each([]state.Role{state.Explorer, state.Builder, state.Planner}, func(role state.Role) kit.Node {
		return kit.Portrait(state.Agent{ID: string(role), Role: role, State: state.AgentStopped}, 3)
	})
	return kit.EmptyWithPicture(
		kit.Row(sleepers...),
		"No subagent is running",
		"When a running session hands work to a subagent, it shows up here with what it is doing and what it costs.",
	)
}

// agentList draws sessions' subagents, of which one may be open.
type agentList struct {
	w      *Window
	opened state.AgentRef
	work   query[state.AgentRef, state.AgentWork]
}

const (
	agentHeight = 64
	agentIndent = 22
	// agentTable is the width from which an agent's figures stand in columns.
	agentTable  = 700
	agentColumn = 56
)

func (l *agentList) card(title kit.Node, session string, agents []state.Agent) kit.Node {
	rows := func(agents []state.Agent) kit.Node {
		return kit.List(len(agents), agentHeight, func(i int) kit.Node { return l.row(session, agents[i]) })
	}
	body := rows(agents)
	for i, agent := range agents {
		if l.opened == (state.AgentRef{Session: session, Agent: agent.ID}) {
			body = kit.Column(rows(agents[:i+1]), kit.Inset(0, 6, 8, indent(agent)+62, l.details(agent)), rows(agents[i+1:])).Gap(0)
		}
	}
	heads := kit.Each([]string{"Cost", "Read", "Context", "Steps", "Time"}, func(name string) kit.Node {
		return figureCell(agentColumn, kit.Note(name))
	})
	return kit.Card(kit.Column(
		kit.Responsive(agentTable, kit.Row(kit.Grow(title), kit.Row(heads...).Gap(4), kit.Space(16)), title),
		kit.Pad(-6, 0, body),
	).Gap(4))
}

func indent(a state.Agent) float32 { return agentIndent * float32(min(a.Depth, 5)) }

func (l *agentList) row(session string, a state.Agent) kit.Node {
	ref := state.AgentRef{Session: session, Agent: a.ID}
	open := l.opened == ref
	toggle := func() {
		if open {
			l.opened = state.AgentRef{}
		} else {
			l.opened = ref
		}
	}
	cost := words.Cost(a.CostUSD)
	read := words.Tokens(a.TokensRead)
	context := words.Maybe(a.ContextTokens, words.Tokens)
	took := timeTaken(a.StartedAt, a.EndedAt, l.w.now)
	if a.State != state.AgentRunning && a.EndedAt.IsZero() {
		took = words.Unknown
	}
	cells := kit.Each([]string{cost, read, context, words.Count(a.Steps), took}, func(text string) kit.Node {
		return figureCell(agentColumn, kit.Text(text))
	})

	title := kit.Row(kit.Text(cmp.Or(a.Task, a.Type)).Bold(), kit.Note(words.Capital(string(a.Role))), modelChip(a.Model))
	status := kit.Row(kit.Note(words.Capital(string(a.State))).Tone(agentTones[a.State]).Bold(), kit.Grow(kit.Note(agentDoing(a)))).Gap(6)
	figures := kit.Note(words.Join(cost, read+" read", context+" context", words.Plural(a.Steps, "step"), took))
	line := func(parts ...kit.Node) kit.Node {
		lead := kit.Row(kit.If(a.Depth > 0, kit.Width(indent(a), kit.Right(kit.Mark(kit.IconNested, kit.Faint)))), kit.Avatar(a)).Gap(0)
		return kit.Pad(6, 0, kit.Row(kit.Width(indent(a)+48, lead), kit.Grow(kit.Row(parts...)), disclosure(open)))
	}
	return kit.Keyed(a.ID, kit.Tap(toggle, kit.Responsive(agentTable+12,
		line(kit.Grow(kit.Column(title, status).Gap(1)), kit.Width(5*agentColumn+16, kit.Row(cells...).Gap(4))),
		line(kit.Grow(kit.Column(title, status, figures).Gap(0))),
	)))
}

func agentDoing(a state.Agent) string {
	switch {
	case a.Doing != nil:
		return words.Call(*a.Doing)
	case a.State == state.AgentRunning:
		return "Thinking"
	default:
		return a.Type
	}
}

func (l *agentList) details(a state.Agent) kit.Node {
	if !l.work.get(l.w, state.Work, l.opened, []any{a.Steps, a.State, a.Doing}) {
		return l.work.pending("its transcript")
	}
	work := l.work.value
	opened := l.opened
	stop := kit.Button("Stop this agent…", func() { l.w.askToStopAgent(opened.Session, opened.Agent) }).Danger()
	live := l.w.snap.Session(opened.Session)
	canStop := a.State == state.AgentRunning && (live == nil || !live.Traits.NoMod)
	calls := kit.List(len(work.Calls), 22, func(i int) kit.Node { return l.w.callRow(work.Calls[i], a.State == state.AgentRunning) })
	return kit.Fill(kit.Page, 8, kit.Pad(12, 10, kit.Column(
		kit.If(canStop, kit.Row(kit.Spacer(), stop)),
		kit.If(work.Prompt != "", kit.Column(kit.Note("Asked"), kit.MarkdownLine(work.Prompt).Lines(6)).Gap(2)),
		kit.If(work.Result != "", kit.Column(
			kit.Row(kit.Grow(kit.Note("Result")), l.w.copyButton("Copy", work.Result).Quiet()), kit.Markdown(work.Result),
		).Gap(0)),
		kit.Column(kit.Note(words.Plural(len(work.Calls), "tool call")), calls).Gap(2),
	)))
}

// callRow is a tool call with its timer, which runs only while its caller is live.
func (w *Window) callRow(call state.ToolCall, live bool) kit.Node {
	mark := kit.Mark(kit.IconCheck, kit.Good)
	took := timeTaken(call.StartedAt, call.EndedAt, w.now)
	switch {
	case call.Failed:
		mark = kit.Mark(kit.IconClose, kit.Bad)
	case call.EndedAt.IsZero() && live:
		mark = kit.Mark(kit.IconPending, kit.Accent)
	case call.EndedAt.IsZero():
		mark = kit.Mark(kit.IconSkipped, kit.Muted)
		took = ""
	}
	return kit.Row(mark, kit.Text(call.Tool), kit.Grow(kit.Text(call.Summary).Mono().Tone(kit.Muted)), kit.Note(took))
}

// timeTaken is how long something took, or has taken while end is zero. With no start it is empty.
func timeTaken(start, end, now time.Time) string {
	if end.IsZero() {
		end = now
	}
	return words.When(!start.IsZero(), words.Timer(end.Sub(start)))
}
