package monitor

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/answers"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A hook plays the mod as it waits on one prompt.
type hook struct {
	reply  chan answers.Reply
	hangUp func()
}

func waitingRacer(t *testing.T) (*pit, *racer) {
	p := newPit(t)
	p.set("guards.answers", "true")
	r := p.racer("shop")
	r.Prompt("push it")
	r.is("waiting")
	p.status()
	return p, r
}

// asks returns once the Monitor has the prompt on offer, or has turned it down.
func (r *racer) asks(command string, waits bool) hook {
	ctx, hangUp := context.WithCancel(r.p.t.Context())
	h := hook{make(chan answers.Reply, 1), hangUp}
	input, _ := json.Marshal(map[string]string{"command": command})
	taken := make(chan bool, 2)
	ctx = state.WithProgress(ctx, func(state.Progress) { taken <- true })
	go func() {
		request := answers.Request{Session: r.Session, Tool: "Bash", Input: input, Waits: waits}
		reply, _ := state.Op[answers.Request, answers.Reply]("ask").Call(ctx, r.p, request)
		h.reply <- reply
		taken <- false
	}()
	<-taken
	return h
}

func (p *pit) front() *state.Prompt { return p.status().Sessions[0].Prompt }

func (p *pit) answer(answer state.Answer) error {
	_, err := state.AnswerPrompt.Call(state.AsUser(p.t.Context()), p, answer)
	return err
}

func (h hook) wants(t *testing.T, behavior string) {
	t.Helper()
	if got := (<-h.reply).Behavior; got != behavior {
		t.Errorf("the hook got %q, want %q", got, behavior)
	}
}

func labelsOf(buttons []state.Button) string {
	var labels []string
	for _, button := range buttons {
		labels = append(labels, button.Label)
	}
	return strings.Join(labels, " | ")
}

func TestAnAnswerIsTheUsersAndServesOnePromptOnce(t *testing.T) {
	p, r := waitingRacer(t)
	first, second := r.asks("git push", true), r.asks("git push", true)
	front := p.front()
	if front.More != 1 || p.status().Sessions[0].Says != "Bash: git push" {
		t.Fatalf("got %+v, want the first of two, and the session to say it", front)
	}
	allow := state.Answer{Prompt: front.ID, Allow: true}
	if _, err := state.AnswerPrompt.Call(t.Context(), p, allow); err == nil {
		t.Error("an answer from nobody was taken, want it refused")
	}
	p.must(p.answer(allow))
	first.wants(t, answers.Allow)
	if err := p.answer(allow); err == nil || err.Error() != words.PromptGone {
		t.Errorf("a second click got %v, want %q", err, words.PromptGone)
	}
	p.must(p.answer(state.Answer{Prompt: p.front().ID}))
	second.wants(t, answers.Deny)
}

func TestARequestWithASecretIsAllowedOnlyOnceItWasShown(t *testing.T) {
	p, r := waitingRacer(t)
	key := "ghp_" + strings.Repeat("aB3dE9", 6)
	h := r.asks("login "+key, true)
	id := p.front().ID
	if snap, _ := json.Marshal(p.status()); strings.Contains(string(snap), key) {
		t.Errorf("the Snapshot holds the secret: %s", snap)
	}
	if detail, err := state.ReadPrompt.Call(t.Context(), p, state.PromptQuery{ID: id, Reveal: true}); err == nil {
		t.Errorf("nobody got %+v, want a refusal", detail)
	}
	for _, reveal := range []bool{false, true} {
		detail, err := state.ReadPrompt.Call(state.AsUser(t.Context()), p, state.PromptQuery{ID: id, Reveal: reveal})
		p.must(err)
		shown := strings.Contains(fmt.Sprint(detail), key)
		allowed := p.answer(state.Answer{Prompt: id, Allow: true, Proof: detail.Proof}) == nil
		if shown != reveal || allowed != reveal {
			t.Fatalf("got shown %t and allowed %t, want both %t", shown, allowed, reveal)
		}
	}
	h.wants(t, answers.Allow)
}

func TestAPromptIsLeftToTheTerminal(t *testing.T) {
	for name, happen := range map[string]func(*pit, *racer, hook){
		"when its hook hangs up": func(_ *pit, _ *racer, h hook) {
			h.hangUp()
			h.reply <- <-h.reply
		},
		"when the guard is switched off": func(p *pit, _ *racer, _ hook) { p.set("guards.answers", "false") },
		"when the session moves on":      func(_ *pit, r *racer, _ hook) { r.is("busy") },
	} {
		t.Run(name, func(t *testing.T) {
			p, r := waitingRacer(t)
			h := r.asks("ls", true)
			id := p.front().ID
			happen(p, r, h)
			if front := p.front(); front.Open() {
				t.Errorf("got %+v, want no open prompt", front)
			}
			if err := p.answer(state.Answer{Prompt: id, Allow: true}); err == nil {
				t.Error("a late click was taken, want it refused")
			}
			if front := p.pass(5 * time.Second).Sessions[0].Prompt; front != nil {
				t.Errorf("got %+v, want no prompt", front)
			}
			h.wants(t, "")
		})
	}
}

func TestAPromptThatIsOnlyToldHasNoAnswers(t *testing.T) {
	p, r := waitingRacer(t)
	r.asks("make deploy", false)
	if err := p.answer(state.Answer{Prompt: p.front().ID, Allow: true}); err == nil {
		t.Error("it was allowed, want a refusal")
	}
	p.pass(time.Minute)
	notice := p.heard("needs you")[0]
	if got := labelsOf(notice.Buttons); got != "Terminal" || !strings.Contains(notice.Body, "make deploy") {
		t.Errorf("got %q with %q, want the call with Terminal alone", notice.Body, got)
	}
}

func TestEachSurfaceOffersAllowOnlyWhereTheRequestFits(t *testing.T) {
	p, r := waitingRacer(t)
	for _, c := range []struct{ command, notice, menu string }{
		{"git push", "Allow once | Deny | Terminal", "Mute alerts | Allow once — Bash: git push | Deny"},
		{"echo " + strings.Repeat("x", 70), "View request… | Deny | Terminal", "Mute alerts | View request… | Deny"},
		{"ls\nrm x", "View request… | Deny | Terminal", "Mute alerts | View request… | Deny"},
	} {
		r.asks(c.command, true)
		p.heard()
		snap := p.pass(time.Minute)
		notice := p.heard("needs you")[0]
		if got := labelsOf(notice.Buttons); got != c.notice {
			t.Errorf("%q: the notification has %q, want %q", c.command, got, c.notice)
		}
		if got := labelsOf(glance.Menu(snap, p.clock())[2].Rows[0].Submenu); !strings.HasSuffix(got, c.menu) {
			t.Errorf("%q: the menu has %q, want it to end in %q", c.command, got, c.menu)
		}
		recent, err := state.RecentAlerts.Call(t.Context(), p, state.None{})
		p.must(err)
		if got, want := labelsOf(recent[0].Buttons), "Answer… | Terminal"; got != want {
			t.Errorf("%q: the recent alert has %q, want %q", c.command, got, want)
		}
		// Until the session moves on, its answered prompt raises no other alert.
		p.Desktop.Press(state.AsUser(t.Context()), notice.Buttons[1])
		p.pass(time.Second)
		p.heard()
		if got := p.shown(); got != 0 {
			t.Errorf("%q: %d notifications are left, want none", c.command, got)
		}
	}
}
