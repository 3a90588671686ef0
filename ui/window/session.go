package window

import (
	"cmp"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// sessionTab shows the picked session. A live one is drawn from the Snapshot, and the detail query adds
// its tools and rewrites. An ended one is not in the Snapshot, so all of it comes from that query.
type sessionTab struct {
	w        *Window
	detail   query[state.SessionRef, state.SessionDetail]
	throttle throttle
	controls controls
	agents   agentList
	review   *reviewSection
	// wholeAnswerOf is the session whose long answer the user has opened.
	wholeAnswerOf string
}

func init() { registerTab(state.TabSession, newSessionTab) }

func newSessionTab(w *Window) tab {
	return &sessionTab{w: w, controls: controls{w: w}, agents: agentList{w: w}, review: newReviewSection(w)}
}

func (t *sessionTab) icon() kit.Icon { return kit.IconSession }

func (t *sessionTab) figure() (string, kit.Tone) {
	id := cmp.Or(t.w.picked, t.w.snap.LikeliestSession())
	return words.ContextFigure(t.w.snap.Session(id)), kit.Muted
}

func (t *sessionTab) toolbar() kit.Node { return t.w.picker() }

func (t *sessionTab) receive(view state.View) {
	switch view.Dialog {
	case "handoff":
		t.controls.openHandoff(t.w.sessionID())
	case state.AnswerDialog:
		t.w.openPrompt(t.w.sessionID())
	case "explain":
		t.controls.openExplain(t.w.sessionID())
	}
}

func (t *sessionTab) draw() kit.Node {
	w := t.w
	id := w.sessionID()
	if id == "" && !w.recent.loaded {
		return w.recent.pending("past sessions")
	}
	if id == "" {
		return kit.Empty(kit.IconSession, "No session yet", "Start `claude` in any folder to see its activity, context, cache and cost here.")
	}
	s := w.snap.Session(id)
	var revision any
	if s != nil {
		revision = []any{s.Turn, s.Tokens, len(s.Running)}
	}
	loaded := t.detail.get(w, state.Detail, state.SessionRef{Name: id}, t.throttle.limit(w, time.Second, revision))
	detail := &t.detail.value
	if s == nil {
		if !loaded {
			return t.detail.pending("the session")
		}
		s = &detail.Session
		s.ID = id // Another machine's is marked with its name, by which further questions get there.
	}
	live := w.snap.Session(id) != nil
	return kit.Keyed(id, kit.Sections(
		t.header(s, live),
		t.latestTurn(s),
		kit.If(live && !s.Traits.NoMod, t.controls.draw(s)),
		kit.If(
			!live && detail.Resume != "",
			kit.Section("Resume it", kit.Row(kit.Grow(kit.Code(detail.Resume)), w.copyButton("Copy", detail.Resume))),
		),
		kit.If(live, t.activity(s)),
		t.review.draw(s),
		costCard(s),
		kit.Grid(340, contextCard(s), kit.Sections(kit.Grow(t.cache(s, detail.Rewrites)), serversCard(detail.Servers))),
		kit.If(t.detail.err != nil, kit.Card(t.detail.pending("the session's tools"))),
		kit.Grid(340, countsCard("Tools", detail.Tools), countsCard("Skills", detail.Skills)),
		kit.If(!live && len(s.Agents) > 0, t.agents.card(kit.Heading("Subagents"), id, s.Agents)),
	))
}

func (t *sessionTab) header(s *state.Session, live bool) kit.Node {
	w := t.w
	var version string
	if s.Version != "" {
		version = words.ClientName(s.Client) + " " + s.Version
	}
	return kit.Card(
		kit.Row(
			kit.Grow(kit.Column(
				kit.Text(cmp.Or(s.Title, s.Project)).Size(16).Bold().Lines(2),
				kit.Note(words.Join(words.Path(s.Cwd), version)),
			).Gap(1)),
			kit.If(live && s.Traits.NoMod, t.controls.handoffButton(s)),
			kit.If(live, w.terminalButton(s)), kit.If(live, w.muteButton(s)),
		).Top(),
		kit.Flow(
			stateChip(s), machineChip(s.Machine),
			modelChip(s.Model),
			kit.If(s.Effort != "", kit.Chip(s.Effort+" effort", cmp.Or(effortTones[s.Effort], kit.Muted))),
			kit.Row(kit.Each(w.origins(s), func(origin string) kit.Node { return kit.Chip(origin, kit.Muted) })...).Gap(6),
		),
		w.gitLine(s),
	)
}

func (t *sessionTab) activity(s *state.Session) kit.Node {
	w := t.w
	rows := kit.Each(s.Running, func(call state.ToolCall) kit.Node { return w.callRow(call, true) })
	for _, a := range s.RunningAgents() {
		rows = append(rows, kit.Keyed(a.ID, kit.Tap(func() { w.open(state.View{Tab: state.TabAgents}) }, kit.Row(
			kit.Width(16, kit.Pad(-4, 0, kit.Portrait(a, 1))),
			kit.Text(cmp.Or(a.Task, a.Type)),
			kit.Grow(kit.Note(agentDoing(a))),
			kit.Note(timeTaken(a.StartedAt, a.EndedAt, w.now)),
		))))
	}
	for _, shell := range s.Shells {
		rows = append(rows, kit.Row(
			kit.Mark(kit.IconSession, kit.Muted),
			kit.Text("In the background"),
			kit.Grow(kit.Text(shell.Command).Mono().Tone(kit.Muted)),
			kit.Note(timeTaken(shell.StartedAt, time.Time{}, w.now)),
		))
	}
	summary := *s
	summary.Running = nil
	return kit.Card(kit.Row(kit.Heading("Activity"), kit.Grow(kit.Note(w.activityLine(&summary)).Right())), kit.Column(rows...).Gap(4))
}
