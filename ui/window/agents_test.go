package window

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAgentsNestAndOpenToTheirWork(t *testing.T) {
	r := furnished(t, state.TabAgents)
	r.sees("Map module 0 Explorer Haiku 4.5 Running Grep: taxRate $0.12 380k 41k 12 2m 15s", "Done", "Failed", "Stopped")
	if child, parent := r.find("Map module 2"), r.find("Map module 1"); child.X <= parent.X {
		t.Errorf("the child's x: got %v, want more than its parent's %v", child.X, parent.X)
	}
	r.press("Map module 1")
	r.sees("Find where tax is worked out.", "Read cart/tax.ts 3s", "It is in cart/tax.ts.")
	askedOnly(r, state.Work, state.AgentRef{Session: "shop", Agent: "agent1"})
	r.shoot("agents")
	r.w.native.Resize(smallest)
	r.sees("$0.12 · 380k read · 41k context · 12 steps · 2m 15s")
	r.show(&state.Snapshot{})
	r.sees("No subagent is running")
	r.shoot("no-agents")
}

func TestTheRowUnderThePointerStaysThere(t *testing.T) {
	r, snap := furnished(t, state.TabAgents), sampleSnapshot()
	r.hover("Map module 5")
	was := r.find("Map module 5")
	all := snap.Sessions[0].Agents
	for _, agents := range [][]state.Agent{slices.Insert(slices.Clone(all), 1, sampleAgent(8), sampleAgent(9)), all[3:]} {
		snap.Sessions[0].Agents = agents
		r.show(snap)
		if at := r.find("Map module 5"); at != was {
			t.Errorf("the row with %d agents: got %v, want it still at %v", len(agents), at, was)
		}
	}
	r.hover("Overview")
	if at := r.find("Map module 5"); at.Y != was.Y-3*agentHeight {
		t.Errorf("the row's y with the pointer gone: got %v, want %v", at.Y, was.Y-3*agentHeight)
	}
}

func TestTabReachesRowsFarOutOfView(t *testing.T) {
	r, snap := furnished(t, state.TabAgents), sampleSnapshot()
	snap.Sessions[0] = sampleSession("shop", 60)
	r.w.native.Resize(smallest)
	r.show(snap)
	r.lacks("Map module 59")
	r.tabTo("Map module 59")
	r.key(fyne.KeyReturn)
	askedOnly(r, state.Work, state.AgentRef{Session: "shop", Agent: "agent59"})
	r.key(fyne.KeyHome)
	r.sees("Map module 0")
}

func TestScrollingMovesWhatIsHeldUnderThePointer(t *testing.T) {
	r, snap := furnished(t, state.TabAgents), sampleSnapshot()
	r.w.native.Resize(smallest)
	r.hover("Map module 1")
	pointer := r.find("Map module 1")
	test.Scroll(r.w.native.Canvas(), pointer, 0, -2*agentHeight)
	snap.Sessions[0].Agents = slices.Insert(snap.Sessions[0].Agents, 2, sampleAgent(8))
	r.show(snap)
	if at := r.find("Map module 3"); at.Y != pointer.Y {
		t.Errorf("the row's y: got %v, want the pointer's %v", at.Y, pointer.Y)
	}
}

func TestTheRunawayAlertLeadsToTheQuestionAboutStoppingItsAgent(t *testing.T) {
	r := furnished(t, state.TabOverview)
	reply(r, state.StopAgent, "Stopped.")
	r.open(state.View{Tab: state.TabAgents, Session: "shop", StopAgent: "agent1"})
	r.w.tick(nil)
	r.sees("Map module 1")
	askedOnly(r, state.StopAgent)
	r.press("Stop agent")
	askedOnly(r, state.StopAgent, state.AgentRef{Session: "shop", Agent: "agent1"})
	r.sees("Stop this agent…")
}
