package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

func stateLook(s state.SessionState) (kit.Icon, kit.Tone) {
	switch s {
	case state.Busy:
		return kit.IconPulse, kit.Good
	case state.Waiting:
		return kit.IconBell, kit.Accent
	case state.Idle:
		return kit.IconIdle, kit.Muted
	default:
		return kit.IconSkipped, kit.Muted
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
