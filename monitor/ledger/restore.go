package ledger

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// A restoration fills a successor from the backup, from what can be read of the ledger, and if
// those two fall short, from the transcripts.
type restoration struct {
	*successor
	clients clients
	// expected is the fullest census that was found, and certain is set if no later one can exist.
	expected census
	certain  bool
	// sums are those of ledgers without seals, where they tell of more than the responses do.
	sums []*oldSums
}

// restore replaces the ledger with one that has all the history that can be found.
func (l *Ledger) restore(ctx context.Context, damaged bool) error {
	return l.replace(ctx, func(next *successor) (keep kept, err error) {
		r := &restoration{successor: next, clients: l.clients}
		backupWhole, err := r.replayBackup(ctx, l.BackupPath())
		if err != nil {
			return keep, err
		}
		found, err := r.salvage(ctx, l.path, !damaged)
		r.certain = r.certain || found.counted
		if found.unsealed && err == nil {
			err = r.salvageSetAside(ctx, l.SetAside())
		}
		if err != nil {
			return keep, err
		}
		lost := r.fillGaps(ctx, lastWritten(l.path))

		hadHistory := lost || r.expected.ever() > 0
		keep.ledger = found.anything && hadHistory && (damaged || !found.whole)
		keep.backup = lost && !backupWhole && l.HasBackup()
		return keep, nil
	})
}

func lastWritten(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Now()
}

func (r *restoration) expect(c census) {
	newest := max(r.expected.Newest, c.Newest)
	earlier := r.expected.Loss
	beganAfterDamage := r.expected.BeganAfterDamage || c.BeganAfterDamage
	if c.ever() > r.expected.ever() {
		r.expected = c
	}
	r.expected.Newest = newest
	r.expected.BeganAfterDamage = beganAfterDamage
	r.expected.Loss.Uncertain = earlier.Uncertain || c.Loss.Uncertain
	r.expected.Loss.Until = max(earlier.Until, c.Loss.Until)
}

// replayBackup takes every sound entry. A backup that is there but cannot be opened is an error,
// since going on would replace what may be the only good copy.
func (r *restoration) replayBackup(ctx context.Context, path string) (whole bool, err error) {
	head, headErr := readHeader(path)
	if errors.Is(headErr, fs.ErrNotExist) {
		return false, nil
	}
	if headErr != nil && !errors.Is(headErr, errDamaged) {
		return false, headErr
	}
	r.expect(head.Census)
	size := int64(headerSize)
	err = readBackup(path, func(text []byte) {
		var e entry
		if json.Unmarshal(text, &e) == nil {
			size += int64(checksumSize + 1 + len(text))
			r.expect(e.Census)
			r.take(ctx, &e, everyRow)
		}
	})
	if err != nil && !errors.Is(err, errDamaged) {
		return false, err
	}
	// Without the header, the last entry has the latest census, provided that it is sound.
	entriesSound := err == nil && size > headerSize
	r.certain = headErr == nil || entriesSound
	return headErr == nil && size >= head.Size, nil
}

// salvaged says what was found in an old ledger.
type salvaged struct {
	anything, whole, unsealed bool
	// counted is set if it could still tell how many responses it had.
	counted bool
}

// salvage takes what can be read of an old ledger.
func (r *restoration) salvage(ctx context.Context, path string, withOffsets bool) (found salvaged, err error) {
	old, err := openOld(ctx, path)
	if old == nil || err != nil {
		return found, err
	}
	defer old.close()
	found = salvaged{anything: true, whole: true, unsealed: old.unsealed}
	// An older tray may still be writing. Offsets that are read first cannot be ahead of the rows.
	var offsets []fileRow
	_ = eachFile(old, "", nil, func(f fileRow) { offsets = append(offsets, f) }) // A file that has none is read again.
	trusted := everyRow
	if old.unsealed {
		sums := readOldSums(old)
		r.expect(sums.census)
		trusted = sums.agreesWith
		found.counted = sums.certain
		if !sums.settled {
			found.whole = false
			r.sums = append(r.sums, sums)
		}
	} else if summary, err := loadSummary(old); err == nil {
		r.expect(summary.census)
		found.counted = true
	}
	if export(old, census{}, func(e *entry) { r.take(ctx, e, trusted) }) != nil {
		found.whole = false
	}
	if found.whole && withOffsets {
		r.keepOffsets(ctx, old, offsets)
	}
	return found, nil
}

// salvageSetAside goes back, during an upgrade, to the ledgers that the first version set aside.
// It gave up on much that can be read.
func (r *restoration) salvageSetAside(ctx context.Context, paths []string) error {
	for _, path := range paths {
		if filepath.Ext(path) != ".db" {
			continue
		}
		found, err := r.salvage(ctx, path, false)
		if err != nil {
			return err
		}
		r.certain = r.certain && found.counted
	}
	return nil
}

// keepOffsets saves reading every transcript again.
func (r *restoration) keepOffsets(ctx context.Context, old *oldFile, offsets []fileRow) {
	accounts, _ := accountRows(old) // The file was read whole a moment ago.
	for _, a := range accounts {
		id := r.accountID(ctx, a)
		for _, f := range offsets {
			if f.account == a.ID {
				f.account = id
				r.pending.files = append(r.pending.files, f)
			}
		}
	}
}

// fillGaps turns to the transcripts and then to the old sums for what is missing, and records what
// still is. It reports whether that is more than was known to be lost before.
func (r *restoration) fillGaps(ctx context.Context, damagedAt time.Time) (lost bool) {
	r.flush(ctx)
	summary, err := loadSummary(r.db)
	r.err = cmp.Or(r.err, err)
	found := summary.Responses
	if found < r.expected.ever() || len(r.sums) > 0 || len(r.unclassed) > 0 {
		r.readTranscripts(ctx)
		r.settleClasses(ctx)
		for _, sums := range r.sums {
			r.addStandIns(ctx, sums)
		}
		found = r.count(ctx, r.expected.Newest)
	}

	gap := r.expected.Loss
	gap.Responses = max(r.expected.ever()-found, 0)
	lost = gap.Responses > r.expected.Loss.Responses
	if lost {
		gap.Until = max(gap.Until, r.expected.Newest)
	}
	if !r.certain {
		gap.Uncertain = true
		gap.Until = max(gap.Until, r.expected.Newest, damagedAt.UnixMilli())
	}
	r.commit(ctx, func(w *writer) {
		w.summary.Loss = gap
		w.summary.BeganAfterDamage = r.expected.BeganAfterDamage
	})
	return lost || !r.certain
}

// readTranscripts reads those of every folder that the ledger has known.
func (r *restoration) readTranscripts(ctx context.Context) {
	accounts, err := accountRows(r.db)
	if r.err = cmp.Or(r.err, err); r.err != nil {
		return
	}
	var scope Scope
	for _, a := range accounts {
		if a.isHere() {
			scope.Accounts = append(scope.Accounts, a.Dir)
		}
	}
	r.commit(ctx, func(w *writer) { w.exec("DELETE FROM files") })
	_, err = r.sweep(ctx, scope, time.Time{}, func() ([]client.File, []string) { return r.clients.list(ctx, scope.Accounts) })
	r.err = cmp.Or(r.err, err)
}
