package window

import (
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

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
		d.Body = kit.Sections(offer, kit.Phrase(e.problem).Tone(kit.Bad).Wrap(), kit.If(offer != nil, kit.Rule()), recapBody(recap), followUps)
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
			return kit.Column(kit.Text(words.Capital(section.Heading)).Bold(), kit.Markdown(section.Text)).Gap(2)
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
