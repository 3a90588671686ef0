package window

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const terminalTip = "Bring its terminal forward"

// card is what a row of the board opens to.
func (b *board) card(s *state.Session) kit.Node {
	w := b.w
	details := kit.Button("Details", func() { w.open(state.View{Tab: state.TabSession, Session: s.ID}) })
	handoff := kit.Button("Handoff…", func() { b.controls.openHandoff(s.ID) })
	dismiss := kit.Button("Dismiss", func() { w.dismiss(s) }).Icon(kit.IconClose).Quiet()
	indent := float32(36)
	if w.compact {
		indent = 10
	}
	return kit.Inset(2, 12, 12, indent, kit.Column(
		saysText(s, kit.Prose(s.Says)),
		kit.Grid(170, contextGauge(s), w.cacheGauge(s), costGauge(s)),
		w.gitLine(s),
		w.driftRow(s),
		kit.Flow(
			details, w.terminalButton(s), kit.If(s.State != state.Busy, w.keepWarmButton(s)), kit.If(s.CacheAtRisk() || w.compact, b.controls.compact(s)),
			kit.If(w.compact, handoff), w.muteButton(s), kit.If(w.compact && s.Dismissible(), dismiss),
		),
		kit.If(s.Link.Level == state.ConnectMod, w.whenIdlePicker(s)),
	).Gap(10))
}

func costGauge(s *state.Session) kit.Node {
	return gauge(kit.Note("Cost"), kit.Text(words.SessionCost(s)), words.Join(words.When(s.Model != nil, words.Maybe(s.Model, words.Model)), s.Effort), nil)
}

// origins mark a session that is not an ordinary one of the only account.
func (w *Window) origins(s *state.Session) []string {
	return []string{
		words.When(s.Title != "" && s.Subfolder != "", "in "+s.Subfolder),
		words.SessionAccount(w.snap, s),
		s.Elsewhere,
		words.When(s.Headless, words.Scripted(s)),
	}
}

func (w *Window) terminalButton(s *state.Session) *kit.ButtonNode {
	return kit.Button("Terminal", func() { act(w, state.Show, s.ID) }).Tip(terminalTip)
}

func (w *Window) muteButton(s *state.Session) kit.Node {
	label := "Mute"
	icon := kit.IconBell
	if s.Muted {
		label = "Unmute"
		icon = kit.IconMuted
	}
	return kit.Button(label, func() { act(w, state.Mute, state.Muting{Session: s.ID, Muted: !s.Muted}) }).Icon(icon).Quiet()
}

// activityLine is a session's activity in one line.
func (w *Window) activityLine(s *state.Session) string {
	turn := s.Turn
	active := s.State == state.Busy || s.State == state.Waiting
	switch {
	case len(s.Running) > 0:
		call := s.Running[len(s.Running)-1]
		return words.Join(words.Call(call), timeTaken(call.StartedAt, call.EndedAt, w.now))
	case s.State == state.Busy && len(s.RunningAgents()) > 0:
		return words.Join(agentCount(s)+" at work", timeTaken(turn.StartedAt, time.Time{}, w.now)+" into this turn")
	case turn.StartedAt.IsZero():
		return "No prompt yet"
	case turn.EndedAt.IsZero() && active:
		return timeTaken(turn.StartedAt, turn.EndedAt, w.now) + " into this turn"
	case turn.EndedAt.IsZero():
		return ""
	default:
		return "Last turn took " + timeTaken(turn.StartedAt, turn.EndedAt, w.now) + ", " + words.Ago(turn.EndedAt, w.now)
	}
}

// agentFaces is the faces of a session's running agents, which lead to the Agents tab.
func (w *Window) agentFaces(s *state.Session) kit.Node {
	const most = 4
	running := s.RunningAgents()
	if len(running) == 0 {
		return nil
	}
	faces := kit.Each(running[:min(len(running), most)], func(a state.Agent) kit.Node { return kit.Portrait(a, 1) })
	if len(running) > most {
		faces[most-1] = kit.Note(" +" + words.Count(len(running)-most+1))
	}
	toAgents := kit.Tap(func() { w.open(state.View{Tab: state.TabAgents}) }, kit.Pad(6, 2, kit.Row(faces...).Gap(2)))
	return kit.Rigid(kit.Tip(agentCount(s)+" at work", toAgents))
}

// agentCount is "3 agents", or empty with none running.
func agentCount(s *state.Session) string {
	running := len(s.RunningAgents())
	return words.When(running > 0, words.Plural(running, "agent"))
}

func gauge(name kit.Node, figure *kit.Label, note string, meter kit.Node) kit.Node {
	return kit.Column(name, kit.Row(figure.Size(16).Bold(), kit.Inset(2, 0, 0, 0, kit.Note(note))).Gap(6), meter).Gap(1)
}

func contextGauge(s *state.Session) kit.Node {
	meter, note := contextMeter(s)
	return gauge(kit.Note("Context"), kit.Text(words.Maybe(s.ContextTokens, words.Tokens)), note, meter.Thin())
}

func contextMeter(s *state.Session) (meter *kit.Gauge, note string) {
	switch {
	case s.ContextTokens == nil:
		return kit.Meter(0, kit.Muted), "no reply yet"
	case s.ContextWindow == nil:
		return kit.Meter(0, kit.Muted), "window unknown"
	}
	share := float64(*s.ContextTokens) / float64(max(*s.ContextWindow, 1))
	return kit.Meter(share, levelTone(s.ContextLevel)), words.Percent(100*share) + " of " + words.Tokens(*s.ContextWindow)
}

func (w *Window) cacheGauge(s *state.Session) kit.Node {
	c := s.Cache
	if s.Traits.UntimedCache {
		return gauge(kit.Note("Cache hits"), kit.Text(hitRatio(c)), "of all prompt tokens", nil)
	}
	icon, tone := cacheLook(c.Phase)
	name, figure, left := w.cacheReading(c)
	return gauge(kit.Row(kit.Note(name), kit.Mark(icon, tone)).Gap(4), figure, words.Rewrite(c), kit.Meter(left, tone).Thin())
}

// cacheReading gives a cache's phase, its countdown, and the share of its life that is left.
func (w *Window) cacheReading(c state.Cache) (phase string, figure *kit.Label, left float64) {
	_, tone := cacheLook(c.Phase)
	remaining := c.ExpiresAt.Sub(w.now)
	left = remaining.Seconds() / max(c.Lifetime.Seconds(), 1)
	switch c.Phase {
	case state.CacheWarm:
		return "Cache warm", kit.Text(countdownText(remaining)), left
	case state.CacheExpiring:
		return "Cache expiring", kit.Text(countdownText(remaining)).Tone(tone), left
	case state.CacheCold:
		return words.Capital(words.CachePhase(c, w.now)), kit.Text("Cold").Tone(tone), 0
	default:
		return "No cache yet", kit.Text(words.Unknown), 0
	}
}

// countdownText writes the time left as a clock does: "41:07".
func countdownText(d time.Duration) string {
	seconds := int64((max(d, 0) + time.Second - 1) / time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
