package ledger

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func zeroHeader(text []byte) []byte {
	clear(text[:100])
	return text
}

func emptied([]byte) []byte     { return []byte{} }
func deleted([]byte) []byte     { return nil }
func halved(text []byte) []byte { return text[:len(text)/2] }

func flipped(at int, mask byte) func([]byte) []byte {
	return func(text []byte) []byte {
		text[at%len(text)] ^= mask
		return text
	}
}

// mishaps can befall either file.
var mishaps = map[string]func([]byte) []byte{
	"header zeroed": zeroHeader, "emptied": emptied, "deleted": deleted, "cut in half": halved,
	"rubbish":      func(text []byte) []byte { return bytes.Repeat([]byte("rubbish\n"), len(text)/8) },
	"one bit":      func(text []byte) []byte { return flipped(len(text)-20, 1)(text) },
	"18th byte up": flipped(18, 4),
}

func TestADamagedLedgerIsRestoredWhole(t *testing.T) {
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			r, want := archive(t, 4, 100)
			r.damage(r.path, mishap)
			r.expectWhole(want)
			r.addReading(1, noon.Add(-time.Hour)) // It takes writes again.
		})
	}
}

func TestADamagedBackupIsRenewedAndThenRestoresAll(t *testing.T) {
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			r, want := archive(t, 4, 100)
			r.damage(r.BackupPath(), mishap)
			must(t, r.Check(t.Context(), noon))
			if aside := r.SetAside(); len(aside) > 0 {
				t.Errorf("set aside %q, want nothing", aside)
			}
			r.damage(r.path, deleted)
			r.expectWhole(want)
		})
	}
}

func TestABackupThatSpoilsWhileNothingChangesIsRenewed(t *testing.T) {
	r, want := archive(t, 4, 100)
	must(t, r.Check(t.Context(), noon))
	r.damage(r.BackupPath(), flipped(5000, 1))
	r.query(r.scope(), state.UsageQuery{By: state.ByDay}, noon.Add(Weekly))
	r.Close()
	r.damage(r.path, deleted)
	r.expectWhole(want)
}

func TestTheDamagedLedgerIsKeptAsItWas(t *testing.T) {
	r, want := archive(t, 4, 100)
	r.damage(r.path, zeroHeader)
	damaged := r.content(r.path)
	r.expectWhole(want)
	if aside := r.SetAside(); len(aside) != 1 || !bytes.Equal(r.content(aside[0]), damaged) {
		t.Errorf("set aside %q, want one exact copy", aside)
	}
}

func TestAChangedFigureIsNeverShown(t *testing.T) {
	for _, change := range []string{
		"UPDATE period_sums SET output = output + 1",
		"UPDATE period_sums SET at = at - 86400000",
		"DELETE FROM period_sums WHERE at = (SELECT max(at) FROM period_sums)",
		"UPDATE session_sums SET accounts = '3'",
		"UPDATE session_sums SET cache_read = cache_read / 2",
		"UPDATE sessions SET project = '/elsewhere'",
		"DELETE FROM sessions WHERE id = (SELECT max(id) FROM sessions)",
		"UPDATE classes SET model = 'claude-haiku-5-5'",
		"DELETE FROM classes",
		"UPDATE accounts SET dir = '/elsewhere'",
		"UPDATE readings SET used = 99",
		"DELETE FROM summary",
		"DROP TABLE period_sums",
	} {
		t.Run(change, func(t *testing.T) {
			r, want := archive(t, 3, 10)
			r.exec(change)
			r.expectWhole(want)
		})
	}
}

func TestAChangedResponseNeverReachesTheBackup(t *testing.T) {
	r, want := archive(t, 3, 10)
	r.exec("UPDATE responses SET packed = (SELECT packed FROM responses WHERE rowid = 2) WHERE rowid = 1")
	must(t, r.Check(t.Context(), noon))
	r.damage(r.path, deleted)
	r.expectWhole(want)
}

func TestAResponseThatTheIndexHasLostDoesNotCountTwice(t *testing.T) {
	r, want := counted(t, 2, 10)
	r.exec("UPDATE responses SET id = id + 1 WHERE rowid = 3; DELETE FROM files")
	r.expect(want)
}

func TestAnOlderLedgerNeverReplacesTheBackup(t *testing.T) {
	r, want := counted(t, 2, 10)
	older := r.content(r.path)
	want.Add(r.fillAs("later", noon, 2, 10), 1)
	r.expect(want)
	r.cleanUp()
	r.Close()

	must(t, os.WriteFile(r.path, older, 0o600))
	want.Add(r.fillAs("latest", noon, 1, 5), 1)
	r.expect(want)
}

func TestTwoDamagedFilesMakeUpForEachOther(t *testing.T) {
	r, want := archive(t, 4, 200)
	r.damage(r.BackupPath(), halved)
	r.exec("DELETE FROM responses WHERE rowid < 100")
	r.damage(r.path, zeroHeader)
	r.expectWhole(want)
}

func TestTranscriptsMakeUpForBothFiles(t *testing.T) {
	r, want := counted(t, 4, 200)
	r.damage(r.BackupPath(), halved)
	r.damage(r.path, emptied)
	r.expect(want)
}

func TestARealLossIsCountedAndStaysStated(t *testing.T) {
	r, _ := archive(t, 4, 200)
	const had, fresh = 801, 900
	sound := r.content(r.BackupPath())
	r.damage(r.BackupPath(), halved)
	r.damage(r.path, emptied)
	r.fillAs("next month", noon.AddDate(0, 1, 0), 1, fresh) // These must not hide the loss.

	for _, when := range []string{"at once", "after another restore"} {
		report := r.report(state.ByDay)
		missing := had + fresh - report.Total.Requests
		if report.Loss == nil || report.Loss.Requests == nil || *report.Loss.Requests != missing || missing == 0 {
			t.Fatalf("%s: got loss %+v, want the %d that are missing", when, report.Loss, missing)
		}
		r.Close()
		r.damage(r.path, deleted)
	}
	if later := r.query(r.scope(), state.UsageQuery{By: state.ByDay, Filter: state.Filter{Since: noon.AddDate(0, 0, 7)}}, noon); later.Loss != nil {
		t.Errorf("got loss %+v for later days, want none", later.Loss)
	}
	if aside := r.SetAside(); len(aside) != 1 || filepath.Ext(aside[0]) != ".backup" {
		t.Errorf("set aside %q, want the damaged backup", aside)
	}

	must(t, os.WriteFile(r.BackupPath(), sound, 0o600))
	if report := r.report(state.ByDay); report.Total.Requests != had+fresh || report.Loss != nil {
		t.Errorf("with a sound copy of the backup, got %d and loss %+v, want %d and none", report.Total.Requests, report.Loss, had+fresh)
	}
}

func TestALossThatCannotBeCountedIsStatedAsSuch(t *testing.T) {
	r, _ := archive(t, 2, 10)
	r.damage(r.BackupPath(), deleted)
	r.damage(r.path, emptied)
	if loss := r.report(state.ByDay).Loss; loss == nil || loss.Requests != nil {
		t.Errorf("got loss %+v, want one of unknown size", loss)
	}
}

func TestTheBackupIsRenewedWhenItIsDueAndHasChanged(t *testing.T) {
	r := newRig(t)
	r.expect(r.fill(1, 5))
	id := func() int64 {
		head, err := readHeader(r.BackupPath())
		must(t, err)
		return head.ID
	}
	for _, step := range []struct {
		day            int
		every          time.Duration
		change, renews bool
	}{
		{0, Daily, true, false}, {1, Weekly, false, false}, {1, Daily, false, true}, {5, Daily, false, false},
		{7, Weekly, true, false}, {8, Weekly, false, true}, {30, Weekly, false, false},
	} {
		now, before := noon.AddDate(0, 0, step.day), id()
		if step.change {
			r.addReading(5, now)
		}
		_, err := r.keepBackup(t.Context(), now, step.every)
		must(t, err)
		if renewed := id() != before; renewed != step.renews {
			t.Errorf("%+v: got renewed %t", step, renewed)
		}
	}
}

func TestABackupThatCannotBeWrittenIsReportedAndTheOldOneStays(t *testing.T) {
	r, want := archive(t, 2, 10)
	obstacle := filepath.Join(r.BackupPath()+".new", "in the way")
	must(t, os.MkdirAll(obstacle, 0o700))
	before := r.content(r.BackupPath())
	done, err := r.Refresh(t.Context(), Refresh{Scope: r.scope(), Now: noon.Add(Weekly), BackupEvery: Weekly})
	must(t, err)
	if done.BackupErr == nil || !bytes.Equal(r.content(r.BackupPath()), before) {
		t.Errorf("got %v, want an error and the backup unchanged", done.BackupErr)
	}
	r.expectWhole(want)
}

func TestABackupOfANewerFormatIsLeftUntouched(t *testing.T) {
	r, _ := archive(t, 1, 1)
	file, err := os.OpenFile(r.BackupPath(), os.O_WRONLY, 0)
	must(t, err)
	must(t, (&backupWriter{file: file, head: backupHeader{Format: format + 1}}).finish(census{}, &backupState{}))
	before := r.content(r.BackupPath())
	r.damage(r.path, deleted)
	err = r.Check(t.Context(), noon)
	if !strings.Contains(fmt.Sprint(err), "upgrade Pitwall") || !bytes.Equal(r.content(r.BackupPath()), before) {
		t.Errorf("got %v, want advice to upgrade and the backup unchanged", err)
	}
}

// FuzzOneByte changes one byte of the ledger, among those that are not zero.
func FuzzOneByte(f *testing.F) {
	r, want := archive(f, 6, 100)
	ledger, backup := r.content(r.path), r.content(r.BackupPath())
	var used []int
	const formatAt = 60 // A higher format is refused, as it must be.
	for at, b := range ledger {
		if b != 0 && at/4 != formatAt/4 {
			used = append(used, at)
		}
	}
	f.Add(uint32(30), byte(1))
	f.Fuzz(func(t *testing.T, which uint32, mask byte) {
		own := newRig(t)
		own.account = r.account
		must(t, os.MkdirAll(filepath.Dir(own.path), 0o700))
		must(t, os.WriteFile(own.path, ledger, 0o600))
		must(t, os.WriteFile(own.BackupPath(), backup, 0o600))
		own.expectWhole(want)
		own.Close()
		own.damage(own.path, flipped(used[int(which)*7919%len(used)], mask))
		own.expectWhole(want)
		must(t, own.Check(t.Context(), noon))
		own.damage(own.path, deleted)
		own.expectWhole(want)
	})
}

// pages cuts a ledger into them, sharing its bytes.
func pages(text []byte) [][]byte { return slices.Collect(slices.Chunk(text, pageSize)) }
