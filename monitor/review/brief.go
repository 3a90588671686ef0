package review

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Brief is what a Snapshot holds of the review. ended is as for Turns.
func (r *Reader) Brief(ended time.Time, prices *price.List) state.SessionReview {
	brief := state.SessionReview{Drift: r.Drift(prices)}
	for _, turn := range r.Turns(ended) {
		if turn.Running {
			continue
		}
		brief.Last = &state.TurnVerdict{Number: turn.Number, EndedAt: turn.LastAt, Verdict: turn.Verdict, Summary: words.TurnSummary(&turn)}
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
func (r *Reader) Changed(whole bool) (names []string) {
	turns := r.Turns(time.Time{})
	if !whole {
		turns = turns[max(len(turns)-1, 0):]
	}
	for _, turn := range turns {
		for _, change := range turn.Changes {
			names = append(names, change.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
