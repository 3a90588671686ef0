//go:build unix

package repo

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Each case sets a trap that plain `git status` springs, and that looking must not.
func TestLookingRunsNoProgramThatTheRepositoryNames(t *testing.T) {
	filter := func(name, kind string) func(*testing.T, string, string) string {
		return func(t *testing.T, dir, trap string) string {
			write(t, dir, ".gitattributes", "* filter="+name+"\n")
			gits(t, dir, "config filter."+name+"."+kind+" "+trap, "config filter."+name+".required true")
			return dir
		}
	}
	for name, set := range map[string]func(t *testing.T, dir, trap string) (look string){
		"fsmonitor": func(t *testing.T, dir, trap string) string {
			gits(t, dir, "config core.fsmonitor "+trap)
			return dir
		},
		"clean filter":            filter("x", "clean"),
		"process filter":          filter("x", "process"),
		"filter with an odd name": filter("A.b=c", "clean"),
		"filter that replaces the user's": func(t *testing.T, dir, trap string) string {
			gits(t, dir, "config --global filter.lfs.clean cat")
			return filter("lfs", "clean")(t, dir, trap)
		},
		"filter in an included file": func(t *testing.T, dir, trap string) string {
			write(t, dir, ".git/info/attributes", "* filter=x\n")
			gits(t, dir, "config include.path "+write(t, dir, "more", "[filter \"x\"]\nclean = "+trap+"\n"))
			return dir
		},
		"filter in a worktree's config": func(t *testing.T, dir, trap string) string {
			write(t, dir, ".gitattributes", "* filter=x\n")
			gits(t, dir, "config extensions.worktreeConfig true", "config --worktree filter.x.clean "+trap)
			return dir
		},
		"extension of the user's LFS filter": func(t *testing.T, dir, trap string) string {
			write(t, dir, ".gitattributes", "* filter=lfs\n")
			runGit(t, dir, "config", "--global", "filter.lfs.clean", "$(git config lfs.extension.x.clean)")
			gits(t, dir, "config lfs.extension.x.clean "+trap)
			return dir
		},
		"hook": func(t *testing.T, dir, trap string) string {
			write(t, dir, "hooks/post-index-change", "#!/bin/sh\n"+trap)
			gits(t, dir, "config core.hooksPath hooks")
			return dir
		},
		"filter in a submodule": func(t *testing.T, dir, trap string) string {
			outer := newRepository(t, filepath.Dir(dir), "outer")
			gits(t, outer, "submodule add ../shop", "commit -m sub", "config submodule.shop.ignore none", "config status.submoduleSummary true")
			inner := filter("x", "clean")(t, filepath.Join(outer, "shop"), trap)
			gits(t, inner, "config core.fsmonitor "+trap)
			return outer
		},
		"fetch of a partial clone": func(t *testing.T, dir, trap string) string {
			blob := runGit(t, dir, "rev-parse", "HEAD:b")
			gits(t, dir, "mv b moved")
			write(t, dir, "moved", "b\nc\n")
			gits(t, dir, "add .", "config remote.origin.url "+dir, "config remote.origin.promisor true", "config remote.origin.uploadpack "+trap)
			must(t, os.Remove(filepath.Join(dir, ".git/objects", blob[:2], blob[2:])))
			return dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := scratch(t)
			t.Setenv("GIT_NO_LAZY_FETCH", "0")
			dir, sprung := newRepository(t, home, "shop"), filepath.Join(home, "sprung")
			look := set(t, dir, write(t, home, "trap", "#!/bin/sh\ntouch "+sprung+"\nexit 1\n"))
			later := time.Now().Add(time.Hour) // Git has to read a file whose time has changed.
			must(t, os.Chtimes(filepath.Join(look, "a"), later, later))

			tree := Look(t.Context(), look)
			ShortStatus(t.Context(), look)
			if _, err := os.Stat(sprung); err == nil {
				t.Fatal("looking ran the repository's program")
			}
			if tree.Changes == nil {
				t.Errorf("no answer: %s", tree.Trouble)
			}
			_ = exec.Command("git", "-C", look, "status").Run()
			if _, err := os.Stat(sprung); err != nil {
				t.Error("plain git did not run it either, so this case shows nothing")
			}
		})
	}
}

// Without the user's own filter, such as Git LFS, an untouched file would count as modified.
func TestTheUsersOwnFilterStillRuns(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	runGit(t, dir, "config", "--global", "filter.upper.clean", "tr a-z A-Z")
	runGit(t, dir, "config", "filter.upper.clean", "tr a-z A-Z")
	write(t, dir, ".gitattributes", "a filter=upper\n")
	gits(t, dir, "add .", "add --renormalize .", "commit -m upper")
	later := time.Now().Add(time.Hour)
	must(t, os.Chtimes(filepath.Join(dir, "a"), later, later))
	wantLine(t, dir, "main · clean · no upstream")
}

func TestHungGitTimesOutAndKeepsTheBranch(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	index := filepath.Join(dir, ".git/index")
	must(t, os.Remove(index))
	must(t, syscall.Mkfifo(index, 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if tree := Look(ctx, dir); tree.Branch != "main" || tree.Changes != nil || !strings.Contains(tree.Trouble, "took over") {
		t.Errorf("got %+v", tree)
	}
}

func TestHostileBranchNameStaysText(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	gits(t, dir, "remote add origin https://github.com/acme/shop")
	runGit(t, dir, "switch", "-c", "$(touch${IFS}ran)\u202e\u009b31m<b>")
	wantLine(t, dir, "$(touch${IFS}ran)31m<b> · clean · no upstream")
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the name was run")
	}
}

// An app that starts from the Finder or at login has a PATH without gh.
func TestGHIsFoundBeyondAShortPath(t *testing.T) {
	home := scratch(t)
	setenv(t, "GH_PATH=", "PATH="+home)
	knownHosts()
	write(t, home, ".local/bin/gh", "#!/bin/sh\necho \"usual $4\"\n")
	for gh, want := range map[string]string{"": "usual github.com", write(t, home, "chosen", "#!/bin/sh\necho chosen\n"): "chosen"} {
		if got, err := token(t.Context(), publicHost, gh); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if _, err := token(t.Context(), publicHost, write(t, home, "out", "#!/bin/sh\nexit 1\n")); err == nil || !strings.HasPrefix(err.Error(), "Not logged in") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := token(ctx, publicHost, write(t, home, "hung", "#!/bin/sh\nexec /bin/sleep 600\n")); err == nil || !strings.HasPrefix(err.Error(), "gh did not answer") {
		t.Errorf("got %v", err)
	}
}

func TestSSHAliasLeadsToItsHostAndAnOptionNeverReachesSSH(t *testing.T) {
	w := newWorld(t)
	ssh := write(t, w.home, "bin/ssh", "#!/bin/sh\necho \"$*\" >>\"$0.calls\"\nprintf 'user git\\nhostname ssh.github.com\\n'\n")
	t.Setenv("PATH", filepath.Dir(ssh)+":"+os.Getenv("PATH"))
	for address, leads := range map[string]bool{"work:acme/shop.git": true, "ssh://-Fconfig/acme/shop": false} {
		if gits(t, w.dir, "remote set-url origin "+address); w.route().Leads() != leads {
			t.Errorf("%s: got %+v", address, w.route())
		}
	}
	if calls := smallFile(ssh + ".calls"); calls != "-G work" {
		t.Errorf("ssh was run with %q", calls)
	}
}
