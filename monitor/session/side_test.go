package session

import (
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func TestACompactionReadsTheCacheOfTheModelThatPitwallSwitchedFrom(t *testing.T) {
	const chosen = "claude-sonnet-5-6"
	for name, c := range map[string]struct {
		then       func(*play)
		usd, label string
	}{
		"at once":        {func(*play) {}, "$0.08", "Compact"},
		"once it is old": {func(p *play) { p.Wait(61 * time.Minute) }, "$2.10", "Compact (cold ≈ $2.10)"},
		"after an answer of the chosen model": {func(p *play) {
			p.Model = chosen
			p.Prompt("go on")
			p.Say("done")
		}, "$2.10", "Compact (cold ≈ $2.10)"},
	} {
		p := newPlay(t)
		p.Context = 420_000
		p.Prompt("go")
		p.Say("done")
		p.Reported = client.Reported{At: p.At.Add(time.Second), Model: chosen, SideModel: p.Model}
		c.then(p)
		cache := p.now().Cache
		if usd, label := words.USD(*cache.ForkUSD()), words.CompactLabel(cache); usd != c.usd || label != c.label {
			t.Errorf("%s: got %s and %q, want %s and %q", name, usd, label, c.usd, c.label)
		}
	}
}
