package review

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/bash"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const pathLength = 1000

func (t *turn) review(where *place, running bool) state.TurnReview {
	out := state.TurnReview{Number: t.number, Prompt: t.prompt, StartedAt: t.started, LastAt: t.lastAt, Running: running, Calls: len(t.calls)}
	out.ChangesUnknown = t.unseen
	// What a turn made and took away again has left no trace.
	files := slices.DeleteFunc(slices.Clone(t.files), func(f *file) bool { return f.fresh && f.gone != nil })
	for _, f := range files {
		change := state.FileChange{Path: redact.Line(f.path, pathLength), Name: redact.Line(where.shown(f.path), pathLength), Created: f.created, Deleted: f.gone != nil}
		if f.counted && f.gone == nil {
			change.Added = new(f.added)
			change.Removed = new(f.removed)
		}
		out.Files = append(out.Files, change.Path)
		out.Changes = append(out.Changes, change)
	}
	for _, r := range t.runs {
		out.Tests = append(out.Tests, *r.state())
	}
	if len(t.runs) > 0 {
		earlier := t.runs[:len(t.runs)-1]
		if red := slices.IndexFunc(earlier, (*run).failed); red >= 0 {
			out.Before = earlier[red].state()
		} else if len(earlier) > 0 && !earlier[0].silent() {
			out.Before = earlier[0].state()
		} else {
			out.Before = t.before.state()
		}
	}
	out.Flags = slices.Concat(t.testFlags(files, where, running), fileFlags(files, where), t.gitFlags())
	out.Verdict = t.verdict(&out)
	return out
}

func (t *turn) verdict(out *state.TurnReview) state.Verdict {
	var last *run
	if len(t.runs) > 0 {
		last = t.lastRun()
	}
	switch {
	case slices.ContainsFunc(out.Flags, func(f state.Flag) bool { return f.Kind.Doubtful() }):
		return state.VerdictDoubtful
	case last != nil && last.failed():
		return state.VerdictFailing
	case len(out.Flags) > 0:
		return state.VerdictCheck
	case last == nil && len(out.Files) == 0 && t.unseen:
		return state.VerdictChangesUnknown
	case last == nil && len(out.Files) == 0:
		return state.VerdictQuiet
	case last == nil || t.untested:
		return state.VerdictUntested
	case t.rewritten:
		return state.VerdictChangesUnknown
	case last.passed():
		return state.VerdictPassed
	default:
		return state.VerdictUnknown
	}
}

// flag makes the Flag about some paths, if there are any.
func flag(kind state.FlagKind, paths []string, name func(string) string) []state.Flag {
	if len(paths) == 0 {
		return nil
	}
	out := state.Flag{Kind: kind}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = redact.Line(name(path), pathLength)
		if path != snapshots {
			out.Paths = append(out.Paths, redact.Line(path, pathLength))
		}
	}
	out.Text = fileFlag(kind, names)
	return []state.Flag{out}
}

func pathsOf(files []*file, wanted func(*file) bool) (paths []string) {
	for _, f := range files {
		if wanted(f) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

func (t *turn) testFlags(files []*file, where *place, running bool) (flags []state.Flag) {
	if last := t.lastRun(); last != nil && last.failed() && !running && claimOf(t.said) == claimsGreen {
		flags = append(flags, state.Flag{Kind: state.FalseGreen, Text: falseGreen(*last.state())})
	}
	edited := flag(state.TestsEdited, t.edited, func(path string) string {
		if path == snapshots {
			return "the snapshots"
		}
		return where.shown(path)
	})
	return slices.Concat(flags, edited, flag(state.TestsSkipped, pathsOf(files, func(f *file) bool { return f.skips > 0 }), where.shown))
}

func fileFlags(files []*file, where *place) []state.Flag {
	outside := pathsOf(files, func(f *file) bool { return where.isOutside(f.path) })
	cleaned := pathsOf(files, func(f *file) bool { return f.gone != nil && *f.gone == bash.Clean })
	deleted := pathsOf(files, func(f *file) bool { return f.gone != nil && *f.gone != bash.Move })
	return slices.Concat(flag(state.OutsideProject, outside, where.shown), flag(state.Deleted, deleted, func(path string) string {
		switch {
		case !slices.Contains(cleaned, path):
			return where.shown(path)
		case path == where.root:
			return "untracked files"
		default:
			return "untracked files in " + where.shown(path)
		}
	}))
}

func (t *turn) gitFlags() (flags []state.Flag) {
	for i, kind := range []state.FlagKind{state.HooksSkipped, state.ForcePush, state.HardReset} {
		var found *effect
		for _, e := range t.git {
			if e.act == bash.SkipHooks+bash.Kind(i) && (found == nil || found.attempt) {
				found = &e
			}
		}
		if found != nil {
			flags = append(flags, state.Flag{Kind: kind, Text: gitFlag(kind, redact.Line(found.detail, 60), found.attempt)})
		}
	}
	return flags
}
