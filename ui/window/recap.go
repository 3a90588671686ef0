package window

import (
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// handoff is the Handoff dialog. It outlives being closed, so that a summary is not paid for twice.
type handoff struct {
	session string
	free    query[state.HandoffOrder, state.HandoffText]
	paid    *state.HandoffText
	// turn is the one at which the summary was ordered.
	turn    int
	writing bool
	problem string
}

// covers reports whether h, which may be nil, still holds for that session. live is nil once it has ended.
func (h *handoff) covers(id string, live *state.Session) bool {
	if h == nil || h.session != id {
		return false
	}
	return live == nil || live.Turn.Number == h.turn
}

func (c *controls) openHandoff(id string) {
	w := c.w
	if !c.handoff.covers(id, w.snap.Session(id)) {
		c.handoff = &handoff{session: id}
	}
	h := c.handoff
	ref := state.SessionRef{Name: id}
	w.Open(func(dismiss func()) kit.Dialog {
		d := kit.Dialog{Title: "Handoff", Width: 680, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
		text := h.paid
		if text == nil {
			if !h.free.get(w, state.Handoff, state.HandoffOrder{Session: ref}, nil) {
				d.Body = h.free.pending("the session")
				return d
			}
			text = &h.free.value
		}
		s := w.snap.Session(id)
		var offer kit.Node = kit.Note(text.Note).Wrap()
		lacksSummary := h.paid == nil || h.paid.Note != ""
		if s != nil && lacksSummary {
			summarise := func() {
				h.writing = true
				h.problem = ""
				h.turn = s.Turn.Number
				call(w, state.Handoff, state.HandoffOrder{Session: ref, Summarise: true}, func(text state.HandoffText, err error) {
					h.writing = false
					if err != nil {
						h.problem = words.Capital(err.Error())
					} else {
						h.paid = &text
					}
				})
			}
			button := c.paidButton(s, "This much is free. A summary by Claude costs ", "Add summary", h.writing, summarise)
			offer = kit.Column(kit.If(h.paid != nil, offer), button)
		}
		d.Body = kit.Column(offer, kit.Text(h.problem).Tone(kit.Bad).Wrap(), kit.Code(text.Text))
		d.Buttons = append(d.Buttons, kit.If(s != nil, w.promptButton(id, text.Text)), w.copyButton("Copy", text.Text).Primary())
		return d
	})
}

// paidButton is a button that costs a request, beside its price.
func (c *controls) paidButton(s *state.Session, lead, label string, writing bool, press func()) kit.Node {
	button := kit.Button(label, c.ifConnected(s, press))
	if writing {
		button = kit.Button("Writing…", nil)
	}
	return kit.Row(kit.Grow(kit.Text(lead+forkPrice(s.Cache)+".").Tone(kit.Muted).Wrap()), button)
}

// explanation is the Explain dialog.
type explanation struct {
	session string
	last    query[state.SessionRef, state.Recap]
	whole   bool
	writing bool
	problem string
}

func (c *controls) openExplain(id string) {
	w := c.w
	if c.explain == nil || c.explain.session != id {
		c.explain = &explanation{session: id}
	}
	e := c.explain
	ref := state.SessionRef{Name: id}
	order := func(order state.ExplainOrder) {
		e.writing = true
		e.problem = ""
		call(w, state.Explain, order, func(recap state.Recap, err error) {
			e.writing = false
			if err != nil {
				e.problem = words.Capital(err.Error())
			} else {
				e.last.value = recap
				e.last.loaded = true
			}
		})
	}
	w.Open(func(dismiss func()) kit.Dialog {
		d := kit.Dialog{Title: "Explain", Width: 640, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
		if !e.last.get(w, state.LastRecap, ref, nil) {
			d.Body = e.last.pending("the last recap")
			return d
		}
		recap := e.last.value
		var offer, followUps kit.Node
		if s := w.snap.Session(id); s != nil {
			scopes := map[bool]string{false: "Last turn", true: "Whole session"}
			offer = kit.Row(
				kit.Segments([]bool{false, true}, e.whole, func(whole bool) string { return scopes[whole] }, func(whole bool) { e.whole = whole }),
				kit.Grow(c.paidButton(s, "Each recap costs ", "Write recap", e.writing, func() {
					order(state.ExplainOrder{Session: ref, Whole: e.whole})
				})),
			).Gap(kit.Gap)
			followUps = kit.Flow(kit.Each(recap.FollowUps, func(ask string) kit.Node {
				again := func() { order(state.ExplainOrder{Session: ref, Whole: recap.Whole, FollowUp: ask}) }
				return kit.Button(words.Capital(ask), c.ifConnected(s, again)).Enabled(!e.writing).Tip("Costs " + forkPrice(s.Cache))
			})...)
		}
		d.Body = kit.Sections(offer, kit.Text(e.problem).Tone(kit.Bad).Wrap(), kit.If(offer != nil, kit.Rule()), recapBody(recap), followUps)
		d.Buttons = append(d.Buttons, kit.If(len(recap.Sections) > 0, w.copyButton("Copy", recapText(recap))))
		return d
	})
}

func recapBody(recap state.Recap) kit.Node {
	if len(recap.Sections) == 0 {
		return kit.Text("No recap has been written for this session. Nothing is spent until you ask for one.").Tone(kit.Muted).Wrap()
	}
	covers := "Turn "
	if recap.Whole {
		covers = "The whole session, up to turn "
	}
	return kit.Sections(
		kit.Note(covers+strconv.Itoa(recap.Turn)),
		kit.Sections(kit.Each(recap.Sections, func(section state.RecapSection) kit.Node {
			return kit.Column(kit.Text(words.Capital(section.Heading)).Bold(), kit.Text(section.Text).Wrap()).Gap(2)
		})...),
		kit.If(len(recap.Files) > 0, kit.Column(kit.Text("Changed files").Bold(), kit.Code(strings.Join(recap.Files, "\n"))).Gap(4)),
	)
}

func recapText(recap state.Recap) string {
	var parts []string
	for _, section := range recap.Sections {
		parts = append(parts, section.Heading+"\n"+section.Text)
	}
	return strings.Join(parts, "\n\n")
}
