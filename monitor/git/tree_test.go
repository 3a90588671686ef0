package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/stamp"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func wantLine(t *testing.T, dir, want string) {
	t.Helper()
	if got := words.TreeLine(Look(t.Context(), dir)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLookFollowsATreeThroughItsStates(t *testing.T) {
	home := gittest.Scratch(t)
	wantLine(t, home, "not a repository")
	wantLine(t, filepath.Join(home, "gone"), "The folder cannot be reached from here.")
	gittest.RunEach(t, home, "init unborn")
	wantLine(t, filepath.Join(home, "unborn"), "main · clean · no upstream")

	origin := gittest.NewRepository(t, home, "origin")
	dir := filepath.Join(home, "café shop")
	gittest.Run(t, home, "clone", origin, dir)
	wantLine(t, dir, "main · clean · up to date")

	gittest.Write(t, origin, "a", "theirs\n")
	gittest.RunEach(t, origin, "commit -am theirs")
	gittest.Write(t, dir, "a", "ours\n")
	gittest.RunEach(t, dir, "commit -am ours", "commit --allow-empty -m more", "fetch")
	wantLine(t, dir, "main · clean · 2 ahead, 1 behind")

	if exec.Command("git", "-C", dir, "merge", "origin/main").Run() == nil {
		t.Fatal("the merge had no conflict, want one")
	}
	gittest.Write(t, dir, "b", "staged\n")
	gittest.RunEach(t, dir, "add b")
	gittest.Write(t, dir, "b", "staged, then modified\n")
	gittest.Write(t, dir, "sub/u new é", "")
	wantLine(t, filepath.Join(dir, "sub"), "main ±3 · 1 conflicted, 1 staged, 1 modified, 1 untracked · 2 ahead, 1 behind")

	gittest.RunEach(t, dir, "reset --hard", "clean -fd", "update-ref -d refs/remotes/origin/main")
	wantLine(t, dir, "main · clean · upstream gone")
	gittest.RunEach(t, dir, "checkout --detach")
	wantLine(t, dir, "detached at "+gittest.Run(t, dir, "rev-parse", "HEAD")[:7]+" · clean")
}

func TestRenamedFileCountsOnceWhateverItWasCalled(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	gittest.Write(t, dir, "u old", "some text\n")
	gittest.RunEach(t, dir, "add .", "commit -m more")
	gittest.Run(t, dir, "mv", "u old", "new")
	wantLine(t, dir, "main ±1 · 1 staged · no upstream")
}

func TestLinkedWorktreeIsATreeOfItsOwn(t *testing.T) {
	home := gittest.Scratch(t)
	dir := gittest.NewRepository(t, home, "shop")
	gittest.RunEach(t, dir, "worktree add -b fix ../fix")
	linked := filepath.Join(home, "fix")
	gittest.Write(t, linked, "a", "changed\n")
	wantLine(t, linked, "fix ±1 · 1 modified · no upstream")
	wantLine(t, dir, "main · clean · no upstream")
	clean := gittest.NewRepository(t, home, "docs")
	if got := words.AlsoChanged(Others(t.Context(), dir, []string{dir, linked, linked, clean, home})); got != "also changed: fix fix ±1" {
		t.Errorf("got %q, want only the changed worktree, once", got)
	}
}

func TestStampGoesStaleWithGitsOwnChangesOnly(t *testing.T) {
	home := gittest.Scratch(t)
	origin := gittest.NewRepository(t, home, "origin")
	gittest.RunEach(t, home, "clone origin shop", "-C shop worktree add -b fix/tax ../linked")
	dir := filepath.Join(home, "linked")
	for _, change := range []string{"add .", "commit -m next", "push -u origin HEAD", "commit --allow-empty -m x", "push", "pack-refs --all", "switch -c other"} {
		stamp := Read(t.Context(), dir).Stamp
		gittest.Write(t, dir, "a", change)
		Look(t.Context(), dir)
		gittest.RunEach(t, origin, "commit --allow-empty -m elsewhere")
		if stamp.Stale() {
			t.Errorf("stale before git %s, want it fresh", change)
		}
		if gittest.RunEach(t, dir, change); !stamp.Stale() {
			t.Errorf("not stale after git %s, want it stale", change)
		}
	}
}

func TestReadingAgainGivesWhatAFreshReadingDoes(t *testing.T) {
	home := gittest.Scratch(t)
	gittest.NewRepository(t, home, "origin")
	gittest.RunEach(t, home, "clone origin shop")
	dir := filepath.Join(home, "shop")
	last := Read(t.Context(), dir)
	for _, change := range []string{"version", "add .", "switch -c fix", "commit -m next", "push -u origin HEAD", "remote set-url origin elsewhere", "version"} {
		gittest.RunEach(t, dir, change)
		gittest.Write(t, dir, "after "+change, "new")
		last = ReadAgain(t.Context(), dir, last)
		if fresh := Read(t.Context(), dir); !reflect.DeepEqual(last.Tree, fresh.Tree) || !reflect.DeepEqual(last.Push, fresh.Push) {
			t.Errorf("after git %s: got %+v and %+v, want %+v and %+v", change, last.Tree, last.Push, fresh.Tree, fresh.Push)
		}
	}
}

// A look that took index.lock would make the session's own `git add` fail now and then.
func TestLookingNeverWritesTheIndex(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	later := time.Now().Add(time.Hour)
	gittest.Must(t, os.Chtimes(filepath.Join(dir, "a"), later, later))
	stamp := stamp.Stamp{}
	stamp.Add(dir, ".git", ".git/index")
	wantLine(t, dir, "main · clean · no upstream")
	if ShortStatus(t.Context(), dir); stamp.Stale() {
		t.Error("looking wrote in .git, want nothing written")
	}
	if gittest.RunEach(t, dir, "status"); !stamp.Stale() {
		t.Error("plain git wrote nothing either; want it to write, or this test shows nothing")
	}
	gittest.Write(t, dir, ".git/index.lock", "")
	wantLine(t, dir, "main · clean · no upstream")
}

func TestLookIgnoresTheRepositoryOfAHookThatStartedPitwall(t *testing.T) {
	home := gittest.Scratch(t)
	dir, other := gittest.NewRepository(t, home, "shop"), gittest.NewRepository(t, home, "other")
	gittest.RunEach(t, other, "switch -c wrong")
	gittest.Setenv(t, "GIT_DIR="+filepath.Join(other, ".git"), "GIT_INDEX_FILE="+filepath.Join(home, "none"))
	wantLine(t, dir, "main · clean · no upstream")
}

func TestDamagedRepositoryGivesGitsReason(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	gittest.Write(t, dir, ".git/index", "not an index, but long enough to be taken for the start of one")
	if tree := Look(t.Context(), dir); tree.Changes != nil || tree.Branch != "main" || !strings.Contains(tree.Trouble, "index file corrupt") {
		t.Errorf("got %+v, want the branch main, no changes and git's error", tree)
	}
}

func TestShortStatusIsCutAndMasked(t *testing.T) {
	dir := gittest.NewRepository(t, gittest.Scratch(t), "shop")
	gittest.Write(t, dir, "aé ghp_"+strings.Repeat("a", 36), "")
	for i := range 50 {
		gittest.Write(t, dir, fmt.Sprint("new", i), "")
	}
	got := ShortStatus(t.Context(), dir)
	if !strings.HasPrefix(got, "## main\n?? \"aé ") || strings.Contains(got, "aaaaaaaa") || !strings.HasSuffix(got, "\nand 11 more") {
		t.Errorf("got %q, want the branch, the names masked, and “and 11 more”", got)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, files := range []int{100, 20000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			dir := gittest.NewRepository(b, gittest.Scratch(b), "shop")
			for i := range files {
				gittest.Write(b, dir, fmt.Sprintf("%d/%d", i/100, i), "")
			}
			gittest.RunEach(b, dir, "add .", "commit -qm all", "remote add origin https://github.com/acme/shop")
			for b.Loop() {
				Read(b.Context(), dir)
			}
		})
	}
}
