package words

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// What the two terms mean, for wherever a user first meets them.
const (
	ModIs    = "The mod is a small plugin that Pitwall adds to Claude Code."
	ModGives = "It brings plan limits, buttons such as Compact, and guards: optional rules, such as hiding secrets from Claude."
	GuardIs  = "A guard is an optional rule that Pitwall applies inside Claude Code. Guards need the mod. Those that protect something hold even while Pitwall is closed."
	// Mod names the mod in a message that may be read with no other.
	Mod = "Pitwall's mod (its plugin for Claude Code)"
)

// UnprotectedSessions has a line for each session in which the guards do not hold, with the reason.
func UnprotectedSessions(snap *state.Snapshot) (lines []string) {
	reasons := map[state.Unprotected]string{
		state.UntilTurnEnds:      "until its turn ends",
		state.UntilReloaded:      "until you run /reload-plugins in it",
		state.ModNotLoaded:       "because it has not loaded " + Mod,
		state.FolderNotConnected: "until you run `pitwall connect`",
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
	case state.ObstacleClient:
		return "that works only in a session of Claude Code"
	case state.ObstacleEnded:
		return "the session has ended"
	case state.ObstacleOutOfReach:
		return "that session's machine is out of reach; `pitwall machine list` says why"
	case state.ObstacleNoModThere:
		return "that session is not connected; run `pitwall connect` on its machine, and then /reload-plugins in the session"
	case state.ObstacleNoMod:
		return "the session is not connected: run `pitwall connect`, then /reload-plugins in it"
	case state.ObstacleTrouble:
		return "the session is not connected. " + connection.Trouble
	case state.ObstacleNotLoaded:
		return "the session has not loaded " + Mod + ": run /reload-plugins in it"
	default:
		return ""
	}
}

// CannotClear says why a session may not be cleared now, or is empty.
func CannotClear(s *state.Session) string {
	switch {
	case s.Headless:
		return "the session has no prompt box"
	case len(s.RunningAgents()) > 0:
		return "the session cannot be cleared while its agents are at work"
	case s.State != state.Idle:
		return "the session cannot be cleared until its turn ends"
	default:
		return ""
	}
}

// Filled reports a Draft that has reached its prompt box.
func Filled(draft state.Draft) string {
	return When(draft.Clear, "The session was cleared. ") + "The text is in the prompt box, ready to send."
}

// SummaryAge is "The summary was written 5m ago and covers the session up to turn 12."
func SummaryAge(summary state.HandoffSummary, now time.Time) string {
	text := fmt.Sprintf("The summary was written %s and covers the session up to turn %d.", Ago(summary.WrittenAt, now), summary.Turn)
	return text + When(summary.Outdated, " The session has gone on since.")
}

// StopAgentEffects says what state.StopAgent does.
const StopAgentEffects = "It ends at once, with the command that it is waiting for, and gives no report. Its changes to files stay. " +
	"Other agents go on, even those that it started.\n\nClaude is told that you stopped it, and answers that as it would a prompt."

// QuotedAgent names a subagent by its task, for use in a sentence.
func QuotedAgent(agent state.Agent) string {
	return "“" + Cut(cmp.Or(agent.Task, agent.Type, agent.ID), 60) + "”"
}

// modMB is about what the mod adds to each session of Claude Code.
const modMB = 30

// ConnectCost says what a level of connection costs, with that many sessions open.
func ConnectCost(level state.ConnectLevel, sessions int) string {
	if level == state.ConnectLight {
		return "Changes one key in settings.json, and keeps no process running. Your own status line still works."
	}
	total := When(sessions > 0, fmt.Sprintf(": %s for the %s now open", Bytes(uint64(sessions)*modMB<<20), Plural(sessions, "session")))
	return fmt.Sprintf("It edits no file of yours, and takes about %d MB of memory in each session%s.", modMB, total)
}
