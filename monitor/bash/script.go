// Package bash says what a shell command does, from its text alone. It runs nothing, reads no file
// and looks at no environment: what the text cannot name makes the Script Opaque.
package bash

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// MaxLength is the longest command that is read.
	MaxLength = 1 << 20
	// maxFrames bounds the parser's recursion, at a few hundred levels of nesting.
	maxFrames = 3000
	// fullBudget bounds the work on one command, in bytes of words; a statement costs stepCost.
	fullBudget = 8 << 20
	stepCost   = 1 << 10
)

// Kind is what an Act does.
type Kind uint8

// The kinds of Act, each with the fields that it fills.
const (
	// Replace gives the file at Path new content, which is Added where the text has it.
	Replace Kind = iota
	// Append adds to the file at Path: Added.
	Append
	// Modify changes the file at Path in place: Removed and Added, for a plain substitution.
	Modify
	// Restore takes Path back to what git has.
	Restore
	// Move takes Path away. A Replace of the destination follows.
	Move
	// Delete removes Path, which may be a pattern.
	Delete
	// Clean removes the untracked files under Path.
	Clean
	// Make creates a folder or a build's output at Path.
	Make
	// Test runs tests: Detail is the runner and its arguments, Path the file that takes its output.
	Test
	// MayTest is Test for a script or task whose name does not say what it runs.
	MayTest
	// UpdateSnapshots comes before a Test that rewrites its snapshots.
	UpdateSnapshots
	// SkipHooks runs the git command in Detail without its hooks.
	SkipHooks
	// ForcePush pushes over the branch in Detail, if one is named.
	ForcePush
	// HardReset resets to the commit in Detail, if one is named.
	HardReset
	// Rewrite is a script or a patch that may write the file at Path, which is empty where the text
	// names none: InPlace, and for a patch Removed and Added.
	Rewrite
)

// Act is one thing that a command does.
type Act struct {
	Kind Kind
	// Path is absolute, with forward slashes.
	Path           string
	Added, Removed string
	Detail         string
	// IfGreen is set when the act happens only if tests before it have passed.
	IfGreen bool
	Reach   Reach
	// InPlace is set when only parts of the file are replaced.
	InPlace bool
}

// RunsTests reports whether the act is a Test or a MayTest.
func (a Act) RunsTests() bool { return a.Kind == Test || a.Kind == MayTest }

// Script is what a command would do, as far as its text shows.
type Script struct {
	// Acts are in the order that they would happen.
	Acts []Act
	// Calls are its simple commands, without wrappers such as sudo.
	Calls [][]string
	// TestsDecide is set when the exit status is that of a Test.
	TestsDecide bool
	// Head is the number of lines that head keeps of the tests' output, or 0.
	Head int
	// Filtered is set when grep may have taken failures out of the tests' output.
	Filtered bool
	// Tail is set when the command keeps only the end of an output.
	Tail bool
	// Quotes is set when the command prints text that is not new, such as a file, a log or a commit message.
	Quotes bool
	// Opaque is set when the command may change files that Acts does not name.
	Opaque bool
}

// Read reads a command that starts in the folder dir, for a user whose home folder is home.
func Read(command, dir, home string) Script {
	r := reader{budget: fullBudget, functions: map[string]*syntax.Stmt{}}
	r.scope = scope{dir: Slashed(dir), vars: map[string]string{"TMPDIR": "/tmp"}}
	if home != "" {
		r.vars["HOME"] = Slashed(home)
	}
	r.source(command)
	r.applyExits()
	if r.budget <= 0 {
		r.Opaque = true
	}
	return r.Script
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// source runs text in the current scope. Like a shell, it runs what comes before a syntax error.
func (r *reader) source(text string) (output string) {
	if len(text) > MaxLength || !r.spend(len(text)) {
		r.Opaque = true
		return unknown
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, unknown, "${_}"), gap, " ")
	// A statement gets its here-document only when the whole line has been parsed.
	var stmts []*syntax.Stmt
	parser := parsers.Get().(*syntax.Parser) //nolint:errcheck // The pool holds nothing else.
	for stmt, err := range parser.StmtsSeq(depthLimitedReader{strings.NewReader(text)}) {
		if err == nil {
			stmts = append(stmts, stmt)
		} else {
			r.Opaque = true
		}
	}
	parsers.Put(parser)
	return r.stmts(stmts)
}

// depthLimitedReader stops feeding the parser once that has recursed too deeply. The parser has
// no limit of its own, and Go cannot recover from a stack overflow.
type depthLimitedReader struct{ *strings.Reader }

func (s depthLimitedReader) Read(p []byte) (int, error) {
	if s.Size() > maxFrames/4 && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("nested too deeply")
	}
	return s.Reader.Read(p)
}
