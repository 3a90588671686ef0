package price

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// suffix matches what follows a model's name and leaves its price alone: a date, a Vertex or Bedrock
	// version, a gateway's switch for thinking, or "[1m]". Any other, such as "-fast" or ":free", stays.
	suffix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(-thinking)?(-v\d+)?(-\d{8}|-latest)?(-v\d+(:\d+)?)?([-:]thinking)?(@.*)?(\[.*\])?$`)
	})
	// provider matches what may come before "claude-": a route, or the name of a seller. After any other
	// word the rest may only say what a model was trained on, as in "qwen3-claude-4.5-opus".
	provider = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[/:,]|(anthropic|aws|azure|bedrock|databricks|vertex)[-._]+)$`)
	})
	// familyAndVersion matches the two in either order.
	familyAndVersion = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:([a-z]+)-(\d+(?:-\d+)?)|(\d+(?:-\d+)?)-([a-z]+))$`)
	})
)

// Canonical gives the id under which a model is listed, without its provider's prefix or a date.
// An id that does not name a Claude model stays as it is.
func Canonical(model string) string {
	id, _ := parse(model)
	return id
}

// parse also reports whether the id names a Bedrock endpoint that costs the regional premium.
func parse(model string) (id string, regional bool) {
	prefix, name, found := strings.Cut(strings.ToLower(model), "claude-")
	if !found || !provider().MatchString(prefix) {
		return model, false
	}
	name = name[:suffix().FindStringIndex(name)[0]]
	id = "claude-" + inListedOrder(strings.ReplaceAll(name, ".", "-"))
	inOneRegion := strings.HasSuffix(prefix, ".anthropic.") && !strings.HasSuffix(prefix, "global.anthropic.")
	return id, inOneRegion && hasRegionalPremium(id)
}

// inListedOrder puts a family and a version as Anthropic does: "3-7-sonnet", but "sonnet-4-6".
func inListedOrder(name string) string {
	match := familyAndVersion().FindStringSubmatch(name)
	if match == nil {
		return name
	}
	family := match[1] + match[4]
	version := strings.TrimSuffix(match[2]+match[3], "-0")
	if major, _, _ := strings.Cut(version, "-"); major == "3" {
		return version + "-" + family
	}
	return family + "-" + version
}

// hasRegionalPremium is false for the models from before regional endpoints cost more.
func hasRegionalPremium(id string) bool {
	return !strings.HasPrefix(id, "claude-3") && !slices.Contains([]string{"claude-sonnet-4", "claude-opus-4", "claude-opus-4-1"}, id)
}
