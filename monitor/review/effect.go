package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/review/results"
	"github.com/pitwall-tray/pitwall/monitor/session"
)

// An effect is one thing that a finished call did.
type effect struct {
	kind effectKind
	// act, path and detail are those of a change or of what git did.
	act          bash.Kind
	path, detail string
	// attempt is set when the command failed.
	attempt bool
	edit    *edit
	run     *run
	// names are those of test files that are now known to exist.
	names []string
}

type effectKind uint8

const (
	changed effectKind = iota
	tested
	usedGit
	saw
)

// awaited is a test run whose output has gone to a file or to the background.
type awaited struct {
	// source is what a call that reads the output will mention.
	source string
	// by is the call that started it.
	by     string
	run    *run
	isTest bool
}

func (t *thread) shellEffects(call *session.Call) (effects []effect) {
	script := bash.Read(call.Input().Command, t.Dir, t.place.homeDir())
	if len(script.Acts) > 0 {
		effects = t.actEffects(script, call)
	}
	if names := testFilesIn(strings.Join(slices.Concat(script.Calls...), " ")); len(names) > 0 && !call.Result.IsError {
		effects = append(effects, effect{kind: saw, names: names})
	}
	return effects
}

func (t *thread) actEffects(script bash.Script, call *session.Call) (effects []effect) {
	output := call.Result.Text()
	outcome := call.Outcome()
	runs := t.runs(script, output, outcome.ExitCode, outcome.Exited)
	red := slices.ContainsFunc(runs, func(r *run) bool { return r != nil && r.failed() })
	// When the only program of a command fails, it has done nothing.
	programs := slices.DeleteFunc(slices.Clone(script.Calls), func(words []string) bool { return words[0] == "cd" })
	failed := outcome.ExitCode != 0 && len(programs) <= 1

	for _, act := range script.Acts {
		switch {
		case act.Kind == bash.Test || act.Kind == bash.MayTest:
			effects = append(effects, t.runEffects(runs[0], act, call)...)
			runs = runs[1:]
		case !outcome.Exited, act.IfGreen && red:
		case act.Kind >= bash.UpdateSnapshots:
			effects = append(effects, effect{kind: usedGit, act: act.Kind, detail: strings.Clone(act.Detail), attempt: failed})
		case !failed && !reportsFileError(output, act.Path):
			effects = append(effects, t.shellChange(act))
		}
	}
	return effects
}

// runEffects gives the effects of an act that may run tests, and awaits the output of one that showed none.
func (t *thread) runEffects(r *run, act bash.Act, call *session.Call) []effect {
	if r == nil {
		return nil
	}
	isTest := act.Kind == bash.Test
	exited := call.Outcome().Exited
	if r.silent() && exited {
		t.await(awaited{source: sourceOf(act, call), by: call.ID, run: r, isTest: isTest})
	}
	if r.silent() && (!isTest || !exited) {
		return nil
	}
	return testEffects(r, call.Result.Text())
}

// runs gives what came of each act that may run tests. Several acts share one output, which is told
// apart only when they are the same command; otherwise the last stands for all, and the rest are nil.
func (t *thread) runs(script bash.Script, output string, code int, ended bool) []*run {
	acts := slices.DeleteFunc(slices.Clone(script.Acts), func(act bash.Act) bool { return act.Kind != bash.Test && act.Kind != bash.MayTest })
	if len(acts) == 0 {
		return nil
	}
	runs := make([]*run, len(acts))
	deciding := len(acts) - 1
	for i, act := range acts {
		if act.Kind == bash.Test {
			deciding = i
		}
	}
	read := results.Read(output, acts[deciding].Kind == bash.Test)
	same := !slices.ContainsFunc(acts, func(act bash.Act) bool { return act.Detail != acts[0].Detail })
	if each := len(read.Results) / len(acts); same && each > 0 && len(read.Results)%len(acts) == 0 {
		for i, act := range acts {
			runs[i] = t.newRun(act.Detail, read.Results[i*each:(i+1)*each])
		}
	} else {
		runs[deciding] = t.newRun(acts[deciding].Detail, read.Results)
	}

	last := runs[deciding]
	fillsHead := script.Head > 0 && strings.Count(strings.TrimSpace(output), "\n")+1 >= script.Head
	missesParts := read.Piecemeal && (script.Filtered || fillsHead)
	statusDisagrees := code != 0 && script.TestsDecide
	last.unsure = !ended || missesParts || statusDisagrees
	// A shell gives 126 and up for a program that did not start, or that was killed.
	runnerFailed := script.TestsDecide && code > 0 && code < 126
	last.exited = runnerFailed && last.silent() && read.Results == nil
	return runs
}

func testEffects(r *run, output string) []effect {
	effects := []effect{{kind: tested, run: r}}
	if r.Red() {
		effects = append(effects, effect{kind: saw, names: testFilesIn(output)})
	}
	return effects
}

func sourceOf(act bash.Act, call *session.Call) string {
	if act.Path != "" {
		return path.Base(act.Path)
	}
	return call.Outcome().ShellID
}

func (t *thread) await(a awaited) {
	if a.source != "" {
		t.awaited = slices.DeleteFunc(t.awaited, func(old awaited) bool { return old.source == a.source })
		t.awaited = append(t.awaited[max(len(t.awaited)-maxAwaited+1, 0):], a)
	}
}

// lateResult reads the output of an awaited run, if a call has now shown it.
func (t *thread) lateResult(at int, output string) []effect {
	a := t.awaited[at]
	r := t.newRun(a.run.command, results.Read(output, a.isTest).Results)
	if r.silent() {
		return nil
	}
	r.replaces = a.run
	t.awaited = slices.Delete(t.awaited, at, at+1)
	return testEffects(r, output)
}

var refusals = []string{"No such file", "Permission denied", "permission denied", "not permitted"}

// reportsFileError reports whether a program said that it could not touch a file.
func reportsFileError(output, file string) bool {
	for line := range strings.Lines(head(output, 8<<10)) {
		program, rest, _ := strings.Cut(line, ": ")
		aboutFile := len(program) <= len("/usr/bin/bash") && strings.Contains(rest, path.Base(file))
		refuses := strings.HasPrefix(rest, "cannot ") || slices.ContainsFunc(refusals, func(words string) bool { return strings.Contains(rest, words) })
		if aboutFile && refuses {
			return true
		}
	}
	return false
}
