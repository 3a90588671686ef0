package monitor

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/limits"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// maxLabelled bounds the sessions of a window whose transcripts are opened for their titles.
const maxLabelled = 20

func (m *Monitor) usage(ctx context.Context, query state.UsageQuery) (report state.UsageReport, err error) {
	defer m.post(m.tidy.burst)
	scope, history := m.scope(), m.history.ledger
	failed, err := history.Sweep(ctx, scope, time.Time{})
	if err != nil {
		return report, err
	}
	if err := m.bridge.collectSide(ctx); err != nil {
		return report, err
	}
	if report, err = history.Report(ctx, scope, query, m.prices(), m.Now()); err != nil {
		return report, err
	}
	report.Problems = slices.Concat(m.settings.current.Load().problems, fileProblems(failed))
	report.SkippedLines, err = history.Skipped(ctx, scope)
	return report, err
}

func (m *Monitor) windows(ctx context.Context, _ state.None) (reports []state.WindowReport, err error) {
	snap, err := m.status(ctx)
	if err != nil {
		return nil, err
	}
	for _, limit := range snap.Limits {
		if limits.Length(limit.Window) == 0 {
			continue
		}
		var readings []state.Reading
		if err := m.do(func() { readings = m.limits.book.Readings(limit) }); err != nil {
			return nil, err
		}
		slots, err := m.history.ledger.Slots(ctx, ledger.Scope{Accounts: []string{limit.Account}}, limits.Starts(limit))
		if err != nil {
			return nil, err
		}
		reports = append(reports, limits.Apportion(limit, readings, slots, m.prices()))
	}
	return reports, m.label(ctx, snap, reports)
}

// label adds the titles of sessions and the tasks of agents, which the ledger does not keep.
func (m *Monitor) label(ctx context.Context, snap *state.Snapshot, reports []state.WindowReport) error {
	if len(reports) == 0 {
		return nil
	}
	files, err := m.transcripts(ctx)
	labels := map[string]session.Labels{}
	for _, report := range reports {
		for i := range report.Shares {
			share := &report.Shares[i]
			at := slices.IndexFunc(files, func(f transcript.File) bool { return f.Session == share.ID })
			found, known := labels[share.ID]
			if !known && at >= 0 && i < maxLabelled {
				found = session.ReadLabels(ctx, files[at], snap.Session(share.ID))
				labels[share.ID] = found
			}
			share.Label = words.Join(share.Label, cmp.Or(found.Title, words.ShortID(share.ID)))
			for j, part := range share.Parts {
				share.Parts[j].Label = cmp.Or(found.Agents[part.ID], part.Label)
			}
		}
	}
	return err
}

// ledgerHealth is for the doctor.
type ledgerHealth struct {
	Path         string
	Responses    int64
	SkippedLines int64
	Unpriced     []string
	Unreadable   []string
	// SetAside lists damaged ledgers.
	SetAside []string
	// NewestClaude wrote the newest transcript; NewestKnownGood is the last that Pitwall was tested with.
	NewestClaude, NewestKnownGood string
}

// health brings the ledger up to date and checks it. The owner may not call it.
func (s *historySource) health(ctx context.Context) (health ledgerHealth, err error) {
	health = ledgerHealth{Path: s.m.Paths.Ledger(), NewestKnownGood: transcript.Newest}
	files, _ := s.m.transcripts(ctx) // The report names what cannot be listed.
	for i := 0; i < len(files) && health.NewestClaude == ""; i++ {
		health.NewestClaude = redact.Line(transcript.ReadHead(ctx, files[i].Path).Version, 40)
	}
	if err := s.ledger.Check(ctx); err != nil {
		return health, err
	}
	report, err := s.m.usage(ctx, state.UsageQuery{By: state.ByMonth})
	health.Responses, health.SkippedLines, health.Unpriced, health.SetAside = report.Total.Requests, report.SkippedLines, report.Unpriced, s.ledger.SetAside()
	for _, problem := range report.Problems {
		if problem.Source == unreadable("").Source {
			health.Unreadable = append(health.Unreadable, problem.Text)
		}
	}
	return health, err
}
