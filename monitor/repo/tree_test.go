package repo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/words"
)

func wantLine(t *testing.T, dir, want string) {
	t.Helper()
	if got := words.TreeLine(Look(t.Context(), dir)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLookFollowsATreeThroughItsStates(t *testing.T) {
	home := scratch(t)
	wantLine(t, home, "not a repository")
	wantLine(t, filepath.Join(home, "gone"), "The folder cannot be reached from here.")
	gits(t, home, "init unborn")
	wantLine(t, filepath.Join(home, "unborn"), "main · clean · no upstream")

	origin := newRepository(t, home, "origin")
	dir := filepath.Join(home, "café shop")
	runGit(t, home, "clone", origin, dir)
	wantLine(t, dir, "main · clean · up to date")

	write(t, origin, "a", "theirs\n")
	gits(t, origin, "commit -am theirs")
	write(t, dir, "a", "ours\n")
	gits(t, dir, "commit -am ours", "commit --allow-empty -m more", "fetch")
	wantLine(t, dir, "main · clean · 2 ahead, 1 behind")

	if exec.Command("git", "-C", dir, "merge", "origin/main").Run() == nil {
		t.Fatal("the merge had no conflict")
	}
	write(t, dir, "b", "staged\n")
	gits(t, dir, "add b")
	write(t, dir, "b", "staged, then modified\n")
	write(t, dir, "sub/u new é", "")
	wantLine(t, filepath.Join(dir, "sub"), "main ±3 · 1 conflicted, 1 staged, 1 modified, 1 untracked · 2 ahead, 1 behind")

	gits(t, dir, "reset --hard", "clean -fd", "update-ref -d refs/remotes/origin/main")
	wantLine(t, dir, "main · clean · upstream gone")
	gits(t, dir, "checkout --detach")
	wantLine(t, dir, "detached at "+runGit(t, dir, "rev-parse", "HEAD")[:7]+" · clean")
}

func TestRenamedFileCountsOnceWhateverItWasCalled(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	write(t, dir, "u old", "some text\n")
	gits(t, dir, "add .", "commit -m more")
	runGit(t, dir, "mv", "u old", "new")
	wantLine(t, dir, "main ±1 · 1 staged · no upstream")
}

func TestLinkedWorktreeIsATreeOfItsOwn(t *testing.T) {
	home := scratch(t)
	dir := newRepository(t, home, "shop")
	gits(t, dir, "worktree add -b fix ../fix")
	linked := filepath.Join(home, "fix")
	write(t, linked, "a", "changed\n")
	wantLine(t, linked, "fix ±1 · 1 modified · no upstream")
	wantLine(t, dir, "main · clean · no upstream")
	clean := newRepository(t, home, "docs")
	if got := words.AlsoChanged(Others(t.Context(), dir, []string{dir, linked, linked, clean, home})); got != "also changed: fix fix ±1" {
		t.Errorf("got %q", got)
	}
}

func TestStampGoesStaleWithGitsOwnChangesOnly(t *testing.T) {
	home := scratch(t)
	origin := newRepository(t, home, "origin")
	gits(t, home, "clone origin shop", "-C shop worktree add -b fix/tax ../linked")
	dir := filepath.Join(home, "linked")
	for _, change := range []string{"add .", "commit -m next", "push -u origin HEAD", "commit --allow-empty -m x", "push", "pack-refs --all", "switch -c other"} {
		stamp := Read(t.Context(), dir).Stamp
		write(t, dir, "a", change)
		Look(t.Context(), dir)
		gits(t, origin, "commit --allow-empty -m elsewhere")
		if stamp.Stale() {
			t.Errorf("stale before git %s", change)
		}
		if gits(t, dir, change); !stamp.Stale() {
			t.Errorf("not stale after git %s", change)
		}
	}
}

// A look that took index.lock would make the session's own `git add` fail now and then.
func TestLookingNeverWritesTheIndex(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	later := time.Now().Add(time.Hour)
	must(t, os.Chtimes(filepath.Join(dir, "a"), later, later))
	stamp := Stamp{}
	stamp.add(dir, ".git", ".git/index")
	wantLine(t, dir, "main · clean · no upstream")
	if ShortStatus(t.Context(), dir); stamp.Stale() {
		t.Error("looking wrote in .git")
	}
	if gits(t, dir, "status"); !stamp.Stale() {
		t.Error("plain git wrote nothing either, so this test shows nothing")
	}
	write(t, dir, ".git/index.lock", "")
	wantLine(t, dir, "main · clean · no upstream")
}

func TestLookIgnoresTheRepositoryOfAHookThatStartedPitwall(t *testing.T) {
	home := scratch(t)
	dir, other := newRepository(t, home, "shop"), newRepository(t, home, "other")
	gits(t, other, "switch -c wrong")
	setenv(t, "GIT_DIR="+filepath.Join(other, ".git"), "GIT_INDEX_FILE="+filepath.Join(home, "none"))
	wantLine(t, dir, "main · clean · no upstream")
}

func TestDamagedRepositoryGivesGitsReason(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	write(t, dir, ".git/index", "not an index, but long enough to be taken for the start of one")
	if tree := Look(t.Context(), dir); tree.Changes != nil || tree.Branch != "main" || !strings.Contains(tree.Trouble, "index file corrupt") {
		t.Errorf("got %+v", tree)
	}
}

func TestShortStatusIsCutAndMasked(t *testing.T) {
	dir := newRepository(t, scratch(t), "shop")
	write(t, dir, "aé ghp_"+strings.Repeat("a", 36), "")
	for i := range 50 {
		write(t, dir, fmt.Sprint("new", i), "")
	}
	got := ShortStatus(t.Context(), dir)
	if !strings.HasPrefix(got, "## main\n?? \"aé ") || strings.Contains(got, "aaaaaaaa") || !strings.HasSuffix(got, "\nand 11 more") {
		t.Errorf("got %q", got)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, files := range []int{100, 20000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			dir := newRepository(b, scratch(b), "shop")
			for i := range files {
				write(b, dir, fmt.Sprintf("%d/%d", i/100, i), "")
			}
			gits(b, dir, "add .", "commit -qm all", "remote add origin https://github.com/acme/shop")
			for b.Loop() {
				Read(b.Context(), dir)
			}
		})
	}
}

func FuzzRemoteAddress(f *testing.F) {
	f.Add("https://user:secret@github.com/acme/shop.git")
	f.Add("git@github.com:acme/shop")
	f.Fuzz(func(t *testing.T, text string) {
		if a := parseAddress(text); strings.ContainsAny(a.Host, "@/") || strings.Contains(a.Owner+a.Name, "/") {
			t.Errorf("%q gave %+v", text, a)
		}
	})
}
