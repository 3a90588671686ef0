package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/review/results"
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

// runs gives what came of the acts that may run tests, each at the index of its act. Several acts share
// one output, which is told apart only when they are the same command; otherwise the last stands for all.
func (t *thread) runs(c *command) []*run {
	runs := make([]*run, len(c.Acts))
	candidates := c.indexesOf(bash.Test)
	isTest := len(candidates) > 0
	if !isTest {
		candidates = c.indexesOf(bash.MayTest)
	}
	if len(candidates) == 0 {
		return runs
	}
	deciding := candidates[len(candidates)-1]
	var read results.Output
	if isTest || !c.Quotes { // Otherwise a summary may be that of an old log.
		read = results.Read(c.output, isTest)
	}

	same := !slices.ContainsFunc(candidates, func(i int) bool { return c.Acts[i].Detail != c.Acts[deciding].Detail })
	if each := len(read.Results) / len(candidates); same && each > 0 && len(read.Results)%len(candidates) == 0 {
		for n, i := range candidates {
			runs[i] = t.newRun(c.Acts[i].Detail, read.Results[n*each:(n+1)*each])
		}
	} else {
		runs[deciding] = t.newRun(c.Acts[deciding].Detail, read.Results)
	}

	last := runs[deciding]
	last.begun = read.Begun
	isLastTask := !slices.ContainsFunc(c.Acts[deciding+1:], bash.Act.RunsTests)
	statusDisagrees := c.ExitCode != 0 && (c.TestsDecide || !isTest)
	last.unsure = !c.Exited || c.mayHideFailure(read) || statusDisagrees || (read.TaskFailed && isLastTask)
	// A shell gives 126 and up for a program that did not start, or that was killed.
	runnerFailed := c.TestsDecide && c.ExitCode > 0 && c.ExitCode < 126
	runnerStarted := c.Acts[deciding].Reach == bash.Always && !c.lostItsWay()
	last.exited = runnerFailed && runnerStarted && last.silent() && read.Results == nil
	return runs
}

func (c *command) indexesOf(kind bash.Kind) (indexes []int) {
	for i, act := range c.Acts {
		if act.Kind == kind {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// mayHideFailure reports whether head, tail or grep could have taken away the line that tells of one.
func (c *command) mayHideFailure(read results.Output) bool {
	fillsHead := c.Head > 0 && strings.Count(strings.TrimSpace(c.output), "\n")+1 >= c.Head
	isSpread := read.Piecemeal || read.Beheaded || read.Unfinished
	return (fillsHead && (read.Piecemeal || read.Unfinished)) || (c.Filtered && isSpread) || (c.Tail && read.Beheaded)
}

// runEffects gives the effects of an act that may run tests, and awaits the output of one that showed none.
func (t *thread) runEffects(c *command, index int) []effect {
	r, act := c.runs[index], c.Acts[index]
	if r == nil {
		return nil
	}
	isTest := act.Kind == bash.Test
	if r.silent() && c.Exited {
		source := c.ShellID
		if act.Path != "" {
			source = path.Base(act.Path)
		}
		t.await(awaited{source: source, by: c.id, run: r, isTest: isTest})
	}
	// A runner that printed nothing counts, as an unknown run, unless it stood in a branch of its own.
	isExpected := isTest && c.Exited && (act.Reach != bash.Perhaps || strings.TrimSpace(c.output) != "")
	if r.silent() && !r.begun && !isExpected {
		return nil
	}
	return testEffects(r, c.output)
}

func testEffects(r *run, output string) []effect {
	effects := []effect{{kind: tested, run: r}}
	if r.Red() {
		r.unbuilt = results.Unbuilt(output)
		r.failures = results.Failures(output)
		effects = append(effects, effect{kind: saw, names: testFilesIn(output)})
	}
	return effects
}

func (t *thread) await(a awaited) {
	if a.source != "" {
		t.awaited = slices.DeleteFunc(t.awaited, func(old awaited) bool { return old.source == a.source })
		t.awaited = append(t.awaited[max(len(t.awaited)-maxAwaited+1, 0):], a)
	}
}

// lateResult reads the output of an awaited run, if a call has now shown it, perhaps in part.
func (t *thread) lateResult(at int, output string) []effect {
	a := t.awaited[at]
	read := results.Read(output, a.isTest)
	r := t.newRun(a.run.command, read.Results)
	if r.silent() {
		return nil
	}
	r.unsure = read.Beheaded || read.TaskFailed
	r.replaces = a.run
	t.awaited = slices.Delete(t.awaited, at, at+1)
	return testEffects(r, output)
}
