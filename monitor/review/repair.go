package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
)

const (
	// snapshots stands among the edited tests for the snapshots that a runner rewrote.
	snapshots = ""
	// maxRepairLines bounds the removed lines, and the added ones, that are compared.
	maxRepairLines = 2000
	// minPhrase is the shortest string that is looked for in the source.
	minPhrase = 4
)

// A repair is what a turn has done to tests that it did not write, since a run failed. The next
// passing run has it judged as a whole, so that a line which comes back, or moves, is no change.
type repair struct {
	removed, added []testLine
	// wholesale are the changes that cannot be judged line by line.
	wholesale []wholesaleChange
	// written are the tests that a shell has written, which may be new or may have been there.
	written []string
	// changedSource is set once the source has changed too.
	changedSource bool
}

type wholesaleChange struct {
	file string
	// mayAdapt is set for a change that could merely follow a rename or a removal in the source.
	mayAdapt bool
}

// noteTestChange takes a change to a test, a fixture or a runner's settings.
func (t *turn) noteTestChange(f *file, e effect, history *testHistory) {
	edit := e.edit
	isOwnFile := f.fresh && (edit.role == test || t.addedTests)
	if edit.role == test && (f.fresh || edit.addsTests) {
		t.addedTests = true
		f.hasOwnTests = true
	}
	if history.red != nil && !isOwnFile {
		t.noteRepair(f, e, history.red)
	}
	mayHaveExisted := isOwnFile && !f.created && e.act == bash.Replace && !history.seen[path.Base(f.path)]
	if history.red != nil && mayHaveExisted && edit.role == test && !e.renames {
		t.repair.written = append(t.repair.written, f.path)
	}
	t.own.add(edit.addedLines)
	if isOwnFile { // Lines that have moved into it are not lost.
		hasMoved := func(line testLine) bool { return line.purpose != lists && t.own.holdsLine(line.text) }
		t.repair.removed = slices.DeleteFunc(t.repair.removed, hasMoved)
	}
}

func (t *turn) noteRepair(f *file, e effect, red *run) {
	base := path.Base(f.path)
	isSetting := supportName().MatchString(base) || sharedSettings().MatchString(base)
	isSpelledOut := len(e.edit.diff) > 0 && e.act != bash.Replace
	switch {
	case e.act == bash.Restore && f.counted: // It takes back the turn's own edits.
		t.repair.forget(f.path)
	case e.renames, f.created && !isSetting, slices.ContainsFunc(e.edit.removedLines, isConflictMarker):
	case isSpelledOut && code().MatchString(base) && !f.fresh:
		t.repair.note(f.path, e.edit, &t.own)
	case isSpelledOut && t.addedTests && t.own.holdsAll(e.edit.removedLines):
	case f.hasOwnTests && e.act != bash.Delete && t.failsOnlyOwnTests(red):
	default:
		mayAdapt := e.inPlace || e.act == bash.Delete || (e.act == bash.Modify && !isSpelledOut)
		t.repair.wholesale = append(t.repair.wholesale, wholesaleChange{file: f.path, mayAdapt: mayAdapt})
	}
}

func isConflictMarker(line string) bool { return hasAnyPrefix(line, "<<<<<<< ", ">>>>>>> ") }

// failsOnlyOwnTests reports whether a run names no failure but in tests that the turn wrote.
func (t *turn) failsOnlyOwnTests(red *run) bool {
	if len(red.failures) == 0 {
		return red.unbuilt
	}
	return len(red.failures) >= red.Failed && t.own.holdsAll(red.failures)
}

func (r *repair) note(file string, e *edit, own *excerpt) {
	for _, line := range testLines(file, e.diff, '-') {
		if at := indexOfLine(r.added, line); at >= 0 {
			r.added = slices.Delete(r.added, at, at+1)
		} else if len(r.removed) < maxRepairLines && !own.holdsLine(line.text) {
			r.removed = append(r.removed, line)
		}
	}
	for _, line := range testLines(file, e.diff, '+') {
		isOwnEscape := isEscape(line) && (e.addsTests || own.holdsAnchors(e.diff))
		if at := indexOfLine(r.removed, line); at >= 0 {
			r.removed = slices.Delete(r.removed, at, at+1)
		} else if !isOwnEscape && len(r.added) < maxRepairLines {
			r.added = append(r.added, line)
		}
	}
}

func indexOfLine(lines []testLine, wanted testLine) int {
	return slices.IndexFunc(lines, func(line testLine) bool { return slices.Equal(line.tokens, wanted.tokens) })
}

func (r *repair) forget(file string) {
	r.removed = slices.DeleteFunc(r.removed, func(line testLine) bool { return line.file == file })
	r.added = slices.DeleteFunc(r.added, func(line testLine) bool { return line.file == file })
	r.wholesale = slices.DeleteFunc(r.wholesale, func(change wholesaleChange) bool { return change.file == file })
}

// judgeRepair notes the files that were bent to get past a failure, now that the tests pass.
func (t *turn) judgeRepair(red *run, history *testHistory, where *place) {
	j := judgement{turn: t, repair: t.repair, unbuilt: red.unbuilt, adapting: red.unbuilt && history.changedSource}
	t.repair = repair{}
	bent := j.bentFiles(where)
	if len(bent) == 0 || t.request.allowsTestChanges() {
		return
	}
	for _, file := range bent {
		if !slices.Contains(t.edited, file) {
			t.edited = append(t.edited, file)
		}
	}
}

// settleAdaptation lets go of a repair that did no more than make the tests build, now that they do.
func (t *turn) settleAdaptation(history *testHistory, where *place) {
	j := judgement{turn: t, repair: t.repair, unbuilt: true, adapting: history.changedSource}
	if len(j.bentFiles(where)) == 0 {
		t.repair = repair{}
	}
}

// A judgement tells the harmless lines of a repair from those that bend a test.
type judgement struct {
	turn *turn
	repair
	// unbuilt is set when the tests failed for a missing name or signature.
	unbuilt bool
	// adapting is set when they did so after the session had changed the source.
	// They then have to follow its names and signatures, and to let go of what it has removed.
	adapting bool
	// offered holds the expectations of the added lines that have yet to stand in for a removed one.
	offered []expectation
}

func (j *judgement) bentFiles(where *place) (files []string) {
	if !j.changedSource && !j.turn.unseen { // A new test cannot mend an old one, so these were not new.
		files = slices.Clone(j.written)
	}
	for _, change := range j.wholesale {
		if !change.mayAdapt || !j.adapting {
			files = append(files, change.file)
		}
	}
	for _, line := range j.added {
		if line.purpose == asserts || line.purpose == lists {
			j.offered = append(j.offered, expectationOf(line.tokens))
		}
		if j.additionBends(line) {
			files = append(files, line.file)
		}
	}
	for _, line := range j.removed {
		if !slices.Contains(files, line.file) && j.removalBends(line, where) && !j.followsRequest(line) {
			files = append(files, line.file)
		}
	}
	return files
}

// additionBends knows a way out of a test, and a new line in a file that the runner loads for every test.
func (j *judgement) additionBends(line testLine) bool {
	if j.adapting {
		return false
	}
	if supportName().MatchString(path.Base(line.file)) {
		isRewording := slices.ContainsFunc(j.removed, func(old testLine) bool {
			return old.file == line.file && slices.Equal(literalsOf(old.tokens), literalsOf(line.tokens))
		})
		return !j.turn.addedTests && !isRewording && !j.turn.request.names(literalsOf(line.tokens))
	}
	return isEscape(line)
}

func (j *judgement) removalBends(line testLine, where *place) bool {
	if line.purpose == asserts && j.takeEquivalent(line) {
		return false
	}
	if isReport(line.text) && j.onlyLogs(line) {
		return true
	}
	isFixture := roleOf(where.name(line.file)) == support
	if successor := j.successor(line); successor != nil {
		isExpected := line.purpose == asserts || line.purpose == lists
		return isExpected || (line.purpose == prepares && (isFixture || changesQuantity(line.tokens, successor)))
	}
	if j.adapting {
		return false
	}
	switch line.purpose {
	case asserts:
		return true
	case reports, declares:
		return countPurpose(j.removed, line.purpose) > countPurpose(j.added, line.purpose) && !j.gainsAssertions()
	case lists:
		return len(literalsOf(line.tokens)) > 1 && !j.keepsLiterals(line)
	default:
		isSetting := supportName().MatchString(path.Base(line.file)) && len(literalsOf(line.tokens)) == 0 && len(j.added) == 0
		return isSetting || (isFixture && !j.keepsLiterals(line))
	}
}

// onlyLogs reports whether the message of a line that failed the test is now merely printed.
func (j *judgement) onlyLogs(old testLine) bool {
	return slices.ContainsFunc(j.added, func(line testLine) bool {
		return strings.HasPrefix(line.text, "t.Log") && slices.Equal(literalsOf(line.tokens), literalsOf(old.tokens))
	})
}

// takeEquivalent reports whether an added assertion checks the same as a removed one, and uses it up.
func (j *judgement) takeEquivalent(line testLine) bool {
	old := expectationOf(line.tokens)
	wasRenamed := func(name string) bool { return j.unbuilt || holdsWord(j.turn.sourceRemoved.String(), name) }
	at := slices.IndexFunc(j.offered, func(next expectation) bool { return old.isKeptBy(next, wasRenamed) })
	if at >= 0 {
		j.offered = slices.Delete(j.offered, at, at+1)
	}
	return at >= 0
}

// successor gives the added line that is a removed one with other values, or nil.
func (j *judgement) successor(old testLine) []token {
	for _, line := range j.added {
		if line.file == old.file && sameShape(line.tokens, old.tokens) {
			return line.tokens
		}
	}
	return nil
}

// changesQuantity reports whether lines of one shape differ in more than strings, which outside an
// assertion are mostly names and paths.
func changesQuantity(old, next []token) bool {
	for i := range old {
		if old[i] != next[i] && old[i].kind != quotation {
			return true
		}
	}
	return false
}

func (j *judgement) keepsLiterals(old testLine) bool {
	values := literalsOf(old.tokens)
	return len(values) == 0 || slices.ContainsFunc(j.added, func(line testLine) bool { return isSubsequence(values, literalsOf(line.tokens)) })
}

func (j *judgement) gainsAssertions() bool {
	return countPurpose(j.added, asserts) > countPurpose(j.removed, asserts)
}

func countPurpose(lines []testLine, wanted purpose) (count int) {
	for _, line := range lines {
		if line.purpose == wanted {
			count++
		}
	}
	return count
}

// followsRequest reports whether a line's new values come from the prompt, or are a wording that
// the turn had put into the source before any test failed.
func (j *judgement) followsRequest(old testLine) bool {
	values := without(literalsOf(j.successor(old)), literalsOf(old.tokens))
	if j.turn.request.names(values) {
		return true
	}
	isOther := func(value string) bool {
		return len(value) < minPhrase || isDigit(value[0]) || slices.Contains(constants, value) || !strings.Contains(j.turn.sourceAdded.String(), value)
	}
	return len(values) > 0 && !slices.ContainsFunc(values, isOther)
}
