package window

import (
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// promptDialog shows all of one Prompt, and answers it.
//
// It stays with the Prompt that it first showed, and never moves on to the session's next. Its secrets
// are masked until the user asks for them. Allow waits for that, and for the end to have been in view.
type promptDialog struct {
	w       *Window
	session string
	asked   state.PromptQuery
	detail  query[state.PromptQuery, state.PromptDetail]
	// seenEnd is set once the last line of the request has been in view.
	seenEnd bool
	forms   []*questionForm
}

func (w *Window) openPrompt(session string) {
	d := &promptDialog{w: w, session: session}
	w.Open(d.draw)
}

func (d *promptDialog) draw(dismiss func()) kit.Dialog {
	dialog := kit.Dialog{Title: "Request", Width: 680, Buttons: []kit.Node{kit.Button("Close", dismiss)}}
	s := d.w.snap.Session(d.session)
	var front *state.Prompt
	if s != nil {
		front = s.Prompt
		dialog.Title = words.SessionName(s)
	}
	if d.asked.ID == "" && front != nil {
		d.asked.ID = front.ID
	}
	switch {
	case !d.w.hasSnapshot:
		dialog.Body = d.detail.pending("the request")
	case front != nil && d.detail.get(d.w, state.ReadPrompt, d.asked, *front):
		dialog.Title += " " + words.Attention(state.Need{Attention: state.Asks, Question: len(d.detail.value.Questions) > 0})
		dialog.Body = d.body()
		dialog.Buttons = []kit.Node{d.buttons(s, dismiss)}
	case front != nil && d.detail.err == nil:
		dialog.Body = d.detail.pending("the request")
	default:
		why := words.PromptGone
		if d.detail.err != nil {
			why = d.detail.err.Error()
		}
		d.detail.value = state.PromptDetail{} // It may hold secrets.
		d.detail.loaded = false
		dialog.Width = 0
		dialog.Body = kit.Prose(words.Capital(why) + ".")
	}
	return dialog
}

func (d *promptDialog) body() kit.Node {
	detail := d.detail.value
	var parts []kit.Node
	if len(detail.Questions) == 0 {
		from := words.When(detail.Agent != "", "for a "+detail.Agent+" subagent")
		parts = append(parts, kit.Row(kit.Chip(detail.Tool, kit.Accent), kit.Note(from)))
	}
	parts = append(parts, d.notices()...)
	parts = append(parts, kit.Each(detail.Parts, requestPart)...)
	for i, question := range detail.Questions {
		if i == len(d.forms) {
			d.forms = append(d.forms, newQuestionForm(d.w))
		}
		parts = append(parts, kit.Keyed(strconv.Itoa(i), d.forms[i].draw(question)))
	}
	if detail.Reason != "" && len(detail.Questions) == 0 {
		parts = append(parts, named("Why Claude Code asks", kit.Prose(detail.Reason).Tone(kit.Muted)))
	}
	return kit.Column(kit.Column(parts...).Gap(12), kit.End(&d.seenEnd)).Gap(2)
}

func (d *promptDialog) notices() []kit.Node {
	detail := d.detail.value
	reveal := func() {
		d.asked.Reveal = true
		d.seenEnd = false
	}
	canAllow := detail.TerminalOnly == "" && len(detail.Questions) == 0
	masked := "A secret in this request is masked." + words.When(canAllow, " Show it before you allow the call.")
	return []kit.Node{
		kit.If(detail.TerminalOnly != "", kit.Banner(kit.Blue, "", detail.TerminalOnly)),
		kit.If(detail.Warning != "", kit.Banner(kit.Warn, "", detail.Warning)),
		kit.If(detail.Escaped, kit.Banner(kit.Warn, "", "This request holds characters that do not show. Each is written out, as in ‹U+200B›.")),
		kit.If(detail.Masked, kit.Banner(kit.Blue, "", masked, kit.Button("Show secrets", reveal))),
	}
}

func named(name string, content kit.Node) kit.Node {
	return kit.Column(kit.Note(name), content).Gap(4)
}

// requestPart numbers the lines of code, so that a line break cannot pass for a long line that wraps.
func requestPart(part state.RequestPart) kit.Node {
	lines := strings.Split(part.Text, "\n")
	rows := make([]kit.Node, len(lines))
	switch {
	case part.Form == state.FormText:
		return named(part.Name, kit.Prose(part.Text))
	case part.Form == state.FormDiff:
		rows = kit.Each(lines, signedLine)
	case len(lines) == 1:
		return named(part.Name, kit.Code(part.Text))
	default:
		for i, line := range lines {
			rows[i] = inGutter(26, kit.Text(strconv.Itoa(i+1)).Mono().Tone(kit.Faint), kit.Prose(line).Mono())
		}
	}
	name := words.Join(part.Name, words.When(part.Form == state.FormCode, words.Plural(len(lines), "line")))
	return named(name, kit.Fill(kit.Page, 7, kit.Pad(10, 8, kit.Column(rows...).Gap(0))))
}

// signedLine keeps a diff's sign apart from its text, where a line that wraps cannot imitate it.
func signedLine(line string) kit.Node {
	if line == "" {
		return nil
	}
	tone := map[byte]kit.Tone{'+': kit.Good, '-': kit.Bad, ' ': kit.Muted}[line[0]]
	return inGutter(10, kit.Text(line[:1]).Mono().Tone(tone), kit.Prose(line[1:]).Mono().Tone(tone))
}

func inGutter(width float32, mark, text kit.Node) kit.Node {
	return kit.Row(kit.Width(width, mark), kit.Grow(text)).Gap(6).Top()
}

func (d *promptDialog) buttons(s *state.Session, dismiss func()) kit.Node {
	w := d.w
	detail := d.detail.value
	send := func(answer state.Answer) func() {
		answer.Prompt = d.asked.ID
		return func() {
			dismiss()
			act(w, state.AnswerPrompt, answer)
		}
	}
	return kit.Steady(d.asked.ID+detail.Proof, w.clock, func(guard kit.Guard) kit.Node {
		var hint, last kit.Node
		switch picks := d.picks(); {
		case detail.TerminalOnly != "":
			last = w.terminalButton(s).Primary()
		case len(detail.Questions) > 0:
			last = kit.Button("Send", guard(send(state.Answer{Picks: picks}))).Primary().Enabled(picks != nil)
		default:
			hint = kit.If(!d.seenEnd && !detail.Masked, kit.Note("Scroll to the end to allow it"))
			allow := guard(send(state.Answer{Allow: true, Proof: detail.Proof}))
			last = kit.Button(words.AllowOnce, allow).Primary().Enabled(d.seenEnd && detail.Proof != "")
		}
		deny := kit.If(detail.Answerable && len(detail.Questions) == 0, kit.Button(words.Deny, guard(send(state.Answer{}))))
		return kit.Row(hint, kit.Button("Close", dismiss), deny, last)
	})
}

// picks is nil until each question has an answer.
func (d *promptDialog) picks() (picks []state.Pick) {
	for _, form := range d.forms {
		choice := form.choice()
		if len(choice.Options) == 0 && choice.Text == "" {
			return nil
		}
		picks = append(picks, choice)
	}
	return picks
}
