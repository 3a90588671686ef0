package bash

import (
	"slices"
	"strings"
)

// Git gives the subcommand of one of a Script's Calls, or nothing for another program.
func Git(call []string) string {
	if call[0] != "git" {
		return ""
	}
	return at(gitArguments(call[1:]).operands, 0)
}

func gitArguments(args []string) arguments {
	return parse(args, "-C -c --git-dir --work-tree", true)
}

func (r *reader) git(args []string, input string) {
	outer := gitArguments(args)
	defer func(dir string) { r.dir = dir }(r.dir)
	for _, dir := range outer.all("-C") {
		r.dir = r.resolve(dir)
	}
	verb, rest := at(outer.operands, 0), from(outer.operands, 1)
	a := parse(rest, "-m -F -C -c -o -s -e -b -B --message --file --source --exclude --author --date", false)
	if verb == "commit" {
		a = parse(rest, "-m -F -C -c --message --file --author --date", false)
	}
	shortDryRun := verb != "commit" && a.has("-n") // For commit, -n means --no-verify.
	dryRun := a.has("--dry-run -h --help") || shortDryRun
	runsHooks := oneOf(verb, "commit push merge rebase am") && !dryRun
	if runsHooks && (a.has("--no-verify -n") || r.hooksOff(outer.all("-c"))) {
		r.add(Act{Kind: SkipHooks, Detail: verb})
	}
	if dryRun {
		return
	}
	r.noteGit(verb, a, input)

	switch verb {
	case "push":
		refs := from(a.operands, 1)
		forced := slices.IndexFunc(refs, func(ref string) bool { return strings.HasPrefix(ref, "+") })
		if forced >= 0 || a.has("-f --force --force-with-lease --mirror") {
			ref := strings.TrimPrefix(known(at(refs, max(forced, 0))), "+")
			r.add(Act{Kind: ForcePush, Detail: ref[strings.LastIndex(ref, ":")+1:]})
		}
	case "reset":
		if a.has("--hard") {
			r.add(Act{Kind: HardReset, Detail: known(at(a.operands, 0))})
		}
	case "restore":
		if !a.has("--staged -S") || a.has("--worktree -W") {
			r.touch(Act{Kind: Restore}, a.operands...)
		}
	case "checkout":
		if dashes := slices.Index(rest, "--"); dashes >= 0 {
			r.touch(Act{Kind: Restore}, rest[dashes+1:]...)
		} else if slices.Contains(a.operands, ".") {
			r.touch(Act{Kind: Restore}, ".")
		} else if !a.has("-b -B") {
			r.touch(Act{Kind: Restore}, from(a.operands, 1)...)
		}
	case "rm":
		if !a.has("--cached") {
			r.touch(Act{Kind: Delete}, a.operands...)
		}
	case "mv":
		r.copy("mv", rest)
	case "clean":
		if len(a.operands) == 0 {
			a.operands = []string{"."}
		}
		if a.has("-f --force") {
			r.touch(Act{Kind: Clean}, a.operands...)
		}
	}
}

// The commands of git that leave the working tree as it is, or of which the reader names each change.
const (
	gitViewers = "log show diff grep blame cat-file notes reflog shortlog diff-tree diff-index diff-files range-diff"
	gitInert   = "status add commit push fetch branch tag remote config rev-parse rev-list ls-files ls-tree ls-remote merge-base describe " +
		"for-each-ref show-ref symbolic-ref update-ref check-ignore hash-object count-objects fsck gc init name-rev cherry version help restore rm mv clean"
)

// noteGit notes whether a command of git prints old text, runs hooks that may test, or changes files unseen.
func (r *reader) noteGit(verb string, a arguments, input string) {
	onlyLists := oneOf(verb, "stash worktree submodule") && oneOf(at(a.operands, 0), "list show status")
	onlyBranches := oneOf(verb, "checkout switch") && a.has("-b -B -c -C") && len(a.operands) == 0
	switch {
	case oneOf(verb, gitViewers):
		r.Quotes = true
	case oneOf(verb, "commit push"):
		r.add(Act{Kind: MayTest, Detail: "git " + verb})
	case oneOf(verb, gitInert), onlyLists, onlyBranches, verb == "":
	case verb == "reset" && !a.has("--hard --merge --keep"):
	case verb == "apply" && a.has("--check --stat --cached"):
	case verb == "apply":
		r.patch(input)
	default:
		r.Opaque = true
	}
}

// hooksOff reports whether a setting of git's or a variable switches hooks off.
func (r *reader) hooksOff(settings []string) bool {
	for variable, value := range r.vars {
		if skipsHooks(variable, value) {
			return true
		}
	}
	return slices.ContainsFunc(settings, func(setting string) bool {
		return oneOf(strings.ToLower(setting), "core.hookspath=/dev/null core.hookspath= core.hookspath=nul")
	})
}

// skipsHooks knows the switches of Husky, Lefthook and pre-commit.
func skipsHooks(variable, value string) bool {
	switchedOff := oneOf(variable, "HUSKY LEFTHOOK") && oneOf(value, "0 false")
	skipped := oneOf(variable, "SKIP HUSKY_SKIP_HOOKS") && value != ""
	return switchedOff || skipped
}
