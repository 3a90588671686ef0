package window

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

func costCard(s *state.Session) kit.Node {
	var own string
	if s.OwnCostUSD != nil {
		own = "Claude Code's own figure is " + words.USD(*s.OwnCostUSD) + "; for a fork, that includes its parent's."
	}
	stat := func(name, value string) kit.Node { return kit.Grow(kit.Stat(name, value)) }
	return kit.Card(
		kit.Row(
			stat("Cost", words.SessionCost(s)), stat("Input", words.Tokens(s.Tokens.Input)), stat("Output", words.Tokens(s.Tokens.Output)),
			stat("Cache read", words.Tokens(s.Tokens.CacheRead)), stat("Cache write", words.Tokens(s.Tokens.Written())),
		),
		kit.Note("At list prices, with subagents. "+own).Wrap(),
		unpricedNote(s.Unpriced),
	)
}

func contextCard(s *state.Session) kit.Node {
	meter, note := contextMeter(s)
	var compaction string
	if s.CompactsAt > 0 && s.ContextWindow != nil {
		meter = meter.Tick(float64(s.CompactsAt) / float64(max(*s.ContextWindow, 1)))
		compaction = "compacts at " + words.Tokens(s.CompactsAt)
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
		return kit.If(s.State != state.Ended && s.Link.Level != state.ConnectMod && !s.Traits.NoMod, kit.Note("Connect with the mod to see what fills it.").Wrap())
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
			deferred = append(deferred, kit.Row(
				kit.Dot(kit.Faint),
				kit.Grow(kit.Text(c.Name).Tone(kit.Muted)),
				kit.Note("would add "+words.Tokens(c.Tokens)),
			))
			continue
		}
		tone := seriesTone(len(parts))
		parts = append(parts, kit.Part{Share: float64(c.Tokens) / float64(max(total, 1)), Tone: tone})
		rows = append(rows, kit.Row(kit.Dot(tone), kit.Grow(kit.Text(c.Name)), kit.Text(words.Tokens(c.Tokens))))
	}
	return kit.Column(kit.Split(parts...), kit.Column(append(rows, deferred...)...).Gap(2)).Gap(4)
}

func (t *sessionTab) cache(s *state.Session, rewrites []state.Rewrite) kit.Node {
	w := t.w
	c := s.Cache
	icon, tone := cacheLook(c.Phase)
	phase, figure, left := w.cacheReading(c)
	var until string
	if left > 0 {
		until = "goes cold at " + words.Clock(c.ExpiresAt, w.now)
	}
	countdown := kit.Column(
		kit.Row(figure.Size(26).Bold(), kit.Spacer(), kit.Mark(icon, tone), kit.Note(phase).Tone(tone)).Gap(4),
		kit.Meter(left, tone),
		kit.Note(words.Capital(words.Join(until, words.Rewrite(c)))),
	).Gap(3)
	return kit.Section("Cache",
		kit.If(!s.Traits.UntimedCache, countdown),
		kit.Row(kit.Grow(kit.Stat("Hit ratio", hitRatio(c))), kit.If(t.detail.loaded, kit.Grow(kit.Stat("Cold rewrites", words.Count(len(rewrites)))))),
		kit.If(s.Traits.UntimedCache, kit.Note(words.ClientName(s.Client)+" does not say how long its cache lasts, so there is no countdown.").Wrap()),
		kit.List(len(rewrites), 22, func(i int) kit.Node {
			r := rewrites[len(rewrites)-1-i]
			when := words.Clock(r.At, w.now)
			if r.Agent != "" {
				when = words.Join("subagent", when)
			}
			return kit.Row(
				kit.Mark(kit.IconSnow, kit.Blue),
				kit.Text(rewriteCause(r.Cause, r.Tokens)),
				kit.Grow(kit.Note(when)),
				kit.Text(words.Cost(r.CostUSD)),
			)
		}),
	)
}

func hitRatio(c state.Cache) string {
	return words.Maybe(c.HitRatio, func(ratio float64) string { return words.Percent(100 * ratio) })
}

func countsCard(title string, counts []state.Count) kit.Node {
	most := 1
	for _, c := range counts {
		most = max(most, c.Count)
	}
	return kit.Section(title, kit.List(len(counts), 22, func(i int) kit.Node {
		c := counts[i]
		return kit.Row(
			kit.Grow(kit.Text(c.Name)),
			kit.Width(64, kit.Meter(float64(c.Count)/float64(most), kit.Accent).Thin()),
			figureCell(34, kit.Text(words.Count(c.Count))),
		)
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

// rewriteCause is a cold rewrite in a list of them: "98k after a pause".
func rewriteCause(cause state.Cause, tokens int64) string {
	if cause == state.CauseUnknown {
		return words.Tokens(tokens) + ", cause unknown"
	}
	return words.Tokens(tokens) + " after a " + string(cause)
}
