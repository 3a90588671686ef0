package window

import (
	"cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// keepWarmButton renews a session's cache once. It is nil where the session cannot do that.
func (w *Window) keepWarmButton(s *state.Session) kit.Node {
	if !s.WhenIdle.CanWarm {
		return nil
	}
	press := func() { act(w, state.Warm, state.SessionRef{Name: s.ID}) }
	return kit.Button(words.KeepWarmLabel(s.Cache), press).Tip("Restart the cache's countdown with one small request, which the conversation never sees")
}

// whenIdlePicker chooses what is done when this session's cache is about to go cold. It is nil for a script's session.
func (w *Window) whenIdlePicker(s *state.Session) kit.Node {
	if s.Headless || s.WhenIdle.Choice == "" {
		return nil
	}
	choose := func(choice state.IdleChoice) {
		if choice == state.IdleWarn || w.reachable(s.ID) {
			act(w, state.SetWhenIdle, state.IdleOrder{Session: &state.SessionRef{Name: s.ID}, Choice: choice})
		}
	}
	return kit.Row(kit.Pad(6, 0, kit.Note("When idle")), kit.Segments(state.IdleChoices, s.WhenIdle.Choice, words.IdleChoice, choose)).Gap(2)
}

// idleControls is the Session tab's row for the cache of an idle session, over what has come of it.
func (w *Window) idleControls(s *state.Session) kit.Node {
	picker := w.whenIdlePicker(s)
	if picker == nil {
		return nil
	}
	news := kit.Note(words.Capital(words.IdleNews(s.WhenIdle))).Wrap()
	if s.WhenIdle.Hindrance != "" {
		news = news.Tone(kit.Warn)
	}
	if miss := s.WhenIdle.Miss; miss != nil {
		return kit.Column(picker, w.warmStopped(*miss, func() {}))
	}
	return kit.Column(kit.Flow(w.keepWarmButton(s), picker), kit.If(words.IdleNews(s.WhenIdle) != "", news))
}

// warmStopped says that a renewal has not held, and offers to try again. lifted runs after that.
func (w *Window) warmStopped(miss state.WarmMiss, lifted func()) kit.Node {
	tryAgain := func() {
		call(w, state.TryWarmAgain, state.None{}, func(said string, err error) {
			w.tell(said, err)
			lifted()
		})
	}
	return kit.Tint(kit.Warn, kit.Pad(10, 8, kit.Row(
		kit.Grow(kit.Text(words.WarmMiss(miss, w.now)).Wrap()),
		kit.Button("Try again", tryAgain),
	).Gap(10)))
}

// idleSavings is the Usage tab's card for what acting on idle caches has cost and saved.
type idleSavings struct {
	query[state.None, state.IdleReport]
}

// draw gives nil until Pitwall has done something.
func (c *idleSavings) draw(w *Window, revision any) kit.Node {
	var stopped int
	for i := range w.snap.Sessions {
		if w.snap.Sessions[i].WhenIdle.Miss != nil {
			stopped++
		}
	}
	if !c.get(w, state.IdleStatus, state.None{}, []any{revision, stopped}) || !c.value.Outcome.Acted() {
		return nil
	}
	outcome := c.value.Outcome
	stat := func(name, value string) kit.Node { return kit.Grow(kit.Stat(name, value)) }
	return kit.Section("While you were away",
		kit.Row(stat("Net saving", words.IdleNet(outcome)), stat("Saved", words.USD(outcome.SavedUSD)), stat("Spent", words.USD(outcome.SpentUSD))),
		kit.Note(words.Join("Last "+words.Plural(state.IdleDays, "day"), words.IdleCounts(outcome))+". "+words.IdleBasis(outcome)).Wrap(),
		kit.If(len(c.value.Misses) > 0, kit.Column(kit.Each(c.value.Misses, func(miss state.WarmMiss) kit.Node { return w.warmStopped(miss, c.reload) })...)),
	)
}

// replayTable shows what each choice would have made of past sessions, with the best in bold.
func replayTable(replay *state.IdleReplay) kit.Node {
	if replay == nil {
		return nil
	}
	const figureWidth, shareWidth = 64, 44
	row := func(name, spent, saved, net, share kit.Node) kit.Node {
		return kit.Row(kit.Grow(name), kit.Width(figureWidth, spent), kit.Width(figureWidth, saved), kit.Width(figureWidth, net), kit.Width(shareWidth, share))
	}
	heading := func(text string) kit.Node { return kit.Note(text).Right() }
	rows := []kit.Node{row(kit.Note("When idle"), heading("Spent"), heading("Saved"), heading("Net"), heading("Share"))}
	for _, trial := range replay.Trials {
		name := kit.Text(words.IdleTrial(trial))
		net := kit.Text(words.IdleNet(trial.IdleOutcome)).Right()
		if trial == replay.Best() && trial.NetUSD() > 0 {
			name = name.Bold()
			net = net.Bold().Tone(kit.Good)
		}
		spent := kit.Text(words.USD(trial.SpentUSD)).Right()
		saved := kit.Text(words.USD(trial.SavedUSD)).Right()
		rows = append(rows, row(name, spent, saved, net, heading(cmp.Or(words.ReplayShare(replay, trial), "none"))))
	}
	return kit.Column(
		kit.Text(words.ReplayTitle(replay)+":").Wrap(),
		kit.Fill(kit.Page, 6, kit.Pad(10, 8, kit.Column(rows...).Gap(4))),
		kit.Note(words.ReplayBasis(replay)).Wrap(),
	).Gap(6)
}
