// Package audit finds the friction in past sessions, and estimates what it cost.
package audit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// maxReaders bounds the sessions that are in memory at once.
	maxReaders = 4
	// progressChunks is how much is read between two reports of progress: some megabytes.
	progressChunks = 32
)

// Run audits the sessions with those main transcripts, which are newest first.
func Run(ctx context.Context, mains []transcript.File, prices *price.List, now time.Time) (state.AuditReport, error) {
	// A fork repeats its parent, and the session that is met first gets the credit.
	sessions := make([][]transcript.File, len(mains))
	progress := &meter{}
	for i, main := range mains {
		files := append([]transcript.File{main}, transcript.AgentFiles(ctx, main)...)
		sessions[len(mains)-1-i] = files
		for _, file := range files {
			progress.total += file.Size
		}
	}

	scans := make(chan chan *scan, min(runtime.GOMAXPROCS(0), maxReaders))
	go func() {
		defer close(scans)
		for _, files := range sessions {
			if ctx.Err() != nil {
				return
			}
			done := make(chan *scan, 1)
			scans <- done
			go func() { done <- scanSession(ctx, files, prices, progress) }()
		}
	}()
	all := newHistory(now)
	report := state.AuditReport{Sessions: len(mains), Assumptions: words.AuditAssumptions(), BuiltIn: words.AuditBuiltIn()}
	for done := range scans {
		s := <-done
		all.add(s)
		report.SkippedLines, report.Unreadable = report.SkippedLines+s.skipped, append(report.Unreadable, s.unreadable...)
	}

	report.From, report.To, report.Findings = all.from, all.to, all.findings()
	slices.SortStableFunc(report.Findings, func(a, b state.Finding) int { return cmp.Compare(b.Worth(), a.Worth()) })
	return report, ctx.Err()
}

// A meter adds up the bytes that all readers have read.
type meter struct {
	total int64
	done  atomic.Int64
}

func scanSession(ctx context.Context, files []transcript.File, prices *price.List, progress *meter) *scan {
	s := &scan{id: files[0].Session, prices: prices, loaded: map[string]moment{}, called: map[string]bool{}}
	for _, file := range files {
		t := thread{scan: s, rates: &rates{}, isAgent: file.Agent != ""}
		follower, chunks := transcript.Talk(t.take), 0
		follower.Full = func() bool { chunks++; return chunks%progressChunks == 0 }
		cursor, err := transcript.Cursor{Unfinished: true}, error(nil)
		for cursor.Unfinished && err == nil {
			from := cursor.Offset
			cursor, err = follower.Follow(ctx, file.Path, cursor)
			state.Report(ctx, state.Progress{Done: min(progress.done.Add(cursor.Offset-from), progress.total), Total: progress.total})
		}
		t.dropPastes()
		if s.skipped += cursor.Skipped; err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.unreadable = append(s.unreadable, redact.Line(err.Error(), 400))
		}
	}
	return s
}
