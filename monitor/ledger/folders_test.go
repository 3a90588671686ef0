package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func named(dirs ...string) Scope { return Scope{Accounts: dirs} }
func usual(dirs ...string) Scope { return Scope{Accounts: dirs, Standing: true} }

func (r *rig) expectRequests(scope Scope, want int64) {
	r.t.Helper()
	for _, by := range []state.Grouping{state.ByDay, state.BySession} {
		if got := r.query(scope, state.UsageQuery{By: by}, noon).Total.Requests; got != want {
			r.t.Fatal(fmt.Sprintf("%+v by %s: got %d requests, want %d", scope, by, got, want))
		}
	}
}

func (r *rig) expectReadings(account, want string) {
	r.t.Helper()
	if got := r.readingsOf(account); got != want {
		r.t.Fatal(fmt.Sprintf("readings of %s: got %s, want %s", account, got, want))
	}
}

// veteran has 100 old responses that only the ledger holds, 10 in five recent transcripts, and a reading.
func veteran(t *testing.T) *rig {
	r := newRig(t)
	r.fillAs("old", noon.AddDate(0, 0, -60), 10, 10)
	r.report(state.ByDay)
	r.cleanUp()
	r.fillAs("recent", noon.AddDate(0, 0, -2), 5, 2)
	r.addReading(42, noon.AddDate(0, 0, -2))
	r.expectRequests(r.scope(), 110)
	return r
}

// moveTo moves the config folder, and returns where it was.
func (r *rig) moveTo(name string) (was string) {
	was = r.account
	r.account = filepath.Join(filepath.Dir(was), name)
	must(r.t, os.Rename(was, r.account))
	return was
}

// copyTo copies that many of the projects into another config folder.
func (r *rig) copyTo(name string, projects int) *rig {
	other := &rig{r.Ledger, r.t, filepath.Join(filepath.Dir(r.account), name)}
	entries, err := os.ReadDir(filepath.Join(r.account, "projects"))
	must(r.t, err)
	for _, entry := range entries[len(entries)-projects:] {
		project := filepath.Join("projects", entry.Name())
		must(r.t, os.CopyFS(filepath.Join(other.account, project), os.DirFS(filepath.Join(r.account, project))))
	}
	return other
}

func TestHistoryFollowsAMovedFolder(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*rig)
		scope  func(...string) Scope
	}{
		"named":                  {func(*rig) {}, named},
		"among the usual ones":   {func(*rig) {}, usual},
		"in the first format":    {(*rig).downgrade, named},
		"with a ruined ledger":   {func(r *rig) { r.damage(r.path, emptied) }, named},
		"for the second time":    {func(r *rig) { r.moveTo("first"); r.report(state.ByDay) }, named},
		"after a look at a copy": {func(r *rig) { r.expectRequests(r.copyTo("copy", 5).scope(), 10) }, named},
	} {
		t.Run(name, func(t *testing.T) {
			r := veteran(t)
			r.Close()
			c.before(r)
			r.moveTo("moved")
			r.fillAs("new", noon, 1, 1)
			r.expectRequests(c.scope(r.account), 111)
			r.expectReadings(r.account, "[42]")

			before := r.listing()
			r.expectRequests(c.scope(r.account), 111)
			if after := r.listing(); r.staysOpen && after != before {
				t.Errorf("a second look changed\n%sinto\n%s", before, after)
			}
		})
	}
}

func TestAMoveIsFollowedByALookAtRecentTranscriptsAlone(t *testing.T) {
	r := veteran(t)
	r.moveTo("moved")
	_, err := r.Refresh(t.Context(), Refresh{Scope: r.scope(), Since: noon.Add(-45 * time.Hour), Now: noon, BackupEvery: Weekly})
	must(t, err)
	r.expectReadings(r.account, "[42]")
}

func TestAMoveIsFollowedWhereTranscriptsAreDeletedEarly(t *testing.T) {
	for name, c := range map[string]struct {
		deletionSeen bool
		usedSince    int
	}{"seen, and much used since": {true, 50}, "unseen, and little used since": {false, 1}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.fillAs("last week", noon.AddDate(0, 0, -7), 10, 10)
			r.fillAs("yesterday", noon.AddDate(0, 0, -1), 2, 5)
			r.report(state.ByDay)
			r.cleanUp()
			r.fillAs("yesterday", noon.AddDate(0, 0, -1), 2, 5)
			if c.deletionSeen {
				r.report(state.ByDay)
			}
			r.moveTo("moved")
			r.fillAs("today", noon, 1, c.usedSince)
			r.expectRequests(r.scope(), int64(110+c.usedSince))
		})
	}
}

func TestHistoryFollowsACopyOnceTheOriginalIsDeleted(t *testing.T) {
	r := veteran(t)
	copied := r.copyTo("other disk", 5)
	r.expectRequests(named(r.account, copied.account), 110)
	r.expectRequests(copied.scope(), 10)
	must(t, os.RemoveAll(r.account))
	r.expectRequests(copied.scope(), 110)
}

func TestANewFolderAtTheOldPathIsAnotherAccount(t *testing.T) {
	r := veteran(t)
	newcomer := &rig{r.Ledger, t, r.moveTo("work")}
	newcomer.fillAs("newcomer", noon, 3, 10)
	newcomer.addReading(7, noon)
	r.expectRequests(usual(newcomer.account, r.account), 140)
	r.expectRequests(r.scope(), 110)
	r.expectReadings(r.account, "[42]")
}

func link(t *testing.T, target, name string) {
	if runtime.GOOS == "windows" {
		t.Skip("a link needs a privilege")
	}
	must(t, os.Symlink(target, name))
}

func TestTwoPathsToOneFolderHaveOneHistory(t *testing.T) {
	r := veteran(t)
	other := r.account + "-link" // To the ledger, which does not resolve it, this is as a bind mount is.
	link(t, r.account, other)
	r.expectRequests(named(other), 110)
	r.expectRequests(named(other, r.account), 110)
	r.expectReadings(other, "[42]")
	r.expectFolders(r.scope(), "claude 110/0 watched [claude-link]")
}

func TestHistoryStaysWhenTheLinkThatLedToItIsRemoved(t *testing.T) {
	r := veteran(t)
	r.cleanUp()
	was := r.moveTo("moved")
	target, err := filepath.EvalSymlinks(r.account)
	must(t, err)
	link(t, target, was)
	r.expectRequests(named(target), 110)
	must(t, os.Remove(was))
	r.expectRequests(named(target), 110)
	r.expectReadings(target, "[42]")
}

func TestAnotherAccountWithCopiedTranscriptsTakesNoHistory(t *testing.T) {
	for name, c := range map[string]struct {
		copied int
		start  time.Time
		gone   bool
	}{
		"a few, from a folder that is in use":  {2, noon, false},
		"all, from a folder that is in use":    {5, noon, false},
		"a few, from a folder that is gone":    {2, noon, true},
		"all, into one with a past of its own": {5, noon.AddDate(0, 0, -5), true},
	} {
		t.Run(name, func(t *testing.T) {
			r := veteran(t)
			other := r.copyTo("other", c.copied)
			other.fillAs("own", c.start, 1, 3)
			if c.gone {
				must(t, os.RemoveAll(r.account))
			}
			r.expectRequests(other.scope(), int64(2*c.copied+3))
			r.expectReadings(other.account, "[]")
			r.expectRequests(named(r.account, other.account), 113)
		})
	}
}

func (r *rig) expectFolders(scope Scope, want ...string) {
	r.t.Helper()
	folders, err := r.Folders(r.t.Context(), scope)
	must(r.t, err)
	var got []string
	for _, f := range folders {
		var others []string
		for _, path := range f.OtherPaths {
			others = append(others, filepath.Base(path))
		}
		watched := map[bool]string{true: "watched", false: "unwatched"}[f.Watched]
		got = append(got, fmt.Sprintf("%s %d/%d %s %v", filepath.Base(f.Dir), f.Requests, f.SharedRequests, watched, others))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		r.t.Fatal(fmt.Sprintf("got folders %q, want %q", got, want))
	}
}

func TestAForgottenFolderStaysForgottenAndSharedResponsesStay(t *testing.T) {
	r := veteran(t)
	mistake := r.copyTo("mistake", 1)
	mistake.add("p/secret.jsonl", reply("a", 5, 7, object{"cwd": "/secret-project", "sessionId": "secret"}))
	mistake.addReading(9, noon)
	r.expectRequests(usual(r.account, mistake.account), 111)
	r.expectRequests(usual(r.account), 111)
	r.expectFolders(usual(r.account), "claude 110/2 watched []", "mistake 3/2 unwatched []")

	must(t, r.Forget(t.Context(), usual(r.account), mistake.account))
	for _, path := range []string{r.path, r.BackupPath()} {
		if text := r.content(path); bytes.Contains(text, []byte("secret")) || bytes.Contains(text, []byte("mistake")) {
			t.Errorf("%s still names the folder or its project", path)
		}
	}
	for range 2 {
		r.expectRequests(usual(r.account), 110)
		r.expectFolders(usual(r.account), "claude 110/0 watched []")
		r.expectReadings(mistake.account, "[]")
		r.expectReadings(r.account, "[42]")
		r.Close()
		r.damage(r.path, deleted)
	}
	if loss := r.report(state.ByDay).Loss; loss != nil {
		t.Errorf("got loss %+v, want none", loss)
	}
	if err := r.Forget(t.Context(), r.scope(), mistake.account); !errors.Is(err, ErrNoHistory) {
		t.Errorf("forgetting it again: got %v, want %v", err, ErrNoHistory)
	}
}

func TestForgettingAWatchedFolderLeavesWhatItsTranscriptsHold(t *testing.T) {
	r := veteran(t)
	r.report(state.ByDay)
	was := r.moveTo("moved")
	r.expectRequests(usual(r.account), 110)
	r.expectFolders(r.scope(), "moved 110/0 watched [claude]")
	must(t, r.Forget(t.Context(), r.scope(), r.account))
	r.expectRequests(named(was, r.account), 10)
}

func TestAnotherProcessSeesThatAFolderIsForgotten(t *testing.T) {
	r := veteran(t)
	r.cleanUp()
	command := New(r.path, r.clients...)
	defer command.Close()
	must(t, command.Forget(t.Context(), r.scope(), r.account))
	r.expectRequests(r.scope(), 0)
}
