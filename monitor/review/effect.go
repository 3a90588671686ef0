package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/review/bash"
	"github.com/pitwall-tray/pitwall/monitor/review/results"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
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
	by     uint64
	run    *run
	isTest bool
}

func (t *trail) shellEffects(use transcript.ToolUse, result transcript.ToolResult) (effects []effect) {
	script := bash.Read(use.Input().Command, t.dir, t.place.homeDir())
	if len(script.Acts) > 0 {
		effects = t.actEffects(script, use, result)
	}
	if names := testFilesIn(strings.Join(slices.Concat(script.Calls...), " ")); len(names) > 0 && !result.IsError {
		effects = append(effects, effect{kind: saw, names: names})
	}
	return effects
}

func (t *trail) actEffects(script bash.Script, use transcript.ToolUse, result transcript.ToolResult) (effects []effect) {
	output := result.Text()
	code, ended := result.ExitCode(output)
	runs := t.runs(script, output, code, ended)
	red := slices.ContainsFunc(runs, func(r *run) bool { return r != nil && r.failed() })
	// When the only program of a command fails, it has done nothing.
	failed := code != 0 && len(slices.DeleteFunc(slices.Clone(script.Calls), func(call []string) bool { return call[0] == "cd" })) <= 1

	for _, act := range script.Acts {
		switch {
		case act.Kind == bash.Test || act.Kind == bash.MayTest:
			r := runs[0]
			if runs = runs[1:]; r == nil {
				continue
			}
			if r.silent() && ended {
				t.await(awaited{source: sourceOf(act, result, output), by: xxhash.Sum64String(use.ID), run: r, isTest: act.Kind == bash.Test})
			}
			if act.Kind == bash.Test && ended || !r.silent() {
				effects = append(effects, testEffects(r, output)...)
			}
		case !ended, act.IfGreen && red:
		case act.Kind >= bash.UpdateSnapshots:
			effects = append(effects, effect{kind: usedGit, act: act.Kind, detail: strings.Clone(act.Detail), attempt: failed})
		case !failed && !complained(output, act.Path):
			effects = append(effects, t.shellChange(act))
		}
	}
	return effects
}

// runs gives what came of each act that may run tests. Several acts share one output, which is told
// apart only when they are the same command; otherwise the last stands for all, and the rest are nil.
func (t *trail) runs(script bash.Script, output string, code int, ended bool) []*run {
	acts := slices.DeleteFunc(slices.Clone(script.Acts), func(act bash.Act) bool { return act.Kind != bash.Test && act.Kind != bash.MayTest })
	if len(acts) == 0 {
		return nil
	}
	runs, speaker := make([]*run, len(acts)), len(acts)-1
	for i, act := range acts {
		if act.Kind == bash.Test {
			speaker = i
		}
	}
	read := results.Read(output, acts[speaker].Kind == bash.Test)
	same := !slices.ContainsFunc(acts, func(act bash.Act) bool { return act.Detail != acts[0].Detail })
	if each := len(read.Results) / len(acts); same && each > 0 && len(read.Results)%len(acts) == 0 {
		for i, act := range acts {
			runs[i] = t.newRun(act.Detail, read.Results[i*each:(i+1)*each])
		}
	} else {
		runs[speaker] = t.newRun(acts[speaker].Detail, read.Results)
	}

	last := runs[speaker]
	cut := script.Filtered || script.Head > 0 && strings.Count(strings.TrimSpace(output), "\n")+1 >= script.Head
	last.unsure = !ended || read.Piecemeal && cut || code != 0 && script.TestsDecide
	// A shell gives 126 and up for a program that did not start, or that was killed.
	last.exited = script.TestsDecide && code > 0 && code < 126 && last.silent() && read.Results == nil
	return runs
}

func testEffects(r *run, output string) []effect {
	effects := []effect{{kind: tested, run: r}}
	if r.Red() {
		effects = append(effects, effect{kind: saw, names: testFilesIn(output)})
	}
	return effects
}

func sourceOf(act bash.Act, result transcript.ToolResult, output string) string {
	if act.Path != "" {
		return path.Base(act.Path)
	}
	return strings.Clone(cmp.Or(transcript.BackgroundID(output), result.Outcome().ShellID))
}

func (t *trail) await(a awaited) {
	if a.source != "" {
		t.awaited = slices.DeleteFunc(t.awaited, func(old awaited) bool { return old.source == a.source })
		t.awaited = append(t.awaited[max(len(t.awaited)-maxAwaited+1, 0):], a)
	}
}

// lateResult reads the output of an awaited run, if a call has now shown it.
func (t *trail) lateResult(at int, output string) []effect {
	a := t.awaited[at]
	r := t.newRun(a.run.command, results.Read(output, a.isTest).Results)
	if r.silent() {
		return nil
	}
	r.replaces = a.run
	t.awaited = slices.Delete(t.awaited, at, at+1)
	return testEffects(r, output)
}

// complained reports whether a program said that it could not touch a file.
func complained(output, file string) bool {
	for line := range strings.Lines(head(output, 8<<10)) {
		if program, rest, _ := strings.Cut(line, ": "); len(program) <= len("/usr/bin/bash") && strings.Contains(rest, path.Base(file)) &&
			(strings.Contains(rest, "No such file") || strings.Contains(rest, "ermission denied") || strings.Contains(rest, "not permitted") || strings.HasPrefix(rest, "cannot ")) {
			return true
		}
	}
	return false
}
