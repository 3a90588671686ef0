package state

// RunningAgents are the session's subagents that have yet to end.
func (s *Session) RunningAgents() (running []Agent) {
	for _, agent := range s.Agents {
		if agent.State == AgentRunning {
			running = append(running, agent)
		}
	}
	return running
}
