package window

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

type sessionTab struct {
	w        *Window
	detail   query[state.SessionRef, state.SessionDetail]
	pace     pacer
	controls controls
	agents   agentList
	review   *reviewSection
}

func newSessionTab(w *Window) *sessionTab {
	return &sessionTab{w: w, controls: controls{w: w}, agents: agentList{w: w}, review: newReviewSection(w)}
}

func (t *sessionTab) tools() kit.Node { return t.w.picker() }

func (t *sessionTab) badge() (string, kit.Tone) {
	return words.TabFigure(state.TabSession, t.w.snap, t.w.snap.Session(cmp.Or(t.w.picked, t.w.latestSession())), t.w.now), kit.Muted
}

func (t *sessionTab) receive(view state.View) {
	switch view.Dialog {
	case "handoff":
		t.controls.openHandoff(t.w.sessionID())
	case "explain":
		t.controls.openExplain(t.w.sessionID())
	}
}

func (t *sessionTab) draw() kit.Node {
	w := t.w
	id := w.sessionID()
	if id == "" {
		return kit.Empty(kit.IconSession, "No session yet", "Start `claude` in any folder to see its activity, context, cache and cost here.")
	}
	s := w.snap.Session(id)
	var revision any
	if s != nil {
		revision = []any{s.Turn, s.Tokens, len(s.Running)}
	}
	loaded := t.detail.get(w, state.Detail, state.SessionRef{Name: id}, t.pace.of(w, time.Second, revision))
	detail := &t.detail.value
	if s == nil {
		if !loaded {
			return t.detail.pending("the session")
		}
		s = &detail.Session
	}
	live := w.snap.Session(id) != nil
	return kit.Keyed(id, kit.Sections(
		t.header(s, live),
		kit.If(live, t.controls.draw(s)),
		kit.If(!live && detail.Resume != "", kit.Section("Resume it", kit.Row(kit.Grow(kit.Code(detail.Resume)), w.copyButton("Copy", detail.Resume)))),
		kit.If(live, t.activity(s)),
		kit.Grid(340, t.context(s), t.cache(s, detail.Rewrites)),
		kit.If(t.detail.err != nil, kit.Card(t.detail.pending("the session's tools"))),
		kit.Grid(240, countsCard("Tools", detail.Tools), countsCard("Skills", detail.Skills), serversCard(detail.Servers)),
		kit.If(!live && len(s.Agents) > 0, t.agents.card(kit.Heading("Subagents"), id, s.Agents)),
		t.review.draw(s),
	))
}

func (t *sessionTab) header(s *state.Session, live bool) kit.Node {
	w := t.w
	var own, version string
	if s.OwnCostUSD != nil {
		own = "Claude Code's own figure is " + words.USD(*s.OwnCostUSD) + "; for a fork, that includes its parent's."
	}
	if s.Version != "" {
		version = "Claude Code " + s.Version
	}
	stat := func(name, value string) kit.Node { return kit.Grow(kit.Stat(name, value)) }
	return kit.Card(
		kit.Row(
			kit.Grow(kit.Column(kit.Text(cmp.Or(s.Title, s.Project)).Size(16).Bold().Lines(2), kit.Note(words.Join(words.Path(s.Cwd), version))).Gap(1)),
			kit.If(live, w.showButton(s)), kit.If(live, w.muteButton(s)),
		).Top(),
		kit.Flow(stateChip(s), modelChip(s.Model), kit.If(s.Effort != "", kit.Chip(s.Effort+" effort", cmp.Or(effortTones[s.Effort], kit.Muted))), w.originChips(s)),
		w.gitLine(s),
		kit.Rule(),
		kit.Row(
			stat("Cost", words.SessionCost(s)), stat("Input", words.Tokens(s.Tokens.Input)), stat("Output", words.Tokens(s.Tokens.Output)),
			stat("Cache read", words.Tokens(s.Tokens.CacheRead)), stat("Cache write", words.Tokens(s.Tokens.Written())),
		),
		kit.Note("At list prices, with subagents. "+own).Wrap(),
		unpricedNote(s.Unpriced),
	)
}

func (t *sessionTab) activity(s *state.Session) kit.Node {
	w := t.w
	rows := kit.Each(s.Running, func(call state.ToolCall) kit.Node { return w.callRow(call, true) })
	for _, a := range s.RunningAgents() {
		rows = append(rows, kit.Keyed(a.ID, kit.Tap(func() { w.open(state.View{Tab: state.TabAgents}) }, kit.Row(
			kit.Width(16, kit.Pad(-4, 0, kit.Portrait(a, 1))), kit.Text(cmp.Or(a.Task, a.Type)), kit.Grow(kit.Note(agentDoing(a))), kit.Note(words.Elapsed(a.StartedAt, a.EndedAt, w.now)),
		))))
	}
	for _, shell := range s.Shells {
		rows = append(rows, kit.Row(
			kit.Mark(kit.IconSession, kit.Muted), kit.Text("In the background"), kit.Grow(kit.Text(shell.Command).Mono().Tone(kit.Muted)), kit.Note(words.Elapsed(shell.StartedAt, time.Time{}, w.now)),
		))
	}
	summary := *s
	summary.Running = nil
	return kit.Card(kit.Row(kit.Heading("Activity"), kit.Grow(kit.Note(w.doing(&summary)).Right())), kit.Column(rows...).Gap(4))
}

func (t *sessionTab) context(s *state.Session) kit.Node {
	meter, note := contextMeter(s)
	var compaction string
	if s.CompactsAt > 0 && s.ContextWindow != nil {
		meter, compaction = meter.Tick(float64(s.CompactsAt)/float64(max(*s.ContextWindow, 1))), "compacts at "+words.Tokens(s.CompactsAt)
	}
	if s.Compactions > 0 {
		compaction = words.Join(compaction, words.Plural(s.Compactions, "compaction")+" so far")
	}
	return kit.Section("Context", kit.Column(
		kit.Row(kit.Figure(words.Maybe(s.ContextTokens, words.Tokens)), kit.Grow(kit.Note(note).Right())), meter, kit.Note(words.Capital(compaction)),
	).Gap(3), contextTrend(s), categories(s))
}

func contextTrend(s *state.Session) kit.Node {
	trend := s.ContextTrend
	if len(trend) < 2 {
		return nil
	}
	sizes := make([]float64, len(trend))
	for i, point := range trend {
		sizes[i] = float64(point.Tokens)
	}
	points := kit.Spread(sizes)
	for i, point := range trend {
		points[i].Marked = point.Compacted
	}
	compacted := slices.ContainsFunc(trend, func(p state.ContextPoint) bool { return p.Compacted })
	return kit.Column(kit.Line{Height: 56, Points: points, Tone: levelTone(s.ContextLevel), Tip: func(i int) string {
		if trend[i].Compacted {
			return "Compacted to " + words.Tokens(trend[i].Tokens)
		}
		return words.Tokens(trend[i].Tokens) + " tokens"
	}}, kit.Row(kit.Grow(kit.Note("After each recent turn")), kit.If(compacted, kit.Row(kit.Dot(kit.Purple), kit.Note("compaction")).Gap(4)))).Gap(2)
}

func categories(s *state.Session) kit.Node {
	if len(s.Link.Categories) == 0 {
		return kit.If(s.State != state.Ended && s.Link.Level != state.ConnectMod, kit.Note("Connect with the mod to see what fills it.").Wrap())
	}
	var total int64
	for _, c := range s.Link.Categories {
		if !c.Deferred {
			total += c.Tokens
		}
	}
	var parts []kit.Part
	var rows, deferred []kit.Node
	for _, c := range s.Link.Categories {
		if c.Deferred {
			deferred = append(deferred, kit.Row(kit.Dot(kit.Faint), kit.Grow(kit.Text(c.Name).Tone(kit.Muted)), kit.Note("would add "+words.Tokens(c.Tokens))))
			continue
		}
		tone := seriesTone(len(parts))
		parts = append(parts, kit.Part{Share: float64(c.Tokens) / float64(max(total, 1)), Tone: tone})
		rows = append(rows, kit.Row(kit.Dot(tone), kit.Grow(kit.Text(c.Name)), kit.Text(words.Tokens(c.Tokens))))
	}
	return kit.Column(kit.Split(parts...), kit.Column(append(rows, deferred...)...).Gap(2)).Gap(4)
}

func (t *sessionTab) cache(s *state.Session, rewrites []state.Rewrite) kit.Node {
	w, c := t.w, s.Cache
	icon, tone := cacheLook(c.Phase)
	phase, figure, left := w.cacheReading(c)
	var until string
	if left > 0 {
		until = "goes cold at " + words.Clock(c.ExpiresAt, w.now)
	}
	ratio := words.Maybe(c.HitRatio, func(ratio float64) string { return words.Percent(100 * ratio) })
	return kit.Section("Cache", kit.Column(
		kit.Row(figure.Size(26).Bold(), kit.Spacer(), kit.Mark(icon, tone), kit.Note(phase).Tone(tone)).Gap(4),
		kit.Meter(left, tone),
		kit.Note(words.Capital(words.Join(until, words.Rewrite(c)))),
	).Gap(3),
		kit.Row(kit.Grow(kit.Stat("Hit ratio", ratio)), kit.If(t.detail.loaded, kit.Grow(kit.Stat("Cold rewrites", words.Count(len(rewrites)))))),
		kit.List(len(rewrites), 22, func(i int) kit.Node {
			r := rewrites[len(rewrites)-1-i]
			cause := words.Capital(string(r.Cause))
			if r.Cause == state.CauseUnknown {
				cause = "Cause unknown"
			}
			if r.Agent != "" {
				cause = words.Join(cause, "subagent")
			}
			return kit.Row(kit.Mark(kit.IconSnow, kit.Blue), kit.Text(cause), kit.Grow(kit.Note(words.Join(words.Clock(r.At, w.now), words.Tokens(r.Tokens)))), kit.Text(words.Cost(r.CostUSD)))
		}),
	)
}

func countsCard(title string, counts []state.Count) kit.Node {
	most := 1
	for _, c := range counts {
		most = max(most, c.Count)
	}
	return kit.Section(title, kit.List(len(counts), 22, func(i int) kit.Node {
		c := counts[i]
		return kit.Row(kit.Grow(kit.Text(c.Name)), kit.Width(64, kit.Meter(float64(c.Count)/float64(most), kit.Accent).Thin()), figureCell(34, kit.Text(words.Count(c.Count))))
	}))
}

func serversCard(servers []state.MCPServer) kit.Node {
	return kit.Section("MCP servers", kit.Column(kit.Each(servers, func(server state.MCPServer) kit.Node {
		var use kit.Node = kit.Text(words.Plural(server.Calls, "call"))
		if server.Error != "" {
			use = kit.Chip("Failed", kit.Bad)
		} else if server.Calls == 0 {
			use = kit.Chip("Never used", kit.Muted)
		}
		return kit.Column(kit.Row(kit.Grow(kit.Text(server.Name)), use), kit.Note(server.Error).Lines(3)).Gap(0)
	})...).Gap(4))
}
