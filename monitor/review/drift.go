package review

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// worthDropping is the least context that a fresh session would save much of, since that starts with some too.
	worthDropping = 40_000
	starterLength = 8000
)

type drift struct {
	turn    int
	shared  float64
	carried contextSize
	starter string
}

func (r *Review) judgeTopic(prompt, branch string) {
	if strings.HasPrefix(prompt, "/") && !strings.Contains(strings.Fields(prompt)[0][1:], "/") {
		return // A slash command that the client did not know.
	}
	if shared, changes := r.topic.Changes(prompt); changes && r.context.tokens >= worthDropping {
		r.drift = &drift{turn: len(r.turns), shared: shared, carried: r.context, starter: r.starter(prompt, branch)}
	}
	r.topic.LearnPrompt(prompt)
}

func (r *Review) starter(prompt, branch string) string {
	where := r.place.root
	if branch != "" && branch != "HEAD" {
		where += ", on the branch " + branch
	}
	return redact.Cut(strings.TrimSpace(redact.Text(prompt)), starterLength) + "\n\n" +
		redact.Line("This is a new task in "+where+".", 400) + " Nothing of the earlier conversation is needed."
}

// Drift describes the latest prompt if it has changed the topic, and is otherwise nil.
func (r *Review) Drift(prices *price.List) *state.Drift {
	d := r.drift
	if d == nil {
		return nil
	}
	return &state.Drift{
		Turn: d.turn, SharedPercent: d.shared, Starter: d.starter,
		CarryTokens: d.carried.tokens, CarryUSD: prices.Estimate(d.carried.class, state.Tokens{CacheRead: d.carried.tokens}),
	}
}
