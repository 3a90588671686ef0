package audit

import (
	"context"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// headBytes bounds the search for the first record that says how a session was started.
const headBytes = 1 << 20

// choose takes that many of the files, which are newest first. The user's own sessions come first,
// and the runs of scripts take the room that is left. It also counts the runs that were passed over.
func choose(ctx context.Context, files []client.File, count int) (chosen []client.File, passedOver int) {
	if len(files) <= count {
		return files, 0
	}
	var own, scripted []int
	for i := 0; i < len(files) && len(own) < count && ctx.Err() == nil; i++ {
		if isScripted(ctx, files[i]) {
			scripted = append(scripted, i)
		} else {
			own = append(own, i)
		}
	}
	room := min(count-len(own), len(scripted))
	for _, i := range slices.Sorted(slices.Values(slices.Concat(own, scripted[:room]))) {
		chosen = append(chosen, files[i])
	}
	for _, i := range scripted[room:] {
		if len(own) > 0 && i < own[len(own)-1] {
			passedOver++
		}
	}
	return chosen, passedOver
}

// isScripted reports whether the SDK or a command in print mode started a session.
func isScripted(ctx context.Context, main client.File) (scripted bool) {
	decided := false
	follower := main.Client.Records(func(r *client.Record) {
		scripted = r.Headless
		decided = scripted || r.Kind == client.Prompt || r.Kind == client.Reply || r.Offset > headBytes
	})
	follower.Full = func() bool { return decided }
	_, _ = follower.Follow(ctx, main.Path, tail.Cursor{}) // The scan reports a file that cannot be read.
	return scripted
}
