package review

import (
	"github.com/pitwall-tray/pitwall/monitor/bash"
)

// An effect is one thing that a finished call did.
type effect struct {
	kind effectKind
	// act, path and detail are those of a change or of what git did.
	act          bash.Kind
	path, detail string
	// attempt is set when the command failed.
	attempt bool
	// inPlace is set for a script that replaces parts of a file, and renames for both ends of a test's move.
	inPlace, renames bool
	edit             *edit
	run              *run
	// names are those of test files that are now known to exist.
	names []string
}

type effectKind uint8

const (
	changed effectKind = iota
	tested
	usedGit
	saw
	// unseen is a call that may have changed files which the transcript does not name.
	unseen
)
