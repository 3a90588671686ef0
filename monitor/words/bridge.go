package words

import (
	"fmt"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// UnprotectedSessions has a line for each session in which the guards do not hold, with the reason.
func UnprotectedSessions(snap *state.Snapshot) (lines []string) {
	reasons := map[state.Unprotected]string{
		state.UntilTurnEnds:      "until its turn ends",
		state.UntilReloaded:      "until you run /reload-plugins in it",
		state.ModNotLoaded:       "because it has not loaded the mod",
		state.FolderNotConnected: "until its config folder is connected with the mod",
	}
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; s.Link.Unprotected != "" {
			lines = append(lines, SessionName(s)+" ("+ShortID(s.ID)+") is unprotected "+reasons[s.Link.Unprotected]+".")
		}
	}
	return lines
}

// CopyOf says why a config folder is history only.
func CopyOf(folder state.FolderCopy) string {
	return "A copy of " + Path(folder.Of) + ", so only its history counts."
}

// CannotAct words an Obstacle and its remedy. It is empty for state.NoObstacle.
func CannotAct(obstacle state.Obstacle, connection state.Connection) string {
	switch obstacle {
	case state.ObstacleEnded:
		return "the session has ended"
	case state.ObstacleNoMod:
		return "the session is not connected: run `pitwall connect`, then /reload-plugins in it"
	case state.ObstacleTrouble:
		return "the session is not connected. " + connection.Trouble
	case state.ObstacleNotLoaded:
		return "the session has not loaded Pitwall's mod: run /reload-plugins in it"
	default:
		return ""
	}
}

// modMB is about what the mod adds to each session of Claude Code.
const modMB = 30

// ConnectCost says what a level of connection costs, with that many sessions open.
func ConnectCost(level state.ConnectLevel, sessions int) string {
	if level == state.ConnectLight {
		return "Changes one key in settings.json, and keeps no process running. Your own status line still works."
	}
	total := When(sessions > 0, fmt.Sprintf(": %s for the %s now open", Bytes(uint64(sessions)*modMB<<20), Plural(sessions, "session")))
	return fmt.Sprintf("Edits no file of yours. Takes about %d MB in each session%s.", modMB, total)
}
