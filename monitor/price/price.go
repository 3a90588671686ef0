// Package price turns tokens into list-price dollars.
package price

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/assets"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ultrafast follows the id of a model that ran in OpenAI's tier of that name.
const ultrafast = ":ultrafast"

// Rates is the price of one model, in dollars for a million tokens.
type Rates struct {
	Input        *float64 `toml:"input"`
	Output       *float64 `toml:"output"`
	CacheRead    *float64 `toml:"cache_read"`
	CacheWrite5m *float64 `toml:"cache_write_5m"`
	CacheWrite1h *float64 `toml:"cache_write_1h"`
	// Fast multiplies every rate in fast mode, and Long for a prompt of over LongAbove tokens.
	Fast      float64 `toml:"fast"`
	Long      float64 `toml:"long"`
	LongAbove int64   `toml:"long_above"`
	// LongOutput takes the place of Long for the output.
	LongOutput float64 `toml:"long_output"`
	// Ultrafast multiplies every rate for the model's id with ":ultrafast" after it.
	Ultrafast float64 `toml:"ultrafast"`
	Window    int64   `toml:"window"`
	// Offered lists the model among those to switch to, though it is not the newest of a family.
	Offered bool `toml:"offered"`
}

// Check says what is wrong with rates that a user wrote.
func (r Rates) Check() error {
	if r.Input == nil || r.Output == nil {
		return errors.New("needs both input and output")
	}
	for _, rate := range []*float64{r.Input, r.Output, r.CacheRead, r.CacheWrite5m, r.CacheWrite1h, &r.Fast, &r.Long, &r.LongOutput, &r.Ultrafast} {
		if rate != nil && !(*rate >= 0 && *rate < 1e6) { // This form also catches NaN.
			return fmt.Errorf("has a rate of %v", *rate)
		}
	}
	if r.LongAbove < 0 || (r.LongAbove%BandTokens != 0 && r.LongAbove != OddThreshold) {
		return fmt.Errorf("needs a long_above that is a multiple of %d, or %d", BandTokens, OddThreshold)
	}
	return nil
}

// or gives a cache rate, or its usual multiple of the input rate.
func (r Rates) or(rate *float64, multiple float64) float64 {
	if rate != nil {
		return *rate
	}
	return *r.Input * multiple
}

// List is the built-in prices with the user's own. It never changes once it is made.
//
// A price is the model's rate for each kind of token, multiplied for fast mode, a long prompt and a
// regional endpoint. A model that is not listed has no price: it is never priced like a relative.
type List struct {
	AsOf      time.Time        `toml:"as_of"`
	WebSearch float64          `toml:"web_search"`
	Regional  float64          `toml:"regional"`
	Families  []string         `toml:"families"`
	Models    map[string]Rates `toml:"models"`
	aliases   map[string]string
}

// openAIHeading starts the last part of the built-in list, which only those who use such a model pay to read.
const openAIHeading = "\n[openai]\n"

var builtIn = sync.OnceValue(func() List {
	text, _, _ := bytes.Cut(assets.Prices, []byte(openAIHeading))
	return mustParse[List](text)
})

var openAI = sync.OnceValue(func() map[string]Rates {
	_, text, _ := bytes.Cut(assets.Prices, []byte(openAIHeading))
	return mustParse[map[string]Rates](text)
})

func mustParse[T any](text []byte) (value T) {
	if err := toml.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}

// NewList adds the user's rates and aliases to the built-in list.
func NewList(own map[string]Rates, aliases map[string]string) *List {
	list := builtIn()
	list.Models = maps.Clone(list.Models)
	list.aliases = aliases
	maps.Copy(list.Models, own)
	return &list
}

// Cost prices requests of one class. It reports false for a model that has no price.
func (l *List) Cost(class Class, tokens state.Tokens, searches int64) (usd float64, priced bool) {
	rates, regional, priced := l.find(class.Model)
	if !priced {
		return 0, false
	}
	prompt := float64(tokens.Input)**rates.Input +
		float64(tokens.CacheRead)*rates.or(rates.CacheRead, 0.1) +
		float64(tokens.CacheWrite5m)*rates.or(rates.CacheWrite5m, 1.25) +
		float64(tokens.CacheWrite1h)*rates.or(rates.CacheWrite1h, 2)
	output := float64(tokens.Output) * *rates.Output
	if rates.LongAbove > 0 && class.isOver(rates.LongAbove) {
		prompt *= cmp.Or(rates.Long, 1)
		output *= cmp.Or(rates.LongOutput, rates.Long, 1)
	}
	usd = (prompt + output) / 1e6
	switch {
	case class.Fast:
		usd *= cmp.Or(rates.Fast, 1)
	case strings.HasSuffix(class.Model, ultrafast):
		usd *= cmp.Or(rates.Ultrafast, 1)
	}
	if regional || class.Region == "us" || class.Region == bedrockRegion {
		usd *= l.Regional
	}
	return usd + float64(searches)*l.WebSearch, true
}

// Estimate is Cost for one request, and nil for a model that has no price.
func (l *List) Estimate(class Class, tokens state.Tokens) *float64 {
	class.Band = Band(tokens.Prompt())
	if usd, priced := l.Cost(class, tokens, 0); priced {
		return &usd
	}
	return nil
}

// Rewrite prices writing a context to a cache of that lifetime.
func (l *List) Rewrite(class Class, context int64, lifetime time.Duration) *float64 {
	if lifetime >= time.Hour {
		return l.Estimate(class, state.Tokens{CacheWrite1h: context})
	}
	return l.Estimate(class, state.Tokens{CacheWrite5m: context})
}

// Window is the model's context window, or 0 when it is unknown.
func (l *List) Window(model string) int64 {
	if strings.HasSuffix(strings.ToLower(model), "[1m]") {
		return 1_000_000
	}
	rates, _, _ := l.find(model)
	return rates.Window
}

// Newest gives the id of the highest version of a family, such as "opus", or nothing.
func (l *List) Newest(family string) (newest string) {
	highest := ""
	for _, id := range slices.Sorted(maps.Keys(l.Models)) {
		itsFamily, version := state.SplitModel(id)
		if itsFamily == family && semver.Compare("v"+version, highest) > 0 && Canonical(id) == id {
			newest = id
			highest = "v" + version
		}
	}
	return newest
}

// Offered lists the models that a session can switch to, dearest first: the newest of each of the
// Families, and those that the user has marked.
func (l *List) Offered() []state.Model {
	newest := map[string]bool{}
	for _, family := range l.Families {
		newest[l.Newest(family)] = true
	}
	var models []state.Model
	for id, r := range l.Models {
		if r.Offered || newest[id] {
			models = append(models, state.Model{ID: id, Input: *r.Input, Output: *r.Output, CacheRead: r.or(r.CacheRead, 0.1), Window: r.Window})
		}
	}
	slices.SortFunc(models, func(a, b state.Model) int { return cmp.Or(cmp.Compare(b.Output, a.Output), cmp.Compare(a.ID, b.ID)) })
	return models
}

func (l *List) find(model string) (rates Rates, regional, found bool) {
	model = cmp.Or(l.aliases[model], model)
	if rates, found = l.listed(model); found {
		return rates, false, true
	}
	if usual, _ := l.listed(strings.TrimSuffix(model, ultrafast)); usual.Ultrafast > 0 {
		return usual, false, true
	}
	id, regional := parse(model)
	rates, found = l.Models[id]
	return rates, regional, found
}

// listed gives the rates of exactly that id.
func (l *List) listed(model string) (rates Rates, found bool) {
	rates, found = l.Models[model]
	if !found && strings.HasPrefix(model, "gpt-") {
		rates, found = openAI()[model]
	}
	return rates, found
}
