package window

import (
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// sessionCard is a live session on the Overview.
func (w *Window) sessionCard(s *state.Session) kit.Node {
	edge := kit.Border
	if s.State == state.Waiting {
		edge = kit.Accent
	}
	name := kit.Tap(func() { w.open(state.View{Tab: state.TabSession, Session: s.ID}) }, kit.Row(
		kit.Mark(stateLook(s.State)), kit.Heading(s.Project), kit.Text(s.Title).Size(14),
	))
	return kit.Outlined(edge,
		kit.Column(
			kit.Row(kit.Grow(name), w.showButton(s).Quiet(), w.muteButton(s)).Gap(2),
			kit.Row(stateChip(s), modelChip(s.Model), w.originChips(s), kit.Grow(kit.Note(w.activityLine(s))), w.agentFaces(s)).Gap(6),
		).Gap(2),
		kit.Row(
			kit.Grow(contextGauge(s)),
			kit.Grow(w.cacheGauge(s.Cache)),
			kit.Width(84, kit.Column(kit.Note("Cost").Right(), kit.Text(words.SessionCost(s)).Size(16).Bold().Right()).Gap(1)),
		).Gap(24).Top(),
		w.gitLine(s),
		w.driftRow(s),
	)
}

// originChips mark a session that is not an ordinary one of the only account.
func (w *Window) originChips(s *state.Session) kit.Node {
	return kit.Row(
		kit.Chip(words.AccountName(w.snap, s.Account), kit.Muted),
		kit.Chip(s.Elsewhere, kit.Muted),
		kit.If(s.Headless, kit.Chip("claude -p", kit.Muted)),
	).Gap(6)
}

func (w *Window) showButton(s *state.Session) *kit.ButtonNode {
	return kit.Button("Show", func() { act(w, state.Show, s.ID) }).Icon(kit.IconOpen).Tip("Bring its terminal forward")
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
		return words.Join(timeTaken(call.StartedAt, call.EndedAt, w.now), words.Call(call))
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
	return kit.Tap(func() { w.open(state.View{Tab: state.TabAgents}) }, kit.Pad(4, 0, kit.Row(
		kit.Row(faces...).Gap(1), kit.Note(words.Plural(len(running), "agent")),
	).Gap(4)))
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

func (w *Window) cacheGauge(c state.Cache) kit.Node {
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
