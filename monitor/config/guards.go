package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// Actions is the [actions] section.
type Actions struct {
	ArmFor       Duration `toml:"arm_for" min:"1s" label:"Compact stays armed for"`
	HandoffRules string   `toml:"handoff_rules" label:"Standing rules" help:"Every handoff opens with this text."`
}

// Guards is the [guards] section. Each switch has the name of one of state.Guards.
type Guards struct {
	Agents        bool     `toml:"agents" label:"Refuse costly subagents" help:"Like every guard, it works in connected sessions."`
	AgentModels   []string `toml:"agents_models" label:"Subagents on these models" help:"Any part of a model's id, one on each line."`
	AgentsPercent float64  `toml:"agents_percent" unit:"%" min:"1" max:"100" label:"All subagents once the 5-hour window is at"`

	Secrets bool `toml:"secrets" label:"Hide secrets from Claude" help:"Masks keys and tokens in tool output and mentioned files."`

	Dashes     bool     `toml:"dashes" label:"Turn em dashes into commas" help:"In the text that Claude writes to files."`
	DashesSkip []string `toml:"dashes_skip" label:"Except in these paths" help:"Such as *.json or docs/legal, one on each line."`

	Pasted            bool     `toml:"pasted" label:"Attach an instruction to a pasted review"`
	PastedInstruction string   `toml:"pasted_instruction" label:"The instruction"`
	PastedWords       []string `toml:"pasted_words" label:"Words that mark a review" help:"One on each line; * stands for any ending."`

	Facts   bool `toml:"facts" label:"Tell Claude the branch, issue, PR and dev server"`
	Threads bool `toml:"threads" label:"Let Claude read the open review threads"`
	Band    bool `toml:"band" label:"Show Pitwall's figures above the prompt"`

	// Rewrites apply to the text that Claude writes to files, as the dashes guard does.
	Rewrites []Rewrite `toml:"rewrites"`

	// switchedOff names the guards that the file sets to false.
	switchedOff []string
}

// Rewrite is one [[guards.rewrites]] rule.
type Rewrite struct {
	Pattern     string   `toml:"pattern" json:"pattern"`
	Replacement string   `toml:"replacement" json:"replacement"`
	Skip        []string `toml:"skip" json:"skip"`
}

func defaultActions() Actions { return Actions{ArmFor: Duration{6 * time.Second}} }

func defaultGuards() Guards {
	return Guards{
		AgentModels: []string{"opus", "fable"}, AgentsPercent: 85,
		PastedInstruction: "This prompt holds a review that the user pasted from elsewhere. Compare it with your own view: " +
			"say where you agree, where you do not, and why. Do not act on it yet.",
		PastedWords: []string{
			"review*", "feedback", "finding*", "nit", "nits", "nitpick*", "LGTM", "suggestion*", "recommend*",
			"blocker*", "must fix", "severity", "verdict", "requested changes",
		},
	}
}

// KeepGuardsOn leaves the named guards on, but for those that the file sets to false. So only the
// user's own switch ends a guard, and never a file that was cut short, emptied or deleted.
func (c *Config) KeepGuardsOn(names []string) {
	for _, f := range c.fields() {
		if f.section == "guards" && slices.Contains(names, f.name) && !slices.Contains(c.Guards.switchedOff, f.name) {
			f.value.SetBool(true)
		}
	}
}

// guardsSwitchedOff names the guards that a good config.toml sets to false.
func guardsSwitchedOff(text string) (names []string) {
	if !strings.Contains(text, "false") {
		return nil
	}
	var file struct{ Guards map[string]any }
	_ = toml.Unmarshal([]byte(text), &file) // The text has been decoded once already.
	for name, value := range file.Guards {
		if value == false {
			names = append(names, strings.ToLower(name))
		}
	}
	slices.Sort(names)
	return names
}

// Protects reports whether a guard is on that keeps Claude from seeing or doing something.
func (g Guards) Protects() bool {
	return g.Secrets || g.Agents || g.Dashes || g.Pasted || len(g.Rewrites) > 0
}

// check returns the first key whose value makes no sense.
func (g Guards) check() (key string, err error) {
	if g.Pasted && strings.TrimSpace(g.PastedInstruction) == "" {
		return "guards.pasted_instruction", errors.New("must not be empty while the pasted guard is on")
	}
	for _, rule := range g.Rewrites {
		if err := checkPattern(rule.Pattern); err != nil {
			return "guards.rewrites", fmt.Errorf("cannot use the pattern %q: %w", rule.Pattern, err)
		}
	}
	return "", nil
}

// checkPattern accepts what Go, which checks it, and JavaScript, which runs it, read alike.
func checkPattern(pattern string) error {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	if compiled.MatchString("") {
		return errors.New("it matches an empty text")
	}
	tokens := regexp.MustCompile(`\\x\{|\(\?[^:<]|\[:\w+:\]|\\.`)
	for _, token := range tokens.FindAllString(pattern, -1) {
		isEscape := len(token) > 1 && token[0] == '\\'
		portable := isEscape && !strings.ContainsAny(token[1:2], "AzQCpP") && token != `\x{`
		if !portable {
			return fmt.Errorf("JavaScript would not read %s the same way", token)
		}
	}
	return nil
}
