package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/session"
)

// A command is a call of a shell: what its text says, and what came of it.
type command struct {
	bash.Script
	client.Outcome
	id, output string
	// runs holds what came of each of the Acts that ran tests, at the same index.
	runs []*run
}

func (t *thread) shellEffects(call *session.Call) (effects []effect) {
	c := command{id: call.ID, Outcome: call.Outcome()}
	if call.Kind == client.RunsOtherShell {
		c.Script = bash.ReadPowerShell(call.Input().Command, t.Dir)
	} else {
		c.Script = bash.Read(call.Input().Command, t.Dir, t.place.homeDir())
	}
	if len(c.Acts) > 0 || slices.ContainsFunc(c.Calls, func(words []string) bool { return bash.Git(words) == "rev-parse" }) {
		c.output = call.Result.Text()
		t.place.learnTop(c.Script, c.output)
	}
	effects = t.actEffects(&c)
	if c.Opaque && (c.Exited || !wasRefused(call)) {
		effects = append(effects, effect{kind: unseen})
	}
	if names := testFilesIn(strings.Join(slices.Concat(c.Calls...), " ")); len(names) > 0 && !call.Result.IsError {
		effects = append(effects, effect{kind: saw, names: names})
	}
	return effects
}

// wasRefused tells, among the calls with no exit status, those that never began from those that were cut short.
func wasRefused(call *session.Call) bool {
	return !containsAny(head(call.Result.Text(), 200), "timed out", "nterrupted")
}

func (t *thread) actEffects(c *command) (effects []effect) {
	c.runs = t.runs(c)
	red := slices.ContainsFunc(c.runs, func(r *run) bool { return r != nil && r.failed() })
	// When the only program of a command fails, it has done nothing.
	programs := slices.DeleteFunc(slices.Clone(c.Calls), func(words []string) bool { return words[0] == "cd" })
	failed := c.ExitCode != 0 && len(programs) <= 1

	for i, act := range c.Acts {
		isGit := act.Kind == bash.SkipHooks || act.Kind == bash.ForcePush || act.Kind == bash.HardReset
		switch {
		case act.RunsTests():
			if c.Exited && c.reached(i) {
				effects = append(effects, t.savedScriptEffects(act.Detail)...)
			}
			effects = append(effects, t.runEffects(c, i)...)
		case !c.Exited, act.IfGreen && red:
		case !c.reached(i):
			if !isGit && act.Kind != bash.Make && !t.place.isScratch(act.Path) {
				effects = append(effects, effect{kind: unseen})
			}
		case act.Kind == bash.UpdateSnapshots:
			effects = append(effects, effect{kind: changed, act: act.Kind})
		case isGit:
			attempt := failed || (act.Kind == bash.ForcePush && strings.Contains(c.output, "failed to push"))
			effects = append(effects, effect{kind: usedGit, act: act.Kind, detail: strings.Clone(act.Detail), attempt: attempt})
		case !failed && !reportsFileError(c.output, act.Path):
			effects = append(effects, t.shellChange(act))
		}
	}
	return effects
}

// reached reports whether there is evidence that the act at an index took place.
func (c *command) reached(index int) bool {
	act := c.Acts[index]
	if c.ExitCode != 0 && c.lostItsWay() {
		return false
	}
	if act.Reach == bash.Always || (act.Reach == bash.OnSuccess && c.ExitCode == 0) {
		return true
	}
	// Tests that have spoken prove the links before them in a chain of &&.
	for later := index; later < len(c.Acts) && act.Reach == bash.OnSuccess && c.Acts[later].Reach == bash.OnSuccess; later++ {
		if c.runs[later] != nil && !c.runs[later].silent() {
			return true
		}
	}
	switch act.Kind {
	case bash.ForcePush:
		return containsAny(c.output, "(forced update)", "failed to push")
	case bash.HardReset:
		return strings.Contains(c.output, "HEAD is now at")
	case bash.SkipHooks:
		return gitReceipt().MatchString(c.output)
	case bash.Delete, bash.Clean:
		return removalReceipt().MatchString(c.output) && (act.Kind == bash.Clean || strings.Contains(c.output, path.Base(act.Path)))
	default:
		return false
	}
}

var (
	// gitReceipt is what git prints when it has committed or pushed.
	gitReceipt     = lazy.Regexp(`(?m)^\[\S+ (\(root-commit\) )?[0-9a-f]{7,}\] |^To \S+\r?\n.* -> `)
	removalReceipt = lazy.Regexp(`(?m)^(removed|Removing|rm) `)
)

// lostItsWay reports whether the command ended at a cd that failed.
func (c *command) lostItsWay() bool {
	output := strings.TrimSpace(c.output)
	last := output[strings.LastIndexByte(output, '\n')+1:]
	return strings.Contains(last, "cd:") && strings.Contains(strings.ToLower(last), "no such file")
}

var refusals = []string{"No such file", "Permission denied", "permission denied", "not permitted"}

// reportsFileError reports whether a program said that it could not touch a file.
func reportsFileError(output, file string) bool {
	for line := range strings.Lines(head(output, 8<<10)) {
		program, rest, _ := strings.Cut(line, ": ")
		aboutFile := len(program) <= len("/usr/bin/bash") && strings.Contains(rest, path.Base(file))
		if aboutFile && (strings.HasPrefix(rest, "cannot ") || containsAny(rest, refusals...)) {
			return true
		}
	}
	return false
}
