package bridge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	policyFile = "hooks/policy.ts"
	policyMark = "export const policy: Policy = "
)

// policy is all that the mod is told. A guard that is off is left out.
type policy struct {
	Dir Folder `json:"dir"`
	// Settings is the config.toml that the mod was connected with. No other may change its guards.
	Settings string   `json:"settings"`
	Program  string   `json:"program"`
	Places   []string `json:"places"`
	// Files are those of the mod's folder that Pitwall wrote. All others are the user's.
	Files []string `json:"files"`

	Agents  *agentsPolicy `json:"agents,omitempty"`
	Secrets bool          `json:"secrets,omitzero"`
	// RefuseMasks stays set after the secrets guard is off, since conversations still hold its masks.
	RefuseMasks bool             `json:"refuse_masks,omitzero"`
	Rewrites    []config.Rewrite `json:"rewrites,omitempty"`
	Pasted      *pastedPolicy    `json:"pasted,omitempty"`
	Answers     bool             `json:"answers,omitzero"`
	Facts       bool             `json:"facts,omitzero"`
	Threads     bool             `json:"threads,omitzero"`
	Band        *bandPolicy      `json:"band,omitempty"`
}

// installedPolicy is the zero policy where none can be read.
func installedPolicy(account string) (p policy) {
	text, _ := os.ReadFile(filepath.Join(modDir(account), policyFile))
	_, literal, _ := bytes.Cut(text, []byte(policyMark))
	_ = json.Unmarshal(literal, &p)
	return p
}

// source gives the text of policyFile, from the placeholder that the mod's source has.
func (p policy) source(placeholder []byte) ([]byte, error) {
	head, _, _ := bytes.Cut(placeholder, []byte(policyMark))
	literal, err := json.MarshalIndent(struct {
		policy
		Masking redact.Rules `json:"masking"`
	}{p, redact.Definition()}, "", "  ")
	return fmt.Appendf(nil, "%s%s%s\n", head, policyMark, literal), err
}

// guardsOn names the guards that the policy has on.
func (p policy) guardsOn() []string {
	dashes := len(p.Rewrites) > 0 && p.Rewrites[0].Pattern == dashRules(nil)[0].Pattern
	on := map[string]bool{
		"agents": p.Agents != nil, "secrets": p.Secrets, "dashes": dashes, "pasted": p.Pasted != nil,
		"answers": p.Answers, "facts": p.Facts, "threads": p.Threads, "band": p.Band != nil,
	}
	return slices.DeleteFunc(slices.Clone(state.Guards), func(name string) bool { return !on[name] })
}

// GuardsOn names the guards that are on in the mod of any of the config folders.
func GuardsOn(accounts []string) (names []string) {
	for _, account := range accounts {
		if !InWSL(account) {
			names = append(names, installedPolicy(account).guardsOn()...)
		}
	}
	return names
}

// followsOthers reports whether the mod was connected with other settings than those in file.
func (p policy) followsOthers(file string) bool {
	if p.Settings == "" {
		// Version 0.1.0 did not record them. Its guards can only have come from a file that exists.
		return len(p.guardsOn()) > 0 && !exists(file)
	}
	return p.Settings != file && !sameFile(p.Settings, file)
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

// policy gives what the settings ask of a mod that has the installed policy now.
func (f Folder) policy(settings *config.Config, program string, installed policy) policy {
	guards := settings.Guards
	p := policy{
		Dir: f, Settings: settings.File, Program: program, Places: slices.Sorted(maps.Keys(Places())), Files: modFiles(),
		Secrets: guards.Secrets, RefuseMasks: guards.Secrets || installed.Secrets || installed.RefuseMasks,
		Answers: guards.Answers, Facts: guards.Facts, Threads: guards.Threads,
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
