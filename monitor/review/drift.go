package review

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// firstJudged is the first prompt that can change the topic.
	firstJudged = 3
	// sharedPercent is the least of its vocabulary that a prompt on the same topic shares.
	sharedPercent = 15
	starterLength = 8000
)

type drift struct {
	turn    int
	shared  float64
	carried contextSize
	starter string
}

func (r *Reader) judgeTopic(e *event) {
	if strings.HasPrefix(e.text, "/") && !strings.Contains(strings.Fields(e.text)[0][1:], "/") {
		return // A slash command that Claude Code did not know.
	}
	r.prompts++
	if shared, telling := r.topic.Shared(e.text); telling && shared < sharedPercent && r.prompts >= firstJudged {
		r.drift = &drift{turn: r.count, shared: shared, carried: r.context, starter: r.starter(e)}
	}
	r.topic.Learn(e.text)
}

func (r *Reader) starter(e *event) string {
	where := r.place.root
	if branch := e.from.branch; branch != "" && branch != "HEAD" {
		where += ", on the branch " + branch
	}
	return redact.Cut(strings.TrimSpace(redact.Text(e.text)), starterLength) + "\n\n" +
		redact.Line("This is a new task in "+where+".", 400) + " Nothing of the earlier conversation is needed."
}

// Drift describes the latest prompt if it has changed the topic, and is otherwise nil.
func (r *Reader) Drift(prices *price.List) *state.Drift {
	d := r.drift
	if d == nil {
		return nil
	}
	return &state.Drift{
		Turn: d.turn, SharedPercent: d.shared, Starter: d.starter,
		CarryTokens: d.carried.tokens, CarryUSD: prices.Estimate(d.carried.class, state.Tokens{CacheRead: d.carried.tokens}),
	}
}
