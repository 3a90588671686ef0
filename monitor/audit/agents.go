package audit

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A subagent is the whole work of one, with its price.
type subagent struct {
	moment
	session string
	// model is that of its last request.
	model string
	// usage is set only for one that is costly, and was not the client's own doing.
	usage usage
}

func (a subagent) isCostly() bool { return a.usage != nil }

// subagent adds up a thread whose transcript is that file.
func (t *thread) subagent(ctx context.Context, file client.File) subagent {
	var agent subagent
	if len(t.agentRequests) == 0 {
		return agent
	}
	first := t.agentRequests[0]
	agent.id = uint64(first.id)
	agent.at = first.at
	agent.model = t.rates.class.Model
	for _, r := range t.agentRequests {
		agent.add(r.price())
	}
	if agent.usd < state.AuditAgentUSD {
		return agent
	}
	note, _ := file.Client.ReadNote(ctx, file) // With no note, it is still costly.
	if note.Purpose == "" {
		agent.quote = auditAgent(note, agent.model, len(t.agentRequests))
		agent.usage = usage{}
		agent.usage.add(t.agentRequests)
	}
	return agent
}

// costlyAgents tallies subagents, and says what they would have saved on the next cheaper models.
func costlyAgents(agents []subagent, prices *price.List) (t *tally, savingUSD float64) {
	t = &tally{}
	for _, agent := range agents {
		t.add(agent.session, agent.moment)
		instance := agent.instance(agent.session, 1)
		instance.Model = redact.Line(agent.model, 100)
		t.keep(instance)
		usd, otherUSD, _ := agent.usage.compare(prices)
		savingUSD += usd - otherUSD
	}
	return t, savingUSD
}
