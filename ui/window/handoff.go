package window

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// handoff is the Handoff dialog of one session.
//
// It shows the text with the summary that the monitor has kept, and pays for one only on a click. It
// closes once the text is in a prompt box, and stays open with the reason if it could not be put there.
type handoff struct {
	c       *controls
	session string
	text    query[state.HandoffOrder, state.HandoffText]
	// writing is set while a summary is on its way, and sending while the text is.
	writing, sending bool
	problem          string
}

func (c *controls) openHandoff(id string) {
	if c.handoff == nil || c.handoff.session != id {
		c.handoff = &handoff{c: c, session: id}
	}
	c.handoff.problem = ""
	c.w.Open(c.handoff.draw)
}

func (h *handoff) draw(dismiss func()) kit.Dialog {
	w := h.c.w
	d := kit.Dialog{Title: "Hand off to a fresh context", Width: 680, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
	live := w.snap.Session(h.session)
	var revision any
	if live != nil {
		revision = []any{live.Turn.Number, live.Turn.EndedAt}
	}
	if !h.text.get(w, state.Handoff, state.HandoffOrder{Session: state.SessionRef{Name: h.session}}, revision) {
		d.Body = h.text.pending("the session")
		return d
	}
	text := h.text.value.Text
	ready := !h.writing && !h.sending
	var obstacle string
	d.Buttons = append(d.Buttons, w.copyButton("Copy", text))
	if len(h.others()) > 0 {
		choose := func() { w.Menu(400, func() []kit.Item { return h.destinations(dismiss) }) }
		d.Buttons = append(d.Buttons, kit.Button("Use another session", choose).Icon(kit.IconDown).Enabled(ready))
	}
	if live != nil && !live.Traits.NoMod {
		obstacle = words.CannotClear(live)
		ask := h.c.ifConnected(live, func() { h.askToClear(live, dismiss) })
		d.Buttons = append(d.Buttons, kit.Button("Clear and continue here…", ask).Primary().Enabled(ready && obstacle == ""))
	}
	d.Body = kit.Column(
		kit.Text("A fresh context starts from this text. It goes into the prompt box, and you send it.").Wrap(),
		h.summaryRow(live),
		kit.If(obstacle != "", kit.Text(words.Capital(obstacle)+".").Tone(kit.Warn).Wrap()),
		kit.Phrase(h.problem).Tone(kit.Bad).Wrap(),
		kit.Code(text),
	)
	return d
}

// summaryRow says what the summary covers, and offers one if it is missing or outdated. live is nil once the session has ended.
func (h *handoff) summaryRow(live *state.Session) kit.Node {
	summary := h.text.value.Summary
	switch {
	case live != nil && live.Traits.NoMod:
		return nil
	case summary == nil && live == nil:
		return kit.Text(h.text.value.Note).Tone(kit.Muted).Wrap()
	case summary == nil:
		return h.c.paidButton(live, "This much is free. A summary by Claude costs ", "Add summary", h.writing, h.summarise)
	case summary.Outdated && live != nil:
		return h.c.paidButton(live, words.SummaryAge(*summary, h.c.w.now)+" A new one costs ", "Update summary", h.writing, h.summarise)
	default:
		return kit.Text(words.SummaryAge(*summary, h.c.w.now)).Tone(kit.Muted).Wrap()
	}
}

func (h *handoff) summarise() {
	h.writing = true
	h.problem = ""
	order := state.HandoffOrder{Session: state.SessionRef{Name: h.session}, Summarise: true}
	call(h.c.w, state.Handoff, order, func(text state.HandoffText, err error) {
		h.writing = false
		if err != nil {
			h.problem = words.Capital(err.Error())
			return
		}
		h.problem = text.Note
		h.text.stop() // An answer that is on its way lacks the summary.
		h.text.value = text
	})
}

// others lists the other sessions that have a prompt box, the smallest context first.
func (h *handoff) others() (others []*state.Session) {
	for i := range h.c.w.snap.Sessions {
		if s := &h.c.w.snap.Sessions[i]; s.ID != h.session && !s.Headless && !s.Traits.NoMod {
			others = append(others, s)
		}
	}
	size := func(s *state.Session) int {
		if s.ContextTokens == nil {
			return 0
		}
		return int(*s.ContextTokens)
	}
	slices.SortStableFunc(others, func(a, b *state.Session) int { return size(a) - size(b) })
	return others
}

func (h *handoff) destinations(dismiss func()) []kit.Item {
	items := []kit.Item{{Label: "Put the text in the prompt box of"}}
	for _, s := range h.others() {
		note := "nothing asked yet"
		if s.Turn.Number > 0 {
			note = words.Maybe(s.ContextTokens, words.Tokens) + " in context"
		}
		draft := state.Draft{Session: state.SessionRef{Name: s.ID}}
		items = append(items, kit.Item{Label: words.SessionName(s), Note: note, Pick: h.c.ifConnected(s, func() { h.send(draft, dismiss) })})
	}
	return items
}

func (h *handoff) askToClear(live *state.Session, dismiss func()) {
	lines := []string{"This runs /clear in the session, and puts the text in its prompt box. /resume brings the old conversation back."}
	if summary := h.text.value.Summary; summary == nil || summary.Outdated {
		lines = append(lines, "The text has no summary of the latest work, and none can be written after clearing.")
	}
	h.c.w.Confirm("Clear "+words.SessionName(live)+"?", strings.Join(lines, "\n\n"), "Clear", func() {
		h.send(state.Draft{Session: state.SessionRef{Name: h.session}, Clear: true}, dismiss)
	})
}

func (h *handoff) send(draft state.Draft, dismiss func()) {
	draft.Text = h.text.value.Text
	h.sending = true
	h.problem = ""
	h.c.w.fill(draft, func(filled bool, err error) {
		h.sending = false
		if err != nil {
			h.problem = words.Capital(err.Error()) + ". You can still copy the text."
		} else if filled {
			dismiss()
		}
	})
}
