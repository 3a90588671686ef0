package bash

import (
	"path"
	"slices"
	"strings"
)

// The programs that are known to run no tests, and to change no file that the reader does not name.
// Any other program may do both.
const (
	// viewers print what a file holds.
	viewers = "cat bat head tail less more grep egrep fgrep rg ag ack sed gsed awk cut sort uniq tr jq yq diff comm nl tac rev column strings " +
		"xxd od hexdump zcat zgrep fold paste Get-Content Select-String Select-Object"
	// reporters print what the system or a server holds.
	reporters = "gh glab curl wget journalctl man"
	inert     = "true false : test [ echo printf pwd ls tree fd stat file wc du df which whereis type command hash whoami id hostname uname date sleep wait " +
		"env printenv set shopt trap alias return break continue basename dirname realpath readlink seq yes expr bc cmp base64 md5 md5sum shasum " +
		"sha1sum sha256sum ps pgrep pkill kill killall lsof ss netstat top free uptime nproc ping dig nslookup mktemp chmod chown clear open " +
		"xdg-open pbcopy pbpaste rmdir"
	// fileTools are those that changeFiles reads in full.
	fileTools = "rm unlink shred rimraf trash tee touch truncate mkdir cp mv install ln dd"
	// checkers may be given test files, but only read them unless they are told to write.
	checkers = "eslint tsc mypy pyright flake8 pylint golangci-lint staticcheck shellcheck"
)

// program reads a simple command that is no part of the shell itself.
func (r *reader) program(name string, args []string, input string) {
	rest := args[1:]
	r.changeFiles(name, rest, input)
	switch {
	case oneOf(name, viewers):
		r.view(name, rest)
	case oneOf(name, reporters):
		r.Quotes = true
		r.Opaque = r.Opaque || anyOf(rest, "checkout clone download -O --remote-name") || (name == "wget" && !anyOf(rest, "- -O- -qO-"))
	case name == "echo" || name == "printf":
		r.Quotes = r.Quotes || mentionsResults(strings.Join(rest, " "))
	case oneOf(name, inert) || oneOf(name, fileTools):
	case name == "perl" && editsInPlace(rest):
	case name == "patch":
		r.patch(input)
	case len(rest) == 1 && oneOf(rest[0], "--version version --help"):
	case oneOf(name, checkers):
		r.Opaque = r.Opaque || anyOf(rest, "--fix --write fmt")
	case name == "go" && oneOf(at(rest, 0), "build vet list env doc"):
	default:
		r.runProgram(name, args, input)
	}
}

// runProgram reads a program of which the text does not say all that it does.
func (r *reader) runProgram(name string, args []string, input string) {
	if code, isInline := inlineScript(name, args[1:], input); isInline {
		r.script(code, args[1:])
		return
	}
	if showsLogs(args) {
		r.Quotes = true
		r.Opaque = true
		return
	}
	r.runTests(args)
	r.Opaque = r.Opaque || !r.TestsDecide
}

// view notes how much of its input a viewer keeps, and whether it prints a file that no act has just written.
func (r *reader) view(name string, args []string) {
	if name == "tail" {
		r.Tail = true
	}
	if name == "awk" && slices.Contains(args, "inplace") {
		r.Opaque = true
	}
	files := parse(args, "-n -c -A -B -C -m -d -f -k -t -F --max-count", false).operands
	switch {
	case name == "tr" || (oneOf(name, "sed gsed") && editsInPlace(args)):
		return
	case oneOf(name, "sed gsed"):
		files = from(parse(args, "", false).operands, 1)
	case oneOf(name, "grep egrep fgrep rg ag ack awk jq yq"):
		files = from(files, 1)
	}
	test := r.testsSince(max(len(r.Acts)-recentActs, 0))
	for _, file := range files {
		if test == nil || test.Path != r.resolve(file) {
			r.Quotes = true
		}
	}
}

// recentActs is how far back view looks for the act whose log it prints.
const recentActs = 16

func editsInPlace(args []string) bool {
	return parse(args, "-e -E -M -I", false).has("-i --in-place")
}

// showsLogs knows commands such as "kubectl logs web" and "lnav ci.log", whose output is old.
func showsLogs(args []string) bool {
	operands := parse(args[1:], "", false).operands
	if program(args[0]) == "ssh" {
		return slices.ContainsFunc(operands, func(operand string) bool { return oneOf(at(strings.Fields(operand), 0), viewers) })
	}
	if runsTests(args) == surely {
		return false
	}
	isDocument := len(args) == 2 && oneOf(path.Ext(args[1]), ".log .out .txt .md")
	return isDocument || anyOf(operands[:min(len(operands), 3)], "log logs "+viewers)
}

// mentionsResults reports whether a text that the command itself prints could be taken for a summary.
func mentionsResults(text string) bool {
	hasVerdict := slices.ContainsFunc([]string{"passed", "passing", "failed", "failures", "FAIL", "ok "}, func(word string) bool {
		return strings.Contains(text, word)
	})
	return hasVerdict && strings.ContainsAny(text, "0123456789")
}
