package bridge

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const sweepEvery = time.Hour

// LinkNeeds is what Links is given. Its functions are called on the owner.
type LinkNeeds struct {
	Bridge *Source
	// SessionsReady reports whether the Snapshot holds every live session.
	SessionsReady func() bool
	// ReadingsSaved reports whether the ledger has every reading that was taken from the reports.
	ReadingsSaved func() bool
}

// Links is the source that says how each session and account is connected, and deletes the reports
// that the sources before it no longer need.
type Links struct {
	needs    LinkNeeds
	sweeping *engine.Job
}

// NewLinks makes it.
func NewLinks(host *engine.Host, needs LinkNeeds) *Links {
	return &Links{needs: needs, sweeping: host.NewJob(engine.Schedule{Every: sweepEvery, AtStart: true})}
}

// Step gives each session its Link, and each account its Connection.
func (l *Links) Step(now time.Time, snap *state.Snapshot) {
	s := l.needs.Bridge
	current := s.needs.Settings.Current()
	for i := range snap.Sessions {
		session := &snap.Sessions[i]
		if session.Traits.NoMod {
			continue
		}
		report := s.reports.Of(session.ID, session.StartedAt)
		session.Link = s.setups[session.Account].Link(session, report, current.Config.Guards, now)
	}
	for i, account := range snap.Accounts {
		snap.Accounts[i].Connection = s.setups[account.Dir].Connection(account.Dir, snap.Sessions, s.reports, now)
	}

	takenIn := s.reading.Settled() && l.needs.ReadingsSaved() && l.needs.SessionsReady()
	if takenIn && l.sweeping.Due(now) {
		l.sweeping.Start(now, l.sweep(now, snap))
	}
}

func (l *Links) sweep(now time.Time, snap *state.Snapshot) engine.Work {
	s := l.needs.Bridge
	reports := s.reports
	accounts := s.accounts
	wanted := map[string]bool{}
	for i := range snap.Sessions {
		wanted[snap.Sessions[i].ID] = true
	}
	for _, account := range accounts { // The newest tells a plan from an API key.
		if newest := reports.Newest(account); newest != nil {
			wanted[newest.Session] = true
		}
	}
	return func(context.Context) (func(), error) {
		s.folder.Sweep(now, reports, accounts, wanted)
		return nil, nil
	}
}
