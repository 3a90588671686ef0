package system

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Why Pitwall is not sure that nobody wants a process.
const (
	doubtNoSession   = "Pitwall cannot trace it to a session, so it may be your own."
	doubtSessionRuns = "The session that started it may still be running."
	doubtHosted      = "It has a window or a terminal, or runs under a program that you work in."
	doubtWanted      = "Its session has ended, but it is no leak: you kept it, or other programs rely on it."
	doubtClients     = "Pitwall cannot see whether it has clients."
	doubtLikely      = "It started in an ended session's folder during one of its commands, but may be your own."
	doubtDetached    = "It runs in a detached terminal, where it may have been left on purpose."
)

// doubtOpened is the doubt about a leak under which a program runs that the user works in.
func doubtOpened(name string) string { return "It opened " + name + ", which may close with it." }

// doubtPurpose is the doubt about a leak that is no dev server or test tool that Pitwall knows.
func doubtPurpose(name string) string {
	return "Pitwall cannot tell whether other programs rely on " + name + "."
}

// isUsersHelper reports whether a tree serves the user rather than a project, as git's credential
// cache, dirmngr and an ssh master do. Such a helper has no port, and listens where later commands
// look for it: in the user's runtime folder, or in a hidden folder of the home.
func (s *Scan) isUsersHelper(all []*process) bool {
	if len(portsIn(s.network().sockets).of(all...)) > 0 || slices.ContainsFunc(all, (*process).isHeadless) {
		return false
	}
	return slices.ContainsFunc(s.network().unixPaths(all...), func(path string) bool {
		inHiddenFolder := s.Home != "" && strings.HasPrefix(path, s.Home+string(os.PathSeparator)+".")
		return inHiddenFolder || strings.HasPrefix(path, "/run/user/")
	})
}

// doubt says why a leftover may be wanted although it has no clients, or nothing if Pitwall is
// sure that it is not. Only what it is sure of is ever ended without a question.
func (s *Scan) doubt(found *leftover) string {
	root := found.all[0]
	from := s.originOf(root)
	switch {
	case s.network().err != nil:
		return doubtClients
	case from.likely:
		return doubtLikely
	case from.detached:
		return doubtDetached
	case !found.leaked(): // Its clients are the reason to ask.
		return ""
	}
	for _, child := range childrenOutside(found.all) {
		if s.originOf(child).hosted {
			return doubtOpened(child.label())
		}
	}
	for _, p := range found.all {
		if !s.isDisposable(p, found) {
			return doubtPurpose(p.label())
		}
	}
	return ""
}

// isDisposable reports whether p is of a kind that only serves the session that started it: a
// headless browser, a virtual display, or a project's own script and what runs it.
func (s *Scan) isDisposable(p *process, found *leftover) bool {
	for above := p; s.abandoned(above); above = above.parent {
		if above.isTestRig() {
			return true
		}
	}
	if len(s.network().unixPaths(p)) > 0 { // Programs that Pitwall cannot see may connect to it later.
		return false
	}
	if shells.has(p) || plumbing.has(p) {
		return true
	}
	program := p.executable()
	isRuntime := runtimes.has(p) || runtimes.match(strings.TrimSuffix(filepath.Base(program), ".exe"))
	// Claude Code itself starts an MCP server, for that one session, and does not tell it its pid.
	if root := found.all[0].marked(); isRuntime && root.session != "" && root.claude == 0 && !root.neverToldPID {
		return true
	}
	dir := p.cwd()
	inProject := dir != "" && dir != s.Home && dir != filepath.Dir(dir)
	// A program that makes itself a daemon means to outlive its caller.
	if !inProject || p.leader() == p.PID {
		return false
	}
	if isRuntime {
		return p.runsScriptOf(dir)
	}
	return isDependencyOf(dir, program)
}

// isTestRig reports whether p is a headless browser or a virtual display.
func (p *process) isTestRig() bool {
	isBrowser := browsers.has(p) || headlessBrowsers.has(p)
	return virtualDisplays.has(p) || (isBrowser && p.isHeadless())
}

// runsScriptOf reports whether a runtime runs code of the project in dir, or code from its command
// line, rather than a program that is installed elsewhere.
func (p *process) runsScriptOf(dir string) bool {
	args := p.args()
	at := slices.IndexFunc(args[min(len(args), 1):], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if at < 0 {
		return true
	}
	script := args[at+1]
	if !filepath.IsAbs(script) {
		script = filepath.Join(dir, script)
	}
	return isInside(script, dir) || isDependencyOf(dir, script) || plumbing.match(strings.TrimSuffix(filepath.Base(script), ".js"))
}

// isDependencyOf reports whether a file lies in the node_modules of dir or of a folder above it.
func isDependencyOf(dir, file string) bool {
	project, _, found := strings.Cut(file, string(os.PathSeparator)+"node_modules"+string(os.PathSeparator))
	return found && isInside(dir, project)
}
