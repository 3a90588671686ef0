package monitor

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/audit"
	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// readReview reads a whole session. The owner may not call it.
func (m *Monitor) readReview(ctx context.Context, path string) (*review.Reader, error) {
	reader := review.NewReader(review.Options{Transcript: path, Home: m.Home})
	return reader, reader.ReadOn(ctx)
}

func (m *Monitor) reviewTurns(ctx context.Context, ref state.SessionRef) (state.Review, error) {
	live, main, err := m.resolve(ctx, ref)
	if err != nil {
		return state.Review{}, err
	}
	reader, err := m.readReview(ctx, main.Path)
	if err != nil {
		return state.Review{}, err
	}
	ended := review.Over()
	if live != nil {
		ended = live.Turn.EndedAt
	}
	out := state.Review{Session: main.Session, Turns: reader.Turns(ended), SkippedLines: reader.Skipped()}
	if m.config().Review.Drift {
		out.Drift = reader.Drift(m.prices())
	}
	return out, nil
}

func (m *Monitor) turnCalls(ctx context.Context, ref state.TurnRef) ([]state.TurnCall, error) {
	_, main, err := m.resolve(ctx, ref.Session)
	if err != nil {
		return nil, err
	}
	reader, err := m.readReview(ctx, main.Path)
	if err != nil {
		return nil, err
	}
	return reader.Calls(ctx, ref.Number)
}

// changedFiles names the files that a session changed, or only its last turn. The owner may not call it.
func (m *Monitor) changedFiles(ctx context.Context, session *state.Session, whole bool) ([]string, error) {
	reader, err := m.readReview(ctx, session.Transcript)
	return reader.Changed(whole), err
}

func (m *Monitor) audit(ctx context.Context, query state.AuditQuery) (state.AuditReport, error) {
	if query.Sessions < 1 {
		return state.AuditReport{}, errors.New("an audit needs at least one session")
	}
	files, err := m.transcripts(ctx)
	if err != nil {
		return state.AuditReport{}, err
	}
	files = slices.DeleteFunc(files, func(f transcript.File) bool { return f.Session == query.Except || f.Size == 0 })
	report, err := audit.Run(ctx, files[:min(len(files), query.Sessions)], m.prices(), m.Now())
	report.Found = len(files)
	if m.resident() {
		debug.FreeOSMemory() // An idle tray would not collect for minutes.
	}
	return report, err
}
