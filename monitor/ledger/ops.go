package ledger

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (s *Source) handleOps() {
	engine.Handle(s.host, state.Usage, s.usage)
	engine.Handle(s.host, state.Sessions, s.sessions)
	engine.Handle(s.host, state.Detail, s.detail)
	engine.Handle(s.host, state.HistoryFolders, s.folders)
	engine.Handle(s.host, state.Forget, s.forget)
	engine.Handle(s.host, state.UsageSums, s.usageSums)
	engine.Handle(s.host, state.HistorySince, s.historySince)
}

// catchUp brings all of the history up to date, and says what stood in the way.
func (s *Source) catchUp(ctx context.Context) (Refreshed, error) {
	if err := s.collectSide(ctx, false); err != nil {
		return Refreshed{}, err
	}
	return s.refresh(ctx, s.scope(), time.Time{})
}

// keepUp is catchUp for what is asked often. A monitor that is watching has swept already, and need
// only finish with the live sessions.
func (s *Source) keepUp(ctx context.Context) error {
	if s.host.Watching() {
		var whole bool
		if _, err := s.host.Current(ctx); err != nil {
			return err
		}
		if err := s.host.Do(func() { whole = s.whole }); err != nil || whole {
			return err
		}
	}
	_, err := s.catchUp(ctx)
	return err
}

func (s *Source) usageSums(ctx context.Context, _ state.None) ([]state.UsageSum, error) {
	if err := s.keepUp(ctx); err != nil {
		return nil, err
	}
	return s.ledger.UsageSums(ctx, s.scope(), s.needs.Settings.Prices())
}

func (s *Source) usage(ctx context.Context, query state.UsageQuery) (report state.UsageReport, err error) {
	done, err := s.catchUp(ctx)
	if err != nil {
		return report, err
	}
	current := s.needs.Settings.Current()
	report, err = s.ledger.Report(ctx, s.scope(), query, current.Prices(), s.host.Now())
	if err == nil && query.By == state.BySession {
		err = s.addOutlines(ctx, report.Rows)
	}
	report.Problems = slices.Concat(current.Problems, refreshProblems(done))
	return report, err
}

func (s *Source) detail(ctx context.Context, ref state.SessionRef) (detail state.SessionDetail, err error) {
	found, view, err := s.needs.Sessions.Open(ctx, ref)
	if err != nil {
		return detail, err
	}
	detail.Session = *found
	detail.Answer = view.Answer()
	detail.Tools, detail.Skills, detail.Servers = view.Usage()
	if found.State == state.Ended {
		s.chargeEnded(ctx, &detail.Session, view)
		detail.Resume = view.Main.Client.ResumeCommand(view.Main, found.Cwd)
	}

	rewrites, _ := s.ledger.Rewrites(ctx, s.scope(), found.ID) // The Snapshot reports a broken ledger.
	for _, r := range rewrites {
		cost := Total([]Sum{r.writes()}, s.needs.Settings.Prices()).Cost()
		detail.Rewrites = append(detail.Rewrites, state.Rewrite{At: r.At, Agent: r.Agent, Tokens: r.Written(), CostUSD: cost, Cause: r.Cause})
	}
	return detail, nil
}

// chargeEnded gives an ended session its costs. Without the ledger, only those stay unknown.
func (s *Source) chargeEnded(ctx context.Context, ended *state.Session, view *session.View) {
	if s.ledger.Update(ctx, s.scope(), view.Files) != nil {
		return
	}
	if whole := (&bill{view: view}); whole.fetch(ctx, s.ledger, s.scope()) == nil {
		whole.charge(ended, s.needs.Settings.Prices())
	}
}

func (s *Source) folders(ctx context.Context, _ state.None) ([]state.HistoryFolder, error) {
	if _, err := s.catchUp(ctx); err != nil {
		return nil, err
	}
	folders, err := s.ledger.Folders(ctx, s.scope())
	for i, f := range folders {
		_, isAdded := s.needs.Settings.Config().Machines[f.Machine]
		folders[i].Watched = f.Watched || isAdded
	}
	return folders, err
}

func (s *Source) forget(ctx context.Context, dir string) (none state.None, err error) {
	// Side requests that were left waiting would bring the history back.
	if err := s.collectSide(ctx, true); err != nil {
		return none, err
	}
	err = s.ledger.Forget(ctx, s.scope(), dir)
	if errors.Is(err, ErrNoHistory) {
		return none, fmt.Errorf("%s has no history", words.Path(dir))
	}
	if err != nil {
		return none, err
	}
	// A folder that is still watched is read again before anything shows a total without it.
	_, err = s.catchUp(ctx)
	s.host.Post(s.changed)
	return none, err
}

// Health is how the ledger stands after a check of all of it.
type Health struct {
	Path, Backup string
	// Usage covers all of the history.
	Usage      state.UsageReport
	Unreadable []string
	// BackupErr is why there is no good backup.
	BackupErr error
	// SetAside lists damaged ledgers and backups.
	SetAside []string
	// Restored is set if the ledger has all their responses.
	Restored bool
}

// Health checks the ledger and brings it up to date. The owner may not call it.
func (s *Source) Health(ctx context.Context) (health Health, err error) {
	health = Health{Path: s.ledger.path, Backup: s.ledger.BackupPath()}
	if err := s.ledger.Check(ctx, s.host.Now()); errors.Is(err, ErrBackup) {
		health.BackupErr = err
	} else if err != nil {
		return health, err
	}
	health.Usage, err = s.usage(ctx, state.UsageQuery{By: state.ByMonth})
	health.SetAside = s.ledger.SetAside()
	health.Restored = s.ledger.HoldsAllSetAside(ctx)
	for _, problem := range health.Usage.Problems {
		if problem.Source == state.TranscriptsSource {
			health.Unreadable = append(health.Unreadable, problem.Text)
		}
	}
	return health, err
}
