package words

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Reach is "connected", "connecting" or "out of reach since 14:02".
func Reach(m state.OtherMachine, now time.Time) string {
	switch m.Reach {
	case state.OutOfReach:
		return "out of reach since " + Clock(m.Since, now)
	case state.NotLinked:
		return "shown only while the tray runs"
	default:
		return string(m.Reach)
	}
}

// MachineTrouble says why a machine is out of reach, and what to do. It is empty for one that is not.
func MachineTrouble(m state.OtherMachine) string {
	return When(m.Trouble != "", Capital(m.Trouble)+". "+m.Remedy)
}
