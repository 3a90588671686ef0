package session

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

const longText = 20_000

// Work reads what a subagent was asked, what it called and what it answered.
func Work(ctx context.Context, path string) (work state.AgentWork, err error) {
	open := map[string]int{}
	err = transcript.Read(ctx, path, func(r *transcript.Record) {
		switch {
		case r.Kind == transcript.Prompt && work.Prompt == "":
			work.Prompt = r.Text
		case r.Kind == transcript.Reply || r.Kind == transcript.Failure:
			// Text that leads up to a call is not the result.
			if len(r.Uses) > 0 {
				work.Result = ""
			} else if r.Text != "" {
				work.Result = r.Text
			}
		}
		for _, use := range r.Uses {
			open[use.ID] = len(work.Calls)
			work.Calls = append(work.Calls, describe(use, r.At))
		}
		for _, result := range r.Results {
			if at, known := open[result.UseID]; known {
				work.Calls[at].EndedAt, work.Calls[at].Failed = r.At, result.IsError
			}
		}
	})
	work.Prompt, work.Result = redact.Cut(redact.Text(work.Prompt), longText), redact.Cut(redact.Text(work.Result), longText)
	return work, err
}
