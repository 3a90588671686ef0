package session

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

var runCommands = []client.ToolKind{client.RunsShell, client.RunsOtherShell, client.Monitors}

// RunningBetween lists the calls of one transcript that can start processes, and that were under way
// at some time from one instant to the other. A background command lasts until its task ends, and a
// call with no recorded end until the file was last written.
func RunningBetween(ctx context.Context, file client.File, from, to time.Time) []*Call {
	// open is by the id of the call, or of its background task.
	open := map[string]*Call{}
	err := Replay(ctx, file, 0, func(e *Event) bool {
		for _, call := range e.Started {
			startsProcesses := slices.Contains(runCommands, call.Kind) || call.Server != ""
			if startsProcesses && !call.StartedAt.After(to) {
				open[call.ID] = call
			}
		}
		if e.At.Before(from) {
			closeCalls(open, e)
		}
		return !e.At.After(to)
	})
	if err != nil {
		return nil // What cannot be read proves nothing.
	}
	return slices.Collect(maps.Values(open))
}

// closeCalls removes the calls that an Event ends, and files a command that carries on in the
// background under its task's id.
func closeCalls(open map[string]*Call, e *Event) {
	if e.Task != nil {
		delete(open, e.Task.ID)
	}
	for _, call := range e.Ended {
		if call.Kind == client.StopsTask {
			delete(open, call.Outcome().StoppedID)
		}
		if open[call.ID] == nil {
			continue
		}
		delete(open, call.ID)
		if id := cmp.Or(call.Outcome().ShellID, call.Outcome().TaskID); id != "" {
			open[id] = call
		}
	}
}
