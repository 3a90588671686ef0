package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// askToStopAgent says what stopping a subagent does, and stops it if the user agrees. It takes their ids.
func (w *Window) askToStopAgent(session, agent string) {
	if !w.reachable(session) {
		return
	}
	for _, running := range w.snap.Session(session).Agents {
		if running.ID == agent && running.State == state.AgentRunning {
			w.Confirm("Stop "+words.QuotedAgent(running)+"?", words.StopAgentEffects, "Stop agent", func() {
				act(w, state.StopAgent, state.AgentRef{Session: session, Agent: agent})
			})
			return
		}
	}
	w.Toast("That agent has already ended.")
}
