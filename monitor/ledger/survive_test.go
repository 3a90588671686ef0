package ledger

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const indexerDir = "PITWALL_TEST_INDEXER"

// TestMain is also the indexer that other tests start, and kill. It says when it is about to
// begin, and commits file by file so that there is much to interrupt.
func TestMain(m *testing.M) {
	dir := os.Getenv(indexerDir)
	if dir == "" {
		os.Exit(m.Run())
	}
	r, ctx := rigIn(nil, dir), context.Background()
	files, _ := r.clients.list(ctx, r.scope().Accounts)
	rand.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	fmt.Println()
	for _, file := range files {
		if err := r.Update(ctx, r.scope(), []client.File{file}); err != nil {
			log.Fatal(err)
		}
	}
	if err := r.Check(ctx, noon); err != nil {
		log.Fatal(err)
	}
	r.Close()
}

func (r *rig) indexer() *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), indexerDir+"="+filepath.Dir(r.account)), os.Stderr
	out, err := cmd.StdoutPipe()
	must(r.t, err)
	must(r.t, cmd.Start())
	_, err = out.Read(make([]byte, 1))
	must(r.t, err)
	return cmd
}

func (r *rig) expect(want state.Tokens) {
	r.t.Helper()
	for _, by := range []state.Grouping{state.ByDay, state.BySession} {
		report := r.report(by)
		if report.Total.Tokens != want || report.Loss != nil {
			r.t.Fatal(fmt.Sprintf("by %s: got %+v and loss %+v, want %+v and none", by, report.Total.Tokens, report.Loss, want))
		}
	}
}

func TestKilledAtAHundredMomentsLosesAndDoublesNothing(t *testing.T) {
	r := newRig(t)
	want := r.fill(60, 60)
	dice := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		r.Close()
		must(t, os.RemoveAll(filepath.Dir(r.path)))
		for range 10 {
			killSoon(r.indexer(), dice, 20*time.Millisecond)
		}
		r.expect(want)
	}
	if aside := r.SetAside(); len(aside) > 0 {
		t.Errorf("a kill damaged the ledger: %v", aside)
	}
}

// expectAmong checks the totals while other processes index the same transcripts, and afterwards.
func (r *rig) expectAmong(processes int, want state.Tokens) {
	r.t.Helper()
	var all []*exec.Cmd
	for range processes {
		all = append(all, r.indexer())
	}
	r.expect(want)
	for _, cmd := range all {
		must(r.t, cmd.Wait())
	}
	r.expect(want)
}

func TestManyProcessesAtOnce(t *testing.T) {
	r := newRig(t)
	r.expectAmong(8, r.fill(30, 30))
}

func TestFileWithMoreRowsThanOneCommit(t *testing.T) {
	r := newRig(t)
	r.expect(r.fill(1, commitRows+scanRows))
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	r := newRig(t)
	r.expect(r.fill(1, 1))
	r.exec("PRAGMA user_version = 99")
	before, _ := os.ReadFile(r.path)
	r.fill(2, 2)
	_, err := r.Sweep(t.Context(), r.scope(), time.Time{})
	if after, _ := os.ReadFile(r.path); err == nil || !strings.Contains(err.Error(), "upgrade Pitwall") || !bytes.Equal(before, after) {
		t.Fatalf("got error %v and unchanged %t, want advice to upgrade and no change", err, bytes.Equal(before, after))
	}
}

func TestFullDiskSaysSoAndLosesNothing(t *testing.T) {
	r := newRig(t)
	r.staysOpen = true
	r.report(state.ByDay)
	r.store.db.SetMaxOpenConns(1)
	_, err := r.store.db.Exec("PRAGMA max_page_count = 20") // It holds for this connection.
	must(t, err)
	want := r.fill(20, 100)
	if _, err := r.Sweep(t.Context(), r.scope(), time.Time{}); err == nil || !strings.Contains(err.Error(), "free some disk space") {
		t.Fatalf("got %v, want advice to free some disk space", err)
	}
	r.Close()
	r.expect(want)
}

func TestBadFilesDisturbNoOthers(t *testing.T) {
	r := newRig(t)
	r.add("p/s.jsonl", append([]byte("{\"type\":\"assistant\",\"input_tokens\":}\nrubbish\n"), reply("a", 5, 7, nil)...))
	dir := filepath.Join(r.account, "projects", "p")
	must(t, os.Mkdir(filepath.Join(dir, "folder.jsonl"), 0o700))
	loops := 0
	if runtime.GOOS != "windows" {
		must(t, os.Symlink("gone", filepath.Join(dir, "dangling.jsonl")))
		must(t, os.Symlink("loop.jsonl", filepath.Join(dir, "loop.jsonl")))
		loops++
	}
	unreadable, err := r.Sweep(t.Context(), r.scope(), time.Time{})
	must(t, err)
	report := r.report(state.BySession)
	if got := outputs(report); got != "map[s:7]" || report.SkippedLines != 2 || len(unreadable) != loops {
		t.Fatalf("got %s with %d skipped and %q unreadable, want map[s:7], 2 and %d", got, report.SkippedLines, unreadable, loops)
	}
}

func TestNothingNewWritesNothingAndFilesArePrivate(t *testing.T) {
	r := newRig(t)
	r.staysOpen = true
	r.expect(r.fill(3, 3))
	before := r.listing()
	r.query(r.scope(), state.UsageQuery{By: state.ByDay}, noon.AddDate(0, 1, 0))
	if after := r.listing(); after != before {
		t.Errorf("before:\n%safter:\n%s", before, after)
	}
	if runtime.GOOS != "windows" && strings.Count(before, "-rw-------") != strings.Count(before, "\n") {
		t.Errorf("got files that others can read:\n%s", before)
	}
}

// listing describes each file in the ledger's folder.
func (r *rig) listing() (files string) {
	entries, err := os.ReadDir(filepath.Dir(r.path))
	must(r.t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		must(r.t, err)
		files += fmt.Sprintln(entry.Name(), info.Mode(), info.Size(), info.ModTime())
	}
	return files
}

// killSoon kills a process of the test's own at a random moment.
func killSoon(cmd *exec.Cmd, dice *rand.Rand, within time.Duration) {
	time.Sleep(time.Duration(dice.Int64N(int64(within))))
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

func TestKilledWhileRestoringOrRenewingLosesNothing(t *testing.T) {
	r, want := archive(t, 4, 100)
	r.exec("DELETE FROM responses WHERE rowid = 5")
	started := time.Now()
	must(t, r.Check(t.Context(), noon))
	span := time.Since(started)
	dice := rand.New(rand.NewPCG(2, 2))
	for round := range 16 {
		r.Close()
		victim := []string{r.path, r.BackupPath()}[round%2]
		r.damage(victim, func(text []byte) []byte { return text[:len(text)/2] })
		killSoon(r.indexer(), dice, span)
		killSoon(r.indexer(), dice, span)
		r.expectWhole(want)
	}
}

func TestManyProcessesMeetDamageAtOnce(t *testing.T) {
	for _, asOnWindows := range []bool{false, true} {
		r, _ := archive(t, 5, 100)
		r.staysOpen = r.staysOpen && !asOnWindows
		want := r.report(state.ByDay).Total.Tokens
		want.Add(r.fillAs("later", noon, 10, 10), 1)
		r.damage(r.path, zeroHeader)
		r.expectAmong(4, want)
		if aside := r.SetAside(); len(aside) != 1 {
			t.Errorf("set aside %q, want one file", aside)
		}
	}
}
