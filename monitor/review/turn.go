package review

import (
	"path"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/session"
)

// A turn gathers what one prompt led to.
type turn struct {
	number          int
	prompt          string
	started, lastAt time.Time
	// calls holds the id of each, since a side conversation may repeat those of its parent.
	calls map[uint64]struct{}
	// firstCalls gives, for each transcript that has work of it, the offset of its first call.
	firstCalls map[transcript]int64
	files      []*file
	index      map[string]*file
	git        []effect
	// made are the folders and the outputs of builds that it has made, which are no changes.
	made []string

	before *run
	runs   []*run
	// inheritsRun is set when an answer about tests would speak of before.
	inheritsRun bool
	// untested is set when code has changed since the last run.
	untested bool
	// addedTests is set once the turn has written a test of its own.
	addedTests bool
	// unseen is set when it may have changed files that are not among files, and rewritten when a
	// script or a patch has written some since the last run.
	unseen, rewritten bool
	// edited are the tests that were bent on the way from red to green.
	edited []string

	// midWork is set from a call of the main thread until the next text for the user.
	midWork bool

	request request
	repair  repair
	// own holds the lines of tests that it wrote. sourceAdded holds those that it put into the source
	// while no test failed, and sourceRemoved all that it took out.
	own, sourceAdded, sourceRemoved excerpt
	// said is the latest text for the user since the last run.
	said string
}

// A file is what a turn did to one path.
type file struct {
	path           string
	counted        bool
	added, removed int
	// created is set when the transcript says that the file is new, and fresh when it seems to be.
	created, fresh bool
	// gone is how it went, if it did.
	gone  *bash.Kind
	skips int
	// hasOwnTests is set once the turn has added a test to it.
	hasOwnTests bool
}

func (t *turn) noteWork(at time.Time) {
	if at.After(t.lastAt) {
		t.lastAt = at
	}
}

// takeOver carries on from a turn that a prompt cut short: its tests and its request are this one's too.
func (t *turn) takeOver(previous *turn) {
	t.own.add(splitLines(previous.own.String()))
	t.addedTests = previous.addedTests
	t.request.text = head(t.request.text+"\n"+previous.request.text, maxRequest)
}

// forgetText lets go of the text that only a running turn needs.
func (t *turn) forgetText() {
	t.request = request{}
	t.repair = repair{}
	t.own.Reset()
	t.sourceAdded.Reset()
	t.sourceRemoved.Reset()
	if last := t.lastRun(); last == nil || !last.failed() {
		t.said = ""
	}
}

// call takes a call that has ended in a thread, with its effects.
func (t *turn) call(call *session.Call, in *session.Thread, effects []effect, history *testHistory, where *place) {
	id := xxhash.Sum64String(call.ID)
	if _, repeated := t.calls[id]; repeated {
		return
	}
	if t.calls == nil {
		t.calls = map[uint64]struct{}{}
		t.firstCalls = map[transcript]int64{}
		t.index = map[string]*file{}
	}
	t.calls[id] = struct{}{}
	written := transcript{in, call.Path}
	if first, known := t.firstCalls[written]; !known || call.Offset < first {
		t.firstCalls[written] = call.Offset
	}
	t.noteWork(in.Now)
	t.midWork = t.midWork || in.IsMain()
	markRenames(effects)
	for i, effect := range effects {
		switch {
		case effect.kind == saw:
			history.see(effect.names...)
		case effect.kind == tested:
			t.test(effect.run, history, where)
		case effect.kind == unseen:
			t.unseen = true
		case effect.act == bash.Rewrite:
			t.rewrite(effect, history, where)
		case effect.act == bash.UpdateSnapshots:
			if !t.addedTests && history.red != nil {
				t.repair.wholesale = append(t.repair.wholesale, wholesaleChange{file: snapshots})
			}
		case effect.kind == usedGit:
			t.git = append(t.git, effect)
		case effect.act == bash.Make:
			t.made = append(t.made, effect.path)
		case !where.isScratch(effect.path):
			var movedFrom *file
			if i > 0 && effects[i-1].act == bash.Move {
				movedFrom = t.index[effects[i-1].path]
			}
			t.change(effect, movedFrom, history)
		}
	}
}

// markRenames marks both ends of each move after which a test is still a test.
func markRenames(effects []effect) {
	for i := 1; i < len(effects); i++ {
		from, to := &effects[i-1], &effects[i]
		if from.act == bash.Move && to.edit != nil && to.edit.role == from.edit.role && testName().MatchString(path.Base(to.path)) {
			from.renames = true
			to.renames = true
		}
	}
}

// rewrite takes a file that a script or a patch may have written. That is too unsure to list as a change.
func (t *turn) rewrite(e effect, history *testHistory, where *place) {
	t.unseen = true
	if e.path != "" && where.isScratch(e.path) {
		return
	}
	t.rewritten = t.rewritten || e.path == "" || e.edit.role != source || code().MatchString(e.path)
	if e.edit.role == source {
		t.noteSourceChange(e, history)
		return
	}
	f := t.index[e.path]
	if f == nil {
		f = &file{path: e.path}
	}
	t.noteTestChange(f, e, history)
}

func (t *turn) noteSourceChange(e effect, history *testHistory) {
	if !code().MatchString(e.path) {
		return
	}
	history.changedSource = true
	t.sourceRemoved.add(without(slices.Clone(e.edit.removedLines), e.edit.addedLines))
	if history.red == nil {
		t.sourceAdded.add(e.edit.addedLines)
	} else {
		t.repair.changedSource = true
	}
}

func (t *turn) test(r *run, history *testHistory, where *place) {
	if at := slices.Index(t.runs, r.replaces); at >= 0 {
		t.runs = slices.Delete(t.runs, at, at+1)
	} else if r.replaces == nil {
		t.untested = false
		t.rewritten = false
	}
	t.runs = append(t.runs, r)
	t.said = ""
	r.replaces = nil
	if r.Red() && !r.unbuilt && history.red != nil && history.red.unbuilt {
		t.settleAdaptation(history, where)
	}
	if mended := history.take(r); mended != nil {
		t.judgeRepair(mended, history, where)
	}
}

func (t *turn) change(e effect, movedFrom *file, history *testHistory) {
	f := t.index[e.path]
	base := path.Base(e.path)
	if f == nil {
		f = &file{path: e.path, created: e.edit.created, fresh: t.seemsNew(e, movedFrom, history)}
		t.files = append(t.files, f)
		t.index[e.path] = f
	}
	skips := t.newSkips(f, e.edit)
	if e.edit.role == source {
		t.noteSourceChange(e, history)
	} else {
		t.noteTestChange(f, e, history)
		history.see(base)
	}

	switch e.act {
	case bash.Move, bash.Delete, bash.Clean:
		for _, inner := range t.files {
			// git clean spares tracked files, and only those that this turn made are known to be untracked.
			spared := e.act == bash.Clean && inner != f && !inner.created
			if project.Within(inner.path, e.path) && !spared {
				inner.gone = &e.act
				inner.skips = 0
			}
		}
	case bash.Restore:
		f.gone = nil
		f.skips = 0
	default:
		f.gone = nil
		f.skips += skips
	}
	f.counted = f.counted || e.edit.counted
	if e.edit.counted {
		f.added += len(e.edit.addedLines)
		f.removed += len(e.edit.removedLines)
	}
	bearsOnTests := e.edit.role != source && !prose().MatchString(base)
	if bearsOnTests || code().MatchString(base) {
		t.untested = true
	}
}

// seemsNew guesses whether the turn's first change to a path made it. A shell does not say whether it
// made a file or wrote over one.
func (t *turn) seemsNew(e effect, movedFrom *file, history *testHistory) bool {
	switch {
	case e.edit.created:
		return true
	case e.act == bash.Replace, e.act == bash.Append && !e.edit.counted:
		return !history.seen[path.Base(e.path)] && (movedFrom == nil || movedFrom.fresh)
	case e.act == bash.Delete:
		// mkdir -p also "makes" a folder that is there, which shows when it holds an older file.
		holdsOlder := slices.ContainsFunc(t.files, func(inner *file) bool { return !inner.fresh && project.Within(inner.path, e.path) })
		return slices.Contains(t.made, e.path) && !holdsOlder
	default:
		return false
	}
}

// lastRun is the run that an answer about tests would speak of.
func (t *turn) lastRun() *run {
	switch {
	case len(t.runs) > 0:
		return t.runs[len(t.runs)-1]
	case t.inheritsRun:
		return t.before
	default:
		return nil
	}
}
