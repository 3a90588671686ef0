package bridge

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// policy is all that the mod is told. A guard that is off is left out.
type policy struct {
	Dir      Folder           `json:"dir"`
	Program  string           `json:"program"`
	Places   []string         `json:"places"`
	Agents   *agentsPolicy    `json:"agents,omitempty"`
	Secrets  bool             `json:"secrets,omitzero"`
	Rewrites []config.Rewrite `json:"rewrites,omitempty"`
	Pasted   *pastedPolicy    `json:"pasted,omitempty"`
	Facts    bool             `json:"facts,omitzero"`
	Threads  bool             `json:"threads,omitzero"`
	Band     *bandPolicy      `json:"band,omitempty"`
	Masking  redact.Rules     `json:"masking"`
}

type agentsPolicy struct {
	Models  []string `json:"models"`
	Percent float64  `json:"percent"`
}

type pastedPolicy struct {
	Instruction string   `json:"instruction"`
	Words       []string `json:"words"`
}

type bandPolicy struct {
	ArmMS int64 `json:"arm_ms"`
}

// dashRules leave no space before the comma, none at the end of a line, and indentation as it was.
func dashRules(skip []string) []config.Rewrite {
	return []config.Rewrite{
		{Pattern: `(?<![ \t])[ \t]*—+[ \t]*(?=\r?\n)`, Replacement: ",", Skip: skip},
		{Pattern: `(?:(?<=\S)[ \t]*)?—+[ \t]*`, Replacement: ", ", Skip: skip},
	}
}

func (f Folder) policy(settings *config.Config, program string) policy {
	guards := settings.Guards
	p := policy{
		Dir: f, Program: program, Places: slices.Sorted(maps.Keys(Places())), Masking: redact.Definition(),
		Secrets: guards.Secrets, Facts: guards.Facts, Threads: guards.Threads,
	}
	if guards.Agents {
		p.Agents = &agentsPolicy{Models: each(guards.AgentModels, strings.ToLower), Percent: guards.AgentsPercent}
	}
	if guards.Dashes {
		p.Rewrites = dashRules(guards.DashesSkip)
	}
	p.Rewrites = slices.Concat(p.Rewrites, guards.Rewrites)
	for i, rule := range p.Rewrites {
		p.Rewrites[i].Skip = each(rule.Skip, pathPattern)
	}
	if guards.Pasted {
		p.Pasted = &pastedPolicy{Instruction: guards.PastedInstruction, Words: each(guards.PastedWords, wordPattern)}
	}
	if guards.Band {
		p.Band = &bandPolicy{ArmMS: settings.Actions.ArmFor.Milliseconds()}
	}
	return p
}

// each converts the items that are not blank. It never gives nil, which would reach the mod as null.
func each(items []string, convert func(string) string) []string {
	converted := []string{}
	for _, item := range items {
		if item = strings.TrimSpace(item); item != "" {
			converted = append(converted, convert(item))
		}
	}
	return converted
}

// pathPattern turns a glob into a regular expression for whole names anywhere in a path.
func pathPattern(glob string) string {
	glob = strings.Trim(strings.TrimLeft(strings.ReplaceAll(glob, `\`, "/"), "~"), "/")
	wildcards := strings.NewReplacer(`\*\*/`, `(?:.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)
	return `(?:^|/)` + wildcards.Replace(regexp.QuoteMeta(strings.TrimPrefix(glob, "./"))) + `(?:/|$)`
}

func wordPattern(word string) string {
	return `(?:^|\W)` + strings.ReplaceAll(regexp.QuoteMeta(word), `\*`, `\w*`) + `(?:\W|$)`
}
