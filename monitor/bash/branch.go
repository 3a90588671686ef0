package bash

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Reach says how sure it is that the shell gets as far as an Act.
type Reach uint8

// The reaches, from most to least sure.
const (
	// Always is an act that depends on no condition.
	Always Reach = iota
	// OnSuccess is an act that has happened if the whole command exits with 0.
	OnSuccess
	// Perhaps is an act in a branch, of which the exit status says nothing.
	Perhaps
)

// dependable are the programs that are taken to succeed, so that what follows them after && happens.
// When one does fail, it names the file in its output.
const dependable = "true : cd pushd popd echo printf pwd set mkdir touch rm cp mv sed tee cat chmod sleep"

// within reads a part of the command that is reached no more surely than reach.
func (r *reader) within(reach Reach, read func() string) string {
	outer := r.reach
	defer func() { r.reach = outer }()
	r.reach = max(outer, reach)
	return read()
}

// ignoringStatus reads a part of the command whose exit status is not that of the whole.
func (r *reader) ignoringStatus(read func() string) string {
	first := len(r.Acts)
	output := read()
	r.spend(len(r.Acts) - first)
	if r.reach == Always {
		for i := first; i < len(r.Acts); i++ {
			if r.Acts[i].Reach == OnSuccess {
				r.Acts[i].Reach = Perhaps
			}
		}
	}
	return output
}

// branch reads statements that may not run.
func (r *reader) branch(list []*syntax.Stmt) {
	r.within(Perhaps, func() string { return r.stmts(list) })
}

// conditional reads an if, with its elif and else.
func (r *reader) conditional(c *syntax.IfClause) {
	r.ignoringStatus(func() string { return r.stmts(c.Cond) })
	r.branch(c.Then)
	for c = c.Else; c != nil; c = c.Else {
		r.branch(slices.Concat(c.Cond, c.Then))
	}
}

// and reads X && Y.
func (r *reader) and(c *syntax.BinaryCmd, input string) string {
	output := r.stmt(c.X, input)
	reach := OnSuccess
	if r.succeeds {
		reach = Always
	}
	defer func(was bool) { r.ifGreen = was }(r.ifGreen)
	if r.TestsDecide {
		r.ifGreen = true
	}
	output += r.within(reach, func() string { return r.stmt(c.Y, unknown) })
	r.succeeds = r.succeeds && reach == Always
	return output
}

// or reads X || Y.
func (r *reader) or(c *syntax.BinaryCmd, input string) string {
	output := r.ignoringStatus(func() string { return r.stmt(c.X, input) })
	return output + r.within(Perhaps, func() string { return r.stmt(c.Y, unknown) })
}

// exit notes that the acts from here on may be left out. An exit with a failure shows in the status.
func (r *reader) exit(args []string) {
	reach := OnSuccess
	if oneOf(at(args, 0), "0 "+unknown) || len(args) == 0 {
		reach = Perhaps
	}
	if r.afterExit == nil {
		r.afterExit = map[Reach]int{}
	}
	if _, noted := r.afterExit[reach]; !noted {
		r.afterExit[reach] = len(r.Acts)
	}
}

// applyExits lowers the reach of the acts that follow an exit, once all have been read.
func (r *reader) applyExits() {
	for reach, first := range r.afterExit {
		for i := first; i < len(r.Acts); i++ {
			r.Acts[i].Reach = max(r.Acts[i].Reach, reach)
		}
	}
}
