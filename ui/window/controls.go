package window

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// controls are the Session tab's buttons that act on a live session.
type controls struct {
	w *Window
	// armed is the session that a second press would compact, until armedUntil.
	armed      string
	armedUntil time.Time
	// compacting holds the sessions whose Compact has yet to answer.
	compacting []string
	models     query[string, []state.Model]
	handoff    *handoff
	explain    *explanation
}

func (c *controls) draw(s *state.Session) kit.Node {
	w := c.w
	var hint, guard kit.Node
	if s.Link.Level != state.ConnectMod {
		hint = kit.Row(
			kit.Mark(kit.IconPlug, kit.Muted),
			kit.Note("These buttons need a connection to Claude Code."),
			kit.Link(kit.Note("How to connect"), func() { w.askToConnect(s.ID) }),
		).Gap(6)
	}
	if s.Link.AgentsGuarded {
		text := "Pitwall refuses costly subagents here, as the agents guard in Settings asks."
		label := "Allow agents"
		op := state.AllowAgents
		if s.Link.AgentsAllowed {
			text = "Costly subagents are allowed in this session only."
			label = "Block agents"
			op = state.BlockAgents
		}
		guard = kit.Row(
			kit.Mark(kit.IconAgents, kit.Muted),
			kit.Grow(kit.Text(text).Wrap()),
			kit.Button(label, c.ifConnected(s, func() { act(w, op, state.SessionRef{Name: s.ID}) })),
		)
	}
	return kit.Card(
		kit.Flow(
			c.compact(s),
			c.handoffButton(s),
			kit.Button("Explain…", func() { c.openExplain(s.ID) }).Tip("A plain recap of the last turn or the whole session"),
			kit.Button("Model…", func() { c.openModels(s.ID) }).Tip("Switch the model for this session only"),
			c.effort(s),
		),
		kit.If(hint == nil, w.idleControls(s)),
		kit.If(s.Link.Model != "", kit.Note("Pitwall runs this session on "+words.Model(s.Link.Model)+", until you use /model there.").Wrap()),
		guard, hint,
	)
}

func (c *controls) handoffButton(s *state.Session) kit.Node {
	return kit.Button("Handoff…", func() { c.openHandoff(s.ID) }).Tip("Carry this work over to a fresh context")
}

// ifConnected makes a press that runs only if the session can take it.
func (c *controls) ifConnected(s *state.Session, press func()) func() {
	return func() {
		if c.w.reachable(s.ID) {
			press()
		}
	}
}

func (c *controls) compact(s *state.Session) kit.Node {
	w := c.w
	label := words.CompactLabel(s.Cache)
	switch {
	case slices.Contains(c.compacting, s.ID):
		return kit.Button("Working…", nil)
	case c.armed == s.ID && w.now.Before(c.armedUntil):
		return kit.Button(strings.Replace(label, "Compact", "Confirm", 1), func() {
			// The button is drawn once a second, so it can outlive the arming.
			c.armed = ""
			if !w.clock().Before(c.armedUntil) {
				return
			}
			c.compacting = append(c.compacting, s.ID)
			call(w, state.Compact, state.SessionRef{Name: s.ID}, func(result string, err error) {
				c.compacting = slices.DeleteFunc(c.compacting, func(id string) bool { return id == s.ID })
				w.tell(result, err)
			})
		}).Primary().Tip("Press again to compact. Costs " + forkPrice(s.Cache))
	default:
		return kit.Button(label, c.ifConnected(s, func() {
			armFor, err := time.ParseDuration(w.setting("actions.arm_for"))
			if err != nil {
				w.ToastError("The settings have not been read yet.")
				return
			}
			c.armed = s.ID
			c.armedUntil = w.clock().Add(armFor)
		})).Tip("Summarise the conversation to free its context. Costs " + forkPrice(s.Cache))
	}
}

func (c *controls) effort(s *state.Session) kit.Node {
	auto := state.Efforts[0]
	levels := state.Efforts[1:]
	set := func(level string) func() {
		return c.ifConnected(s, func() { act(c.w, state.SetEffort, state.Choice{Session: state.SessionRef{Name: s.ID}, Value: level}) })
	}
	chosen := cmp.Or(s.Link.Effort, s.Effort, auto)
	// From auto, the arrows step from the level that the session last ran at.
	at := slices.Index(levels, chosen)
	if at < 0 {
		at = slices.Index(levels, cmp.Or(s.Effort, "medium"))
	}
	arrow := func(icon kit.Icon, tip string, to int) kit.Node {
		if to < 0 || to >= len(levels) {
			return kit.Button("", nil).Icon(icon).Quiet()
		}
		return kit.Button("", set(levels[to])).Icon(icon).Quiet().Tip(tip + levels[to])
	}
	return kit.Row(
		kit.Pad(6, 0, kit.Note("Effort")), arrow(kit.IconDown, "Down to ", at-1),
		kit.Segments(state.Efforts, chosen, func(level string) string { return level }, func(level string) { set(level)() }),
		arrow(kit.IconUp, "Up to ", at+1),
	).Gap(0)
}

func (c *controls) openModels(id string) {
	w := c.w
	w.Open(func(dismiss func()) kit.Dialog {
		d := kit.Dialog{Title: "Model for this session", Width: 580, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
		switch s := w.snap.Session(id); {
		case s == nil:
			d.Body = kit.Text("The session has ended.")
		case !c.models.get(w, state.Models, id, []any{s.Cache.Phase, s.ContextTokens, s.Model}):
			d.Body = c.models.pending("the price list")
		default:
			d.Body = kit.Column(
				kit.Note("Prices are for a million tokens. Your saved default stays as it is, and /model takes over again.").Wrap(),
				kit.Rows(kit.Each(c.models.value, func(m state.Model) kit.Node { return kit.Keyed(m.ID, c.modelRow(s, m, dismiss)) })...),
			)
		}
		return d
	})
}

func (c *controls) modelRow(s *state.Session, m state.Model, dismiss func()) kit.Node {
	w := c.w
	name := words.Model(m.ID)
	use := func() {
		dismiss()
		act(w, state.SetModel, state.Choice{Session: state.SessionRef{Name: s.ID}, Value: m.ID})
	}
	press := use
	warning := ""
	if m.SwitchUSD != nil {
		warning = "rewrite " + words.About(*m.SwitchUSD)
		press = func() {
			w.Confirm(
				"Switch to "+name+"?",
				"Each model has its own cache, so the next request writes the warm context again: "+words.About(*m.SwitchUSD)+".",
				"Switch",
				use,
			)
		}
	}
	var button kit.Node = kit.Button("Use", c.ifConnected(s, press))
	inUse := s.Link.Model
	if inUse == "" && s.Model != nil {
		inUse = *s.Model
	}
	if words.Model(inUse) == name {
		button = kit.Chip("In use", kit.Good)
	}
	return kit.Entry(
		kit.Dot(cmp.Or(familyTones[state.ModelFamily(m.ID)], kit.Muted)),
		name,
		words.Join(rates(m), words.Tokens(m.Window)+" window"),
		kit.Note(warning).Tone(kit.Warn),
		button,
	)
}

// forkPrice is what one more request on the conversation costs: "≈ $0.04 plus the reply".
func forkPrice(c state.Cache) string {
	usd := c.ForkUSD()
	if usd == nil {
		return "one request, at an unknown price"
	}
	return words.About(*usd) + " plus the reply"
}

// rates is a model's prices for a million tokens: "$3 in · $15 out · $0.30 cached".
func rates(m state.Model) string {
	short := func(usd float64) string { return strings.TrimSuffix(words.USD(usd), ".00") }
	return words.Join(short(m.Input)+" in", short(m.Output)+" out", short(m.CacheRead)+" cached")
}
