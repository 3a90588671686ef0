package window

import (
	"cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// sessionLook gives each state a shape of its own, as well as a colour.
func sessionLook(s *state.Session) (kit.Icon, kit.Tone) {
	switch {
	case s.OutOfReach:
		return kit.IconMachine, kit.Faint
	case s.Attention == state.Asks:
		return kit.IconComment, kit.Accent
	case s.Attention == state.Failed:
		return kit.IconFail, kit.Bad
	case s.Attention == state.Limited:
		return kit.IconPause, kit.Warn
	case s.Attention == state.Doubtful:
		return kit.IconAlert, kit.Warn
	case s.Attention == state.Finished:
		return kit.IconPass, kit.Good
	case s.State == state.Busy:
		return kit.IconPulse, kit.Blue
	case s.State == state.Ended:
		return kit.IconSkipped, kit.Faint
	default:
		return kit.IconIdle, kit.Faint
	}
}

func levelTone(level state.Level) kit.Tone {
	switch level {
	case state.Critical:
		return kit.Bad
	case state.Caution:
		return kit.Warn
	default:
		return kit.Good
	}
}

// cacheLook gives each phase a shape of its own, as well as a colour.
func cacheLook(phase state.CachePhase) (kit.Icon, kit.Tone) {
	switch phase {
	case state.CacheWarm:
		return kit.IconFlame, kit.Good
	case state.CacheExpiring:
		return kit.IconPending, kit.Warn
	case state.CacheCold:
		return kit.IconSnow, kit.Blue
	default:
		return kit.IconIdle, kit.Muted
	}
}

var (
	familyTones = map[string]kit.Tone{"haiku": kit.Teal, "sonnet": kit.Blue, "opus": kit.Purple, "fable": kit.Accent}
	effortTones = map[string]kit.Tone{"low": kit.Teal, "medium": kit.Good, "high": kit.Blue, "xhigh": kit.Warn, "max": kit.Bad}
	agentTones  = map[state.AgentState]kit.Tone{
		state.AgentRunning: kit.Accent,
		state.AgentDone:    kit.Good,
		state.AgentFailed:  kit.Bad,
		state.AgentStopped: kit.Muted,
	}
	// seriesTones colour the parts of a whole.
	seriesTones = []kit.Tone{kit.Accent, kit.Blue, kit.Good, kit.Purple, kit.Warn, kit.Teal, kit.Bad}
)

func seriesTone(i int) kit.Tone { return seriesTones[i%len(seriesTones)] }

func modelChip(id *string) kit.Node {
	if id == nil {
		return nil
	}
	return kit.Chip(words.Model(*id), cmp.Or(familyTones[state.ModelFamily(*id)], kit.Muted))
}

func stateChip(s *state.Session) kit.Node {
	_, tone := sessionLook(s)
	if tone == kit.Faint {
		tone = kit.Muted
	}
	return kit.Chip(words.Capital(words.SessionState(s)), tone)
}

// figureCell is a right-aligned cell of a table.
func figureCell(width float32, label *kit.Label) kit.Node { return kit.Width(width, label.Right()) }

// disclosure is the arrow of a row that opens.
func disclosure(open bool) kit.Node {
	if open {
		return kit.Mark(kit.IconDown, kit.Muted)
	}
	return kit.Mark(kit.IconRight, kit.Faint)
}
