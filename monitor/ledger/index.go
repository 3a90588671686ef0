package ledger

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// maxReaders bounds memory: each may hold one very long line.
	maxReaders = 4
	// Ids are random, so a commit rewrites most pages of their index: commits of commitRows are
	// cheapest. Towards the end they shrink to lastRows, since nothing overlaps the last one.
	commitRows = 20_000
	lastRows   = 1500
	// bytesPerRow is about how much of a transcript one response takes.
	bytesPerRow = 10_000
	// progressSteps is how often a long index reports.
	progressSteps = 50
)

// An index reads files on several cores. A full batch is committed while they fill the next.
type index struct {
	commit func(*batch) error

	mu         sync.Mutex
	queue      []*scan
	pending    *batch
	unreadable []string
	progress   state.Progress
	// committed and reported are the bytes that were done at the last commit and report.
	committed, reported int64

	// committing is held during a commit and taken under mu, so that no offset is committed ahead of its rows.
	committing sync.Mutex
	spare      *batch
	failure    error
}

func (s *store) index(ctx context.Context, scans []*scan) (unreadable []string, err error) {
	if len(scans) == 0 {
		return nil, nil
	}
	x := &index{commit: func(b *batch) error { return s.write(ctx, b.commit) }, queue: scans, pending: newBatch(), spare: newBatch()}
	for _, scan := range scans {
		x.progress.Total += max(scan.file.Size-scan.place.Offset, 0)
	}
	state.Report(ctx, x.progress)
	room := min(x.progress.Total/bytesPerRow, commitRows+scanRows)
	x.pending.rows, x.spare.rows = make([]row, 0, room), make([]row, 0, room)

	readers, reading := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), maxReaders, len(scans)) {
		readers.Go(func() error { return panics.Catch(reading, func() error { return x.read(reading) }) })
	}
	err = readers.Wait()
	x.committing.Lock()
	defer x.committing.Unlock()
	if err = cmp.Or(x.failure, err); err == nil && len(x.pending.files) > 0 {
		err = x.commit(x.pending)
	}
	return x.unreadable, err
}

func (x *index) read(ctx context.Context) error {
	b := newBatch()
	for s := x.take(nil); s != nil; {
		b.reset()
		from := s.place.Offset
		more, unread := s.next(ctx, b)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if unread == nil {
			if err := x.hand(ctx, b, max(s.place.Offset-from, 0)); err != nil {
				return err
			}
		}
		if !more {
			s = x.take(unread)
		}
	}
	return nil
}

// take notes how the last file went, and gives the next.
func (x *index) take(unread error) (next *scan) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if unread != nil && !errors.Is(unread, fs.ErrNotExist) {
		x.unreadable = append(x.unreadable, unread.Error())
	}
	if len(x.queue) > 0 {
		next, x.queue[0] = x.queue[0], nil
		x.queue = x.queue[1:]
	}
	return next
}

// hand takes what was read from that many bytes.
func (x *index) hand(ctx context.Context, b *batch, bytes int64) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.pending.absorb(b)
	p := &x.progress
	if p.Done = min(p.Done+bytes, p.Total); p.Done-x.reported > p.Total/progressSteps {
		x.reported = p.Done
		state.Report(ctx, *p)
	}
	rows := len(x.pending.rows) + len(x.pending.files)
	if rows >= commitRows {
		x.committing.Lock()
	} else if rows < lastRows || p.Done-x.committed < p.Total-p.Done || !x.committing.TryLock() {
		return nil
	}
	if x.failure != nil { // After one that failed, a commit would skip its rows.
		defer x.committing.Unlock()
		return x.failure
	}
	x.pending, x.spare = x.spare, x.pending
	x.committed = p.Done
	go func() {
		defer x.committing.Unlock()
		x.failure = panics.Catch(ctx, func() error { return x.commit(x.spare) })
		x.spare.reset()
	}()
	return nil
}
