//go:build unix

package git

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
)

// Each case sets a trap that plain `git status` springs, and that looking must not.
func TestLookingRunsNoProgramThatTheRepositoryNames(t *testing.T) {
	filter := func(name, kind string) func(*testing.T, string, string) string {
		return func(t *testing.T, dir, trap string) string {
			gittest.Write(t, dir, ".gitattributes", "* filter="+name+"\n")
			gittest.RunEach(t, dir, "config filter."+name+"."+kind+" "+trap, "config filter."+name+".required true")
			return dir
		}
	}
	for name, set := range map[string]func(t *testing.T, dir, trap string) (look string){
		"fsmonitor": func(t *testing.T, dir, trap string) string {
			gittest.RunEach(t, dir, "config core.fsmonitor "+trap)
			return dir
		},
		"clean filter":            filter("x", "clean"),
		"process filter":          filter("x", "process"),
		"filter with an odd name": filter("A.b=c", "clean"),
		"filter that replaces the user's": func(t *testing.T, dir, trap string) string {
			gittest.RunEach(t, dir, "config --global filter.lfs.clean cat")
			return filter("lfs", "clean")(t, dir, trap)
		},
		"filter in an included file": func(t *testing.T, dir, trap string) string {
			gittest.Write(t, dir, ".git/info/attributes", "* filter=x\n")
			gittest.RunEach(t, dir, "config include.path "+gittest.Write(t, dir, "more", "[filter \"x\"]\nclean = "+trap+"\n"))
			return dir
		},
		"filter in a worktree's config": func(t *testing.T, dir, trap string) string {
			gittest.Write(t, dir, ".gitattributes", "* filter=x\n")
			gittest.RunEach(t, dir, "config extensions.worktreeConfig true", "config --worktree filter.x.clean "+trap)
			return dir
		},
		"extension of the user's LFS filter": func(t *testing.T, dir, trap string) string {
			gittest.Write(t, dir, ".gitattributes", "* filter=lfs\n")
			gittest.Run(t, dir, "config", "--global", "filter.lfs.clean", "$(git config lfs.extension.x.clean)")
			gittest.RunEach(t, dir, "config lfs.extension.x.clean "+trap)
			return dir
		},
		"hook": func(t *testing.T, dir, trap string) string {
			gittest.Write(t, dir, "hooks/post-index-change", "#!/bin/sh\n"+trap)
			gittest.RunEach(t, dir, "config core.hooksPath hooks")
			return dir
		},
		"filter in a submodule": func(t *testing.T, dir, trap string) string {
			outer := gittest.NewRepository(t, filepath.Dir(dir), "outer")
			gittest.RunEach(t, outer, "submodule add ../shop", "commit -m sub", "config submodule.shop.ignore none", "config status.submoduleSummary true")
			inner := filter("x", "clean")(t, filepath.Join(outer, "shop"), trap)
			gittest.RunEach(t, inner, "config core.fsmonitor "+trap)
			return outer
		},
		"fetch of a partial clone": func(t *testing.T, dir, trap string) string {
			blob := gittest.Run(t, dir, "rev-parse", "HEAD:b")
			gittest.RunEach(t, dir, "mv b moved")
			gittest.Write(t, dir, "moved", "b\nc\n")
			gittest.RunEach(t, dir, "add .", "config remote.origin.url "+dir, "config remote.origin.promisor true", "config remote.origin.uploadpack "+trap)
			gittest.Must(t, os.Remove(filepath.Join(dir, ".git/objects", blob[:2], blob[2:])))
			return dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := gittest.Scratch(t)
			t.Setenv("GIT_NO_LAZY_FETCH", "0")
			dir, sprung := gittest.NewRepository(t, home, "shop"), filepath.Join(home, "sprung")
			before := Read(t.Context(), dir)
			look := set(t, dir, gittest.Write(t, home, "trap", "#!/bin/sh\ntouch "+sprung+"\nexit 1\n"))
			later := time.Now().Add(time.Hour) // Git has to read a file whose time has changed.
			gittest.Must(t, os.Chtimes(filepath.Join(look, "a"), later, later))

			tree := Look(t.Context(), look)
			ShortStatus(t.Context(), look)
			ReadAgain(t.Context(), look, before)
			if _, err := os.Stat(sprung); err == nil {
				t.Fatal("looking ran the repository's program, want it never run")
			}
			if tree.Changes == nil {
				t.Errorf("no answer: %s, want the tree's changes", tree.Trouble)
			}
			_ = exec.Command("git", "-C", look, "status").Run()
			if _, err := os.Stat(sprung); err != nil {
				t.Error("plain git did not run it either; want it to, or this case shows nothing")
			}
		})
	}
}

func TestAFilterThatAnIncludedFileGainsIsNotRun(t *testing.T) {
	home := gittest.Scratch(t)
	dir, sprung := gittest.NewRepository(t, home, "shop"), filepath.Join(home, "sprung")
	gittest.Write(t, dir, ".git/info/attributes", "* filter=x\n")
	gittest.RunEach(t, dir, "config include.path "+gittest.Write(t, dir, "more", ""))
	before := Read(t.Context(), dir)
	gittest.Write(t, dir, "more", "[filter \"x\"]\nclean = touch "+sprung+"\n")
	later := time.Now().Add(time.Hour)
	gittest.Must(t, os.Chtimes(filepath.Join(dir, "a"), later, later))

	ReadAgain(t.Context(), dir, before)
	if _, err := os.Stat(sprung); err == nil {
		t.Error("reading again ran the filter, want it never run")
	}
}

// Without the user's own filter, such as Git LFS, an untouched file would count as modified.
func TestTheUsersOwnFilterStillRuns(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	gittest.Run(t, dir, "config", "--global", "filter.upper.clean", "tr a-z A-Z")
	gittest.Run(t, dir, "config", "filter.upper.clean", "tr a-z A-Z")
	gittest.Write(t, dir, ".gitattributes", "a filter=upper\n")
	gittest.RunEach(t, dir, "add .", "add --renormalize .", "commit -m upper")
	later := time.Now().Add(time.Hour)
	gittest.Must(t, os.Chtimes(filepath.Join(dir, "a"), later, later))
	wantLine(t, dir, "main · clean · no upstream")
}

func TestHungGitTimesOutAndKeepsTheBranch(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	index := filepath.Join(dir, ".git/index")
	gittest.Must(t, os.Remove(index))
	gittest.Must(t, syscall.Mkfifo(index, 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if tree := Look(ctx, dir); tree.Branch != "main" || tree.Changes != nil || !strings.Contains(tree.Trouble, "took over") {
		t.Errorf("got %+v, want the branch main, no changes and a timeout", tree)
	}
}

func TestHostileBranchNameStaysText(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	gittest.RunEach(t, dir, "remote add origin https://github.com/acme/shop")
	gittest.Run(t, dir, "switch", "-c", "$(touch${IFS}ran)\u202e\u009b31m<b>")
	wantLine(t, dir, "$(touch${IFS}ran)31m<b> · clean · no upstream")
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the name was run, want it only read")
	}
}

// An app that starts from the Finder or at login has a PATH without gh.
