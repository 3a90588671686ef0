package session

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const longText = 20_000

// Work reads what a subagent was asked, what it called and what it answered.
func Work(ctx context.Context, agent client.File) (work state.AgentWork, err error) {
	places := map[string]int{}
	err = Replay(ctx, agent, 0, func(e *Event) bool {
		switch {
		case e.Kind == client.Prompt && work.Prompt == "":
			work.Prompt = e.Text
		case len(e.Uses) > 0: // Text that leads up to a call is not the result.
			work.Result = ""
		case (e.Kind == client.Reply || e.Kind == client.Failure) && e.Text != "":
			work.Result = e.Text
		}
		for _, call := range e.Started {
			places[call.ID] = len(work.Calls)
			work.Calls = append(work.Calls, describeCall(call))
		}
		for _, call := range e.Ended {
			work.Calls[places[call.ID]] = describeCall(call)
		}
		return true
	})
	work.Prompt = redact.Cut(redact.Text(work.Prompt), longText)
	work.Result = redact.Cut(redact.Text(work.Result), longText)
	return work, err
}
