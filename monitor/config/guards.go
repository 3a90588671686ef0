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
	ArmFor       Duration `toml:"arm_for" rare:"true" min:"1s" label:"Compact waits {} for a second press"`
	HandoffRules string   `toml:"handoff_rules" label:"Rules that open every handoff" help:"A handoff is the text that lets a fresh session carry on."`
}

// Guards is the [guards] section. Each switch has the name of one of state.Guards.
type Guards struct {
	Agents        bool     `toml:"agents" label:"Refuse costly subagents"`
	AgentModels   []string `toml:"agents_models" under:"agents" label:"Refuse those on these models" help:"Put any part of a model's id on each line."`
	AgentsPercent float64  `toml:"agents_percent" under:"agents" unit:"%" min:"1" max:"100" label:"Refuse all once {} of the 5-hour limit is used"`

	Secrets bool `toml:"secrets" label:"Hide keys and tokens from Claude, in files and in the output of commands"`

	Dashes     bool     `toml:"dashes" label:"Turn em dashes into commas in the files that Claude writes"`
	DashesSkip []string `toml:"dashes_skip" under:"dashes" label:"Leave these paths alone" help:"Put one on each line, such as *.json or docs/legal."`

	Pasted            bool     `toml:"pasted" label:"Have Claude weigh a review that I paste, before it acts on it"`
	PastedInstruction string   `toml:"pasted_instruction" under:"pasted" label:"Attach this instruction to my prompt"`
	PastedWords       []string `toml:"pasted_words" under:"pasted" rare:"true" label:"Take a long prompt for a review if it holds one of these words" help:"Put one on each line. A * stands for any ending."`

	Answers bool `toml:"answers" label:"Let me answer permission prompts and questions from Pitwall"`

	Facts   bool `toml:"facts" label:"Tell Claude the current branch, issue, pull request and dev server"`
	Threads bool `toml:"threads" label:"Let Claude read the open review comments of its pull request"`
	Band    bool `toml:"band" label:"Show Pitwall's figures in a band above Claude Code's prompt box"`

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
		return "guards.pasted_instruction", errors.New("must not be empty while guards.pasted is true")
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
