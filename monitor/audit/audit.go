// Package audit finds where past sessions lost money and time, and says what would help.
package audit

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// maxReaders bounds the sessions that are in memory at once.
	maxReaders = 4
	// progressStep is how much is read between two reports of progress.
	progressStep = 8 << 20
)

// Run audits the sessions with those main transcripts, which are newest first.
func Run(ctx context.Context, mains []client.File, prices *price.List, settings config.Cache, now time.Time) (state.AuditReport, error) {
	progress := &progressMeter{}
	for _, main := range mains {
		progress.total += main.Size
		for _, agent := range main.Client.AgentFiles(ctx, main) {
			progress.total += agent.Size
		}
	}

	scans := make(chan chan *scan, min(runtime.GOMAXPROCS(0), maxReaders))
	go func() {
		defer close(scans)
		// A fork repeats its parent, and the session that is met first gets the credit.
		for _, main := range slices.Backward(mains) {
			if ctx.Err() != nil {
				return
			}
			done := make(chan *scan, 1)
			scans <- done
			go func() { done <- scanSession(ctx, main, prices, progress) }()
		}
	}()
	all := newHistory(settings, now)
	report := state.AuditReport{Sessions: len(mains), Assumptions: auditAssumptions(), BuiltIn: auditBuiltIn()}
	for done := range scans {
		s := <-done
		all.add(s)
		report.SkippedLines += s.skipped
		report.Unreadable = append(report.Unreadable, s.unreadable...)
	}

	report.From = all.from
	report.To = all.to
	report.Findings = all.findings(prices)
	report.USD = all.spentUSD
	rank(report.Findings, report.USD)
	return report, ctx.Err()
}

// A progressMeter adds up the bytes that all readers have read.
type progressMeter struct {
	total int64
	done  atomic.Int64
}

func (m *progressMeter) add(ctx context.Context, bytes int64) {
	done := m.done.Add(bytes)
	if done/progressStep != (done-bytes)/progressStep || done >= m.total {
		state.Report(ctx, state.Progress{Done: min(done, m.total), Total: m.total})
	}
}

func scanSession(ctx context.Context, main client.File, prices *price.List, progress *progressMeter) *scan {
	s := newScan(main.Session, prices)
	fold := session.NewFold(main, s)
	fold.Talk = true
	fold.Progress = func(bytes int64) { progress.add(ctx, bytes) }
	err := panics.Catch(ctx, func() error {
		_, err := fold.ReadOn(ctx)
		s.finish(ctx)
		return err
	})
	s.account = main.Account
	s.modified = main.Modified
	s.skipped = fold.Skipped()
	if err != nil {
		for reason := range strings.Lines(err.Error()) {
			s.unreadable = append(s.unreadable, redact.Line(reason, 400))
		}
	}
	return s
}
