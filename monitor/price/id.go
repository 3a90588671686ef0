package price

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// suffix matches what follows a model's name: a date, a Vertex or Bedrock version, or "[1m]".
var suffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(-0)?(-v\d+)?(-\d{8}|-latest)?(-v\d+(:\d+)?)?(@.*)?(\[.*\])?$`)
})

// Canonical gives the id under which a model is listed, without its provider's prefix or a date.
// An id that does not name a Claude model stays as it is.
func Canonical(model string) string {
	id, _ := parse(model)
	return id
}

// parse also reports whether the id names a Bedrock endpoint that costs the regional premium.
func parse(model string) (id string, regional bool) {
	prefix, name, found := strings.Cut(strings.ToLower(model), "claude-")
	if !found {
		return model, false
	}
	id = "claude-" + strings.ReplaceAll(name[:suffix().FindStringIndex(name)[0]], ".", "-")
	return id, strings.HasSuffix(prefix, ".anthropic.") && !strings.HasSuffix(prefix, "global.anthropic.") && hasRegionalPremium(id)
}

// hasRegionalPremium is false for the models from before regional endpoints cost more.
func hasRegionalPremium(id string) bool {
	return !strings.HasPrefix(id, "claude-3") && !slices.Contains([]string{"claude-sonnet-4", "claude-opus-4", "claude-opus-4-1"}, id)
}
