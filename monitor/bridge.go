package monitor

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// bridgeRecheck is how often the bridge's files are looked at with no event.
	bridgeRecheck = time.Minute
	bridgeSweep   = time.Hour
	// sideLifetime is the cache lifetime that compactions and forks ask for.
	sideLifetime = 5 * time.Minute
)

// bridgeSource takes in what the mod and the status line report, and keeps them installed.
type bridgeSource struct {
	m      *Monitor
	folder bridge.Folder
	// installing is held while a config folder is changed.
	installing sync.Mutex

	// The owner's own.
	written, installed *watch
	reading, stale     bool
	readAt, sweptAt    time.Time
	settings           *config.Config
	accounts           []string
	setups             map[string]bridge.Setup
	reports            bridge.Reports
	// passed holds the report of each live session that the sessions' source already has.
	passed    map[string]*bridge.Report
	updateErr error
}

func newBridgeSource(m *Monitor) *bridgeSource {
	s := &bridgeSource{m: m, folder: bridge.In(m.Paths), written: m.newWatch(), installed: m.newWatch()}
	s.handleSetup()
	s.handleActions()
	return s
}

func (s *bridgeSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	if !s.reading {
		s.readIfDue(now)
	}
	passed := make(map[string]*bridge.Report, len(s.passed))
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		report := s.reports.Of(session)
		session.Link = s.setups[session.Account].Link(session, report, s.settings.Guards, now)
		if report == nil {
			continue
		}
		if session.Link.Model != "" && session.ContextTokens != nil {
			session.Cache.SideUSD = s.m.prices().Rewrite(price.Class{Model: report.Model}, *session.ContextTokens, sideLifetime)
		}
		if passed[session.ID] = report; s.passed[session.ID] != report {
			s.m.sessions.report(session.ID, refinement(report))
		}
	}
	s.passed = passed
	for i, account := range snap.Accounts {
		snap.Accounts[i].Connection = s.setups[account.Dir].Connection(account.Dir, snap.Sessions, s.reports, now)
	}
	if s.updateErr != nil {
		snap.Problems = append(snap.Problems, state.Problem{
			Source: "connection", Text: redact.Line("The mod could not be updated, so its guards are as they were: "+s.updateErr.Error(), 400),
			Remedy: "See that the folder is writable, and that its disk has room.",
		})
	}
	takenIn := s.reports != nil && !s.reading && s.m.limits.saved()
	if takenIn && s.m.sessions.ready() && due(now, s.sweptAt, bridgeSweep) {
		s.sweep(now, snap)
	}
	return next
}

func refinement(report *bridge.Report) reported {
	facts := reported{At: report.WrittenAt, Model: report.Model, Window: report.Window, CompactsAt: report.CompactsAt, OwnCostUSD: report.CostUSD, Effort: report.ChosenEffort}
	if report.ChosenModel != "" { // Claude Code's window is that of the model that it believes it uses.
		facts.Model, facts.Window, facts.CompactsAt = report.ChosenModel, 0, 0
	}
	return facts
}

func (s *bridgeSource) readIfDue(now time.Time) {
	settings, accounts := s.m.config(), s.m.inUse()
	timely := s.m.resident() && due(now, s.readAt, bridgeRecheck)
	update := settings != s.settings || !slices.Equal(accounts, s.accounts) || timely && s.updateErr != nil
	inspect := s.installed.changed(now) || update || timely || s.stale
	if !s.written.changed(now) && !inspect {
		return
	}
	if inspect {
		s.readAt = now
	}
	s.reading, s.stale, s.settings, s.accounts = true, false, settings, accounts
	known, setups, updateErr := s.reports, s.setups, s.updateErr
	s.m.background(func(ctx context.Context) func() {
		if update {
			_, updateErr = s.update()
		}
		var dirs []string
		if inspect {
			setups = make(map[string]bridge.Setup, len(accounts))
			for _, account := range accounts {
				setups[account] = s.folder.Inspect(account, settings.File)
			}
			if s.m.resident() {
				dirs, _ = s.folder.Prepare() // The ledger reports a private folder that cannot be written.
			}
		}
		reports := s.folder.Reports(known)
		if err := s.collectSide(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("cannot record side requests yet", "error", err)
		}
		return func() {
			if dirs != nil {
				s.written.set(dirs...)
				s.installed.set(bridge.Watched(accounts)...)
			}
			if update {
				known = nil // A config folder that has just been added has readings to catch up on.
			}
			s.reading, s.setups, s.reports, s.updateErr = false, setups, reports, updateErr
			var readings []state.Reading
			for name, report := range reports {
				if report != known[name] && slices.Contains(accounts, report.Account) {
					readings = append(readings, report.Readings()...)
				}
			}
			if len(readings) > 0 {
				slices.SortFunc(readings, func(a, b state.Reading) int { return a.At.Compare(b.At) })
				s.m.limits.report(readings...)
			}
		}
	})
}

// collectSide moves the compactions and forks that the mod has reported into the ledger.
// The owner may not call it.
func (s *bridgeSource) collectSide(ctx context.Context) error {
	return s.folder.Spent(ctx, !s.m.resident(), func(ctx context.Context, spent []bridge.Spend) error {
		requests := make([]sideRequest, len(spent))
		for i, one := range spent {
			requests[i] = sideRequest{ID: one.ID, Account: one.Account, Session: one.Session, Model: one.Model, At: one.At, Tokens: one.Tokens}
		}
		return s.m.history.record(ctx, requests...)
	})
}

func (s *bridgeSource) sweep(now time.Time, snap *state.Snapshot) {
	s.sweptAt = now
	reports, accounts, wanted := s.reports, s.accounts, map[string]bool{}
	for i := range snap.Sessions {
		wanted[snap.Sessions[i].ID] = true
	}
	for _, account := range accounts { // The newest tells a plan from an API key.
		if newest := reports.Newest(account); newest != nil {
			wanted[newest.Session] = true
		}
	}
	s.m.workers.Go(func() { s.folder.Sweep(now, reports, accounts, wanted) }) // Close waits for it.
}

// hurry has the next step look at everything, for a caller who cannot wait for a hint.
func (s *bridgeSource) hurry() { s.stale = true }

// settled reports whether all that was noticed has been read.
func (s *bridgeSource) settled() bool { return !s.stale && !s.reading }

// fresh is a Snapshot that has what was on disk at the call. The owner may not call it.
func (s *bridgeSource) fresh(ctx context.Context) (*state.Snapshot, error) {
	if err := s.m.do(func() { s.stale, s.m.active = true, true }); err != nil {
		return nil, err
	}
	for done := false; !done; time.Sleep(time.Millisecond) {
		if err := s.m.do(func() { done = s.settled() }); err != nil || ctx.Err() != nil {
			break
		}
	}
	return s.m.current(ctx)
}
