package monitor

import (
	"cmp"
	"context"
	"errors"
	"slices"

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
	problems, err := m.history.catchUp(ctx)
	if err != nil {
		return report, err
	}
	report, err = m.history.ledger.Report(ctx, m.scope(), query, m.prices(), m.Now())
	report.Problems = slices.Concat(m.settings.current.Load().problems, problems)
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
	Loss         *state.Loss
	Backup       string
	// BackupErr is why there is no good backup.
	BackupErr error
	// SetAside lists damaged ledgers and backups.
	SetAside []string
	// Restored is set if the ledger has all their responses.
	Restored bool
	// NewestClaude wrote the newest transcript; NewestKnownGood is the last that Pitwall was tested with.
	NewestClaude, NewestKnownGood string
}

// health brings the ledger up to date and checks it. The owner may not call it.
func (s *historySource) health(ctx context.Context) (health ledgerHealth, err error) {
	health = ledgerHealth{Path: s.m.Paths.Ledger(), Backup: s.ledger.BackupPath(), NewestKnownGood: transcript.Newest}
	files, _ := s.m.transcripts(ctx) // The report names what cannot be listed.
	for i := 0; i < len(files) && health.NewestClaude == ""; i++ {
		health.NewestClaude = redact.Line(transcript.ReadHead(ctx, files[i].Path).Version, 40)
	}
	checkErr := s.ledger.Check(ctx, s.m.Now())
	if errors.Is(checkErr, ledger.ErrBackup) {
		health.BackupErr = checkErr
	} else if checkErr != nil {
		return health, checkErr
	}
	report, err := s.m.usage(ctx, state.UsageQuery{By: state.ByMonth})
	health.Responses = report.Total.Requests
	health.SkippedLines = report.SkippedLines
	health.Unpriced = report.Unpriced
	health.Loss = report.Loss
	health.SetAside = s.ledger.SetAside()
	health.Restored = s.ledger.HoldsAllSetAside(ctx)
	for _, problem := range report.Problems {
		if problem.Source == unreadable("").Source {
			health.Unreadable = append(health.Unreadable, problem.Text)
		}
	}
	return health, err
}
