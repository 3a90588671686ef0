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

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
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
	files, _ := transcript.List(ctx, r.scope().Accounts)
	rand.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	fmt.Println()
	for _, file := range files {
		if err := r.Update(ctx, r.scope(), []transcript.File{file}); err != nil {
			log.Fatal(err)
		}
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
		if got := r.report(by).Total.Tokens; got != want {
			r.t.Fatal(fmt.Sprintf("by %s: got %+v, want %+v", by, got, want))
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
			cmd := r.indexer()
			time.Sleep(time.Duration(dice.IntN(20_000)) * time.Microsecond)
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
		r.expect(want)
	}
	if aside := r.SetAside(); len(aside) > 0 {
		t.Errorf("a kill damaged the ledger: %v", aside)
	}
}

func TestManyProcessesAtOnce(t *testing.T) {
	r := newRig(t)
	want := r.fill(30, 30)
	var all []*exec.Cmd
	for range 8 {
		all = append(all, r.indexer())
	}
	r.expect(want)
	for _, cmd := range all {
		must(t, cmd.Wait())
	}
	r.expect(want)
}

func TestFileWithMoreRowsThanOneCommit(t *testing.T) {
	r := newRig(t)
	r.expect(r.fill(1, commitRows+scanRows))
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	r := newRig(t)
	r.expect(r.fill(1, 1))
	_, err := r.db.Exec("PRAGMA user_version = 99")
	must(t, err)
	r.Close()
	before, _ := os.ReadFile(r.path)
	r.fill(2, 2)
	_, err = r.Sweep(t.Context(), r.scope(), time.Time{})
	if after, _ := os.ReadFile(r.path); err == nil || !strings.Contains(err.Error(), "upgrade Pitwall") || !bytes.Equal(before, after) {
		t.Fatalf("error %v, unchanged: %v", err, bytes.Equal(before, after))
	}
}

func TestFormatOneOpensWhole(t *testing.T) {
	r := newRig(t)
	stored, err := os.ReadFile("testdata/format-1.sql")
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(r.path), 0o700))
	db, err := connect(r.path, "")
	must(t, err)
	_, err = db.Exec(string(stored))
	must(t, err)
	must(t, db.Close())

	// The same responses must be known again when their transcripts turn up in another folder.
	for _, scope := range []Scope{{Standing: true}, {Standing: true, Accounts: []string{samples}}} {
		for _, by := range state.Groupings {
			if total := r.query(scope, state.UsageQuery{By: by}, noon).Total; total.Requests != 41 || fmt.Sprintf("%.9f", *total.CostUSD) != "1.257824875" {
				t.Errorf("%+v by %s: %+v", scope, by, total)
			}
		}
	}
}

func TestDamagedLedgerIsSetAsideAndSalvaged(t *testing.T) {
	const page = 16384
	overwrite := func(text []byte, pages ...int) []byte {
		for _, n := range pages {
			copy(text[n*page:], bytes.Repeat([]byte{0xee}, page))
		}
		return text
	}
	for name, c := range map[string]struct {
		damage func(text []byte) []byte
		// saved is the least share that must survive with no transcripts to fill the gaps.
		saved float64
	}{
		"a page overwritten":         {func(text []byte) []byte { return overwrite(text, 30) }, 0.95},
		"the first rows overwritten": {func(text []byte) []byte { return overwrite(text, 12, 13, 14, 15, 16, 17) }, 0.9},
		"its end cut off":            {func(text []byte) []byte { return text[:len(text)/2/page*page] }, 0.2},
		"no database at all":         {func([]byte) []byte { return bytes.Repeat([]byte("rubbish "), page) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			want := r.fill(40, 400)
			r.expect(want)
			r.Close()
			text, err := os.ReadFile(r.path)
			must(t, err)
			text = c.damage(text)
			must(t, os.WriteFile(r.path, text, 0o600))

			must(t, r.Check(t.Context()))
			saved, err := r.Report(t.Context(), r.scope(), state.UsageQuery{By: state.BySession}, prices, noon)
			must(t, err)
			if float64(saved.Total.Requests) < c.saved*16_000 {
				t.Errorf("only %d of 16000 responses were saved", saved.Total.Requests)
			}
			aside := r.SetAside()
			if len(aside) != 1 {
				t.Fatalf("set aside: %v", aside)
			}
			if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, text) {
				t.Error("the damaged file was changed")
			}
			r.expect(want)
		})
	}
}

func TestGarbledRowIsDamage(t *testing.T) {
	r := newRig(t)
	want := r.fill(3, 10)
	r.expect(want)
	_, err := r.db.Exec("UPDATE responses SET packed = x'02ff' WHERE rowid = 7; DELETE FROM files")
	must(t, err)
	if r.expect(want); len(r.SetAside()) != 1 {
		t.Errorf("set aside: %v", r.SetAside())
	}
}

func TestFullDiskSaysSoAndLosesNothing(t *testing.T) {
	r := newRig(t)
	r.report(state.ByDay)
	r.db.SetMaxOpenConns(1)
	_, err := r.db.Exec("PRAGMA max_page_count = 20") // It holds for this connection.
	must(t, err)
	want := r.fill(20, 100)
	if _, err := r.Sweep(t.Context(), r.scope(), time.Time{}); err == nil || !strings.Contains(err.Error(), "free some disk space") {
		t.Fatalf("got %v", err)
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
	skipped, err := r.Skipped(t.Context(), r.scope())
	must(t, err)
	if got := outputs(r.report(state.BySession)); got != "map[s:7]" || skipped != 2 || len(unreadable) != loops {
		t.Fatalf("%s with %d skipped and %q unreadable", got, skipped, unreadable)
	}
}

func TestNothingNewWritesNothingAndFilesArePrivate(t *testing.T) {
	r := newRig(t)
	r.expect(r.fill(3, 3))
	list := func() (files string) {
		entries, err := os.ReadDir(filepath.Dir(r.path))
		must(t, err)
		for _, entry := range entries {
			info, err := entry.Info()
			must(t, err)
			if files += fmt.Sprintln(entry.Name(), info.Size(), info.ModTime()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("%s has mode %v", entry.Name(), info.Mode())
			}
		}
		return files
	}
	before := list()
	if r.report(state.ByDay); list() != before {
		t.Errorf("before:\n%safter:\n%s", before, list())
	}
}
