package price

import (
	"cmp"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// BandTokens is the step in which prompt sizes are told apart, so that sums of requests can still
// be priced: a long-prompt rate starts at a multiple of it.
const BandTokens = 100_000

// OddThreshold is where OpenAI's long-prompt rates start, which is at no multiple of BandTokens. The
// prompts between it and the next multiple have it as their Band.
const OddThreshold = 272_000

// bedrockRegion is the Region of a request that went to one of Bedrock's regional endpoints.
const bedrockRegion = "bedrock"

// Class is all that the price of a request depends on, beside its counts.
type Class struct {
	Model string
	Fast  bool
	// Region is where inference was pinned, such as "us".
	Region string
	// Band is the result of Band for the request's prompt.
	Band int64
}

// Band says how many whole steps of BandTokens a prompt is longer than.
func Band(prompt int64) int64 {
	steps := max(prompt-1, 0) / BandTokens
	if prompt > OddThreshold && steps == OddThreshold/BandTokens {
		return OddThreshold
	}
	return steps
}

// isOver reports whether the prompts of the class are longer than a threshold.
func (c Class) isOver(tokens int64) bool {
	if c.Band == OddThreshold {
		return OddThreshold >= tokens
	}
	return c.Band*BandTokens >= tokens
}

// ClassOf gives the class of a recorded response.
func ClassOf(r *client.Response) Class {
	class := Class{Model: r.Model, Fast: r.Fast, Region: r.Region, Band: Band(r.LastPass().Prompt())}
	// Bedrock answers with the plain id, so only the request shows the endpoint.
	if strings.Contains(r.RequestedModel, ".anthropic.") {
		if _, regional := parse(r.RequestedModel); regional {
			class.Region = cmp.Or(class.Region, bedrockRegion)
		}
	}
	return class
}
