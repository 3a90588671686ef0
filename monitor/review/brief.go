package review

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// briefTurns is how many turns a Snapshot speaks of, for background agents that outlast theirs.
const briefTurns = 4

// Brief is what a Snapshot holds of the review. ended is as for Turns.
func (r *Review) Brief(ended time.Time, prices *price.List) state.SessionReview {
	brief := state.SessionReview{Drift: r.Drift(prices)}
	for _, turn := range r.latest(briefTurns, ended) {
		if turn.Running {
			continue
		}
		brief.Last = &state.TurnVerdict{Number: turn.Number, EndedAt: turn.LastAt, Verdict: turn.Verdict, Summary: turnSummary(&turn)}
		for _, flag := range turn.Flags {
			brief.Last.Flags = append(brief.Last.Flags, state.Flag{Kind: flag.Kind, Text: flag.Text})
		}
		if turn.Verdict == state.VerdictDoubtful {
			brief.Doubts = append(brief.Doubts, *brief.Last)
		}
	}
	return brief
}

// Changed names the files that the session has changed, or only its last turn.
func (r *Review) Changed(whole bool) (names []string) {
	count := 1
	if whole {
		count = len(r.turns)
	}
	for _, turn := range r.latest(count, time.Time{}) {
		for _, change := range turn.Changes {
			names = append(names, change.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
