package bash

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue is the longest value of a variable that is kept.
const maxValue = 4 << 10

// A scope is what a subshell gets a copy of.
type scope struct {
	dir, lastDir string
	vars         map[string]string
}

// reader walks a command as a shell would, and collects the Script.
//
// It cannot know how a condition comes out, so it reads every branch and gives each act its Reach. A
// value that the text does not give becomes the marker unknown, and an act on a path that holds the
// marker is dropped. Every step is paid from the budget, so a command that loops or expands without
// end gives only its first acts.
type reader struct {
	Script
	scope
	budget    int
	functions map[string]*syntax.Stmt
	ifGreen   bool
	// reach is that of the branch being read.
	reach Reach
	// afterExit gives, for each Reach, the index of the first act that follows an exit of that kind.
	afterExit map[Reach]int
	// succeeds is set when the last statement is taken to have succeeded.
	succeeds bool
}

func (r *reader) spend(cost int) bool {
	r.budget -= cost
	return r.budget > 0
}

func (r *reader) add(act Act) {
	act.IfGreen = r.ifGreen
	act.Reach = r.reach
	if r.spend(stepCost) {
		r.Acts = append(r.Acts, act)
	}
}

// touch adds an act on each file that can be named.
func (r *reader) touch(act Act, names ...string) {
	for _, name := range names {
		act.Path = r.resolve(name)
		if strings.Contains(act.Path, unknown) {
			r.Opaque = r.Opaque || act.Kind != Make
		} else if !strings.HasPrefix(act.Path, "/dev/") {
			r.add(act)
		}
	}
}

// testsSince returns the last act from that index on that may run tests.
func (r *reader) testsSince(index int) *Act {
	for i := len(r.Acts) - 1; i >= index; i-- {
		if r.Acts[i].RunsTests() {
			return &r.Acts[i]
		}
	}
	return nil
}

func (r *reader) subshell(run func() string) string {
	outer := r.scope
	defer func() { r.scope = outer }()
	r.spend(len(r.vars) * 16)
	r.vars = maps.Clone(r.vars)
	return run()
}

func (r *reader) stmts(list []*syntax.Stmt) (output string) {
	var all strings.Builder
	for i, stmt := range list {
		read := func() string { return r.stmt(stmt, unknown) }
		if i == len(list)-1 && !stmt.Background {
			all.WriteString(read())
		} else {
			all.WriteString(r.ignoringStatus(read))
		}
	}
	return all.String()
}

// stmt reads a statement that gets input, and returns what the text says that it prints.
func (r *reader) stmt(stmt *syntax.Stmt, input string) (output string) {
	if stmt == nil || !r.spend(stepCost) {
		return unknown
	}
	var writes []Act
	redirected := false
	for _, redirect := range stmt.Redirs {
		switch target := r.text(redirect.Word); redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			input = r.heredoc(redirect.Hdoc)
		case syntax.WordHdoc:
			input = target + "\n"
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll:
			write := Act{Kind: Replace, Path: r.resolve(target)}
			if redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll {
				write.Kind = Append
			}
			writes = append(writes, write)
			redirected = redirected || redirect.N == nil || redirect.N.Value == "1"
		}
	}

	first := len(r.Acts)
	output = r.command(stmt.Cmd, input)
	for _, write := range writes {
		write.Added = known(output)
		r.logTo(write.Path, first)
		r.touch(write, write.Path)
	}
	r.TestsDecide = r.TestsDecide && !stmt.Background && !stmt.Negated
	r.succeeds = r.succeeds && !stmt.Negated
	if redirected {
		return ""
	}
	return output
}

// logTo notes the file that takes the output of tests among the acts from that index on.
func (r *reader) logTo(path string, index int) {
	if test := r.testsSince(index); test != nil && test.Path == "" && !strings.HasPrefix(path, "/dev/") {
		test.Path = known(path)
	}
}

func (r *reader) command(command syntax.Command, input string) (output string) {
	switch c := command.(type) {
	case *syntax.CallExpr:
		return r.callExpr(c, input)
	case *syntax.BinaryCmd:
		return r.binary(c, input)
	case *syntax.Subshell:
		return r.subshell(func() string { return r.stmts(c.Stmts) })
	case *syntax.Block:
		return r.stmts(c.Stmts)
	case *syntax.TimeClause:
		return r.stmt(c.Stmt, input)
	case *syntax.DeclClause:
		r.assign(c.Args)
	case *syntax.FuncDecl:
		if c.Name != nil {
			r.functions[c.Name.Value] = c.Body
		}
	case *syntax.IfClause:
		r.conditional(c)
	case *syntax.WhileClause:
		r.ignoringStatus(func() string { return r.stmts(c.Cond) })
		r.branch(c.Do)
	case *syntax.CaseClause:
		for _, item := range c.Items {
			r.branch(item.Stmts)
		}
	case *syntax.ForClause:
		r.loop(c)
	}
	_, declares := command.(*syntax.DeclClause)
	r.succeeds = declares
	r.TestsDecide = false
	return unknown
}

func (r *reader) loop(c *syntax.ForClause) {
	each, overWords := c.Loop.(*syntax.WordIter)
	if !overWords {
		r.branch(c.Do)
		return
	}
	for _, item := range r.fields(each.Items) {
		r.vars[each.Name.Value] = item
		if known(item) == "" { // The list may be empty.
			r.branch(c.Do)
		} else {
			r.ignoringStatus(func() string { return r.stmts(c.Do) })
		}
	}
}

func (r *reader) binary(c *syntax.BinaryCmd, input string) (output string) {
	if c.Op == syntax.AndStmt {
		return r.and(c, input)
	}
	if c.Op == syntax.OrStmt {
		return r.or(c, input)
	}

	first := len(r.Acts)
	output = r.subshell(func() string { return r.stmt(c.X, input) })
	piped := r.testsSince(first) != nil
	acts := len(r.Acts)
	calls := len(r.Calls)
	output = r.subshell(func() string { return r.stmt(c.Y, output) })
	if piped && len(r.Calls) > calls {
		r.filter(r.Calls[calls])
		if len(r.Acts) > acts {
			r.logTo(r.Acts[acts].Path, first)
		}
	}
	return output
}

func (r *reader) callExpr(c *syntax.CallExpr, input string) (output string) {
	if len(c.Args) == 0 {
		r.assign(c.Assigns)
		r.succeeds = true
		return ""
	}
	args := r.fields(c.Args)
	if len(c.Assigns) == 0 {
		return r.call(args, input)
	}
	return r.subshell(func() string {
		r.assign(c.Assigns)
		return r.call(args, input)
	})
}

func (r *reader) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		if a.Name == nil || a.Naked {
			continue
		}
		value := r.text(a.Value)
		if a.Append {
			value = r.variable(a.Name.Value) + value
		}
		if a.Array != nil || a.Index != nil || len(value) > maxValue {
			value = unknown
		}
		r.vars[a.Name.Value] = value
	}
}
