package ledger

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

const (
	damagedMark = ".damaged-"
	// formerMark names the ledger as it was before an upgrade.
	formerMark = ".format-1"
)

// SetAside lists the damaged ledgers and backups that lie beside this one.
func (l *Ledger) SetAside() (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(l.path)) // With no folder there are none.
	for _, entry := range entries {
		name := entry.Name()
		whole := strings.HasSuffix(name, ".db") || strings.HasSuffix(name, ".backup")
		if whole && strings.HasPrefix(name, filepath.Base(l.path)+damagedMark) {
			paths = append(paths, filepath.Join(filepath.Dir(l.path), name))
		}
	}
	return paths
}

// HoldsAllSetAside reports whether the ledger is known to have every response of those files.
func (l *Ledger) HoldsAllSetAside(ctx context.Context) (holds bool) {
	_ = l.read(ctx, func(v *view) error { // A ledger that cannot be read holds nothing for sure.
		holds = !v.summary.BeganAfterDamage && v.summary.Loss.since(time.Time{}) == nil
		return nil
	})
	return holds
}

// A successor is a ledger that is built beside the present one, out of entries, to take its place.
// It stops at the first error.
type successor struct {
	*store
	pending *batch
	// ids are its own accounts, by folder.
	ids map[string]int64
	// unclassed are responses whose model is not known yet.
	unclassed []row
	err       error
}

// kept says which of the files that a successor replaces are set aside as damaged, and not deleted.
type kept struct{ ledger, backup bool }

// replace builds a successor with fill, and puts it and its backup in place. Nothing else changes
// until both are whole, and from then on the new backup holds everything, so it can be interrupted
// anywhere.
func (l *Ledger) replace(ctx context.Context, fill func(*successor) (kept, error)) error {
	draft := l.path + ".new"
	defer removeDatabase(draft) //nolint:errcheck // The next successor starts by removing it.
	s, err := createStore(ctx, draft, summary{})
	if err != nil {
		return err
	}
	defer s.close()
	next := &successor{store: s, pending: newBatch(), ids: map[string]int64{}}
	keep, err := fill(next)
	next.flush(ctx)
	if err = cmp.Or(next.err, err); err != nil {
		return err
	}

	aside := l.path + damagedMark + time.Now().Format("20060102-150405.000")
	if keep.backup {
		if err := copyFile(l.BackupPath(), aside+".backup"); err != nil {
			return err
		}
	}
	if err := s.write(ctx, func(w *writer) { w.renewBackup(l.BackupPath()) }); err != nil {
		return err
	}
	// Closing would empty the log too, but would not say if the disk had no room for that.
	if _, err := s.db.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)"); err != nil {
		return err
	}
	s.close()
	if keep.ledger {
		err = renameDatabase(l.path, aside+".db")
	} else {
		err = removeDatabase(l.path)
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, l.path)
}

func renameDatabase(from, to string) error {
	for _, suffix := range databaseSuffixes {
		if err := os.Rename(from+suffix, to+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (s *successor) commit(ctx context.Context, work func(*writer)) {
	if s.err == nil {
		s.err = s.write(ctx, work)
	}
}

func (s *successor) flush(ctx context.Context) {
	s.commit(ctx, s.pending.commit)
	clear(s.pending.sessions)
	s.pending.rows = s.pending.rows[:0]
	s.pending.files = nil
	s.pending.readings = nil
}

// accountID gives the successor's own id for an account, which it adds if need be.
func (s *successor) accountID(ctx context.Context, a account) int64 {
	key := a.Dir + "\x00" + strconv.FormatBool(a.Standing)
	if _, known := s.ids[key]; !known {
		s.commit(ctx, func(w *writer) { s.ids[key] = w.enrol(a) })
	}
	return s.ids[key]
}

// translator turns a list of these accounts into one of the successor's. An id that damage has left
// without a folder gets a made-up one, so that its history counts and its folder can claim it.
func (s *successor) translator(ctx context.Context, accounts []account) func(string) string {
	known := map[string]string{}
	for _, a := range accounts {
		known[accountName(a.ID)] = accountName(s.accountID(ctx, a))
	}
	return func(list string) (translated string) {
		if own, single := known[list]; single {
			return own
		}
		for id := range strings.FieldsSeq(list) {
			if known[id] == "" {
				known[id] = accountName(s.accountID(ctx, account{Dir: "unknown folder " + id, Standing: true}))
			}
			translated = union(translated, known[id])
		}
		return translated
	}
}

// take adds an entry's history. Each response passes through edit, which may change or refuse it.
func (s *successor) take(ctx context.Context, e *entry, edit func(*row) bool) {
	b := s.pending
	translate := s.translator(ctx, e.Accounts)
	for _, class := range e.Classes {
		b.class(class)
	}
	for _, session := range e.Sessions {
		b.session(session.ID, sessionRow{name: session.Name, project: session.Project, rank: session.Rank, lastAt: session.LastAt})
	}
	for _, r := range e.Readings {
		b.readings = append(b.readings, r.reading())
	}
	rows, err := e.rows()
	s.err = cmp.Or(s.err, err)
	for _, r := range rows {
		if edit(&r) {
			sender := firstOf(r.accounts)
			r.accounts = translate(r.accounts)
			if r.isCopied() {
				r.accounts = ledBy(translate(sender), r.accounts)
			}
			s.add(r)
		}
	}
	if len(b.rows)+len(b.sessions)+len(b.readings) >= commitRows {
		s.flush(ctx)
	}
}

func everyRow(*row) bool { return true }

func (s *successor) add(r row) {
	// The session's own row may be lost, and without one its responses would be in no report.
	s.pending.session(r.session, sessionRow{rank: math.MaxInt64, lastAt: r.at})
	for _, id := range s.pending.classes {
		if id == r.class {
			s.pending.rows = append(s.pending.rows, r)
			return
		}
	}
	s.unclassed = append(s.unclassed, r)
}

// settleClasses adds the responses whose model was not known when they came. Those for which it
// still is not are counted under "unknown".
func (s *successor) settleClasses(ctx context.Context) {
	s.flush(ctx)
	classes, err := classRows(s.db)
	s.err = cmp.Or(s.err, err)
	for _, r := range s.unclassed {
		if _, known := classes[r.class]; !known {
			r.class = s.pending.class(price.Class{Model: "unknown"})
		}
		s.pending.rows = append(s.pending.rows, r)
	}
	s.unclassed = nil
	s.flush(ctx)
}

// count gives the number of responses up to that time.
func (s *successor) count(ctx context.Context, until int64) (responses int64) {
	s.flush(ctx)
	if s.err == nil {
		s.err = eachResponse(s.db, "", nil, func(r row, _ []byte) {
			if r.at <= until {
				responses++
			}
		})
	}
	return responses
}
