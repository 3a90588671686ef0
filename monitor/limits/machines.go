package limits

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// grouping follows which accounts there are, here and on other machines, and which of them share a plan.
type grouping struct {
	// others are the other machines' accounts that the ledger knows, once it has been read.
	others []state.OtherAccount
	loaded bool
	// members and revision are what the book was last grouped by.
	members  []Member
	revision int
	saving   *engine.Job
}

// takeCopies adds the readings that other machines have sent.
func (s *Source) takeCopies() {
	for _, r := range s.needs.History.TakeCopiedReadings() {
		s.remember([]state.Reading{r})
		if !slices.ContainsFunc(s.grouping.others, func(a state.OtherAccount) bool { return a.Dir == r.Account }) {
			s.loading.Want()
		}
	}
}

// regroup keeps the plans up to date, and gives the Snapshot the other machines' accounts.
func (s *Source) regroup(now time.Time, snap *state.Snapshot) {
	g := &s.grouping
	var members []Member
	for _, account := range s.needs.Settings.Current().InUse {
		members = append(members, Member{account.Dir, account.Client.Name()})
	}
	others := slices.DeleteFunc(slices.Clone(g.others), s.isRemoved)
	for _, account := range others {
		members = append(members, Member{account.Dir, account.Client})
	}
	revision := s.book.revision + s.book.MisdatedRevision
	if revision != g.revision || !slices.Equal(members, g.members) {
		g.members = members
		g.revision = revision
		known := s.needs.History.Plans()
		if plans := s.book.Regroup(members, known); g.loaded && !maps.Equal(plans, known) {
			s.needs.History.SetPlans(plans)
			g.saving.Want()
		}
	}
	if g.saving.Due(now) {
		g.saving.Start(now, func(context.Context) (func(), error) {
			s.needs.History.SavePlans()
			return nil, nil
		})
	}
	for _, account := range others {
		account.Plan = s.needs.History.Plans().Leader(account.Dir)
		snap.OtherAccounts = append(snap.OtherAccounts, account)
	}
}

// isRemoved reports whether an account's machine is no longer among the user's. Its history counts, but it has no limits.
func (s *Source) isRemoved(account state.OtherAccount) bool {
	machine, _ := state.SplitMachine(account.Dir)
	_, isAdded := s.needs.Settings.Config().Machines[machine]
	return !isAdded
}

// leaders are the accounts whose limits are shown.
func (s *Source) leaders() (dirs []string) {
	plans := s.needs.History.Plans()
	for _, m := range s.grouping.members {
		if plans.Leader(m.Dir) == m.Dir {
			dirs = append(dirs, m.Dir)
		}
	}
	return dirs
}

// planScope covers all who spend from an account's limits. Any goroutine may call it.
func (s *Source) planScope(account string) ledger.Scope {
	return ledger.Scope{Accounts: s.needs.History.Plans().Members(account)}
}

// everySession adds the other machines' sessions to this one's. Those join a Snapshot only after the
// limits, so they are the last step's.
func (s *Source) everySession(snap *state.Snapshot) (all []*state.Session) {
	for i := range snap.Sessions {
		all = append(all, &snap.Sessions[i])
	}
	if last := s.host.Latest(); last != nil {
		for i := range last.Sessions {
			if other := &last.Sessions[i]; other.Machine != "" && !other.OutOfReach {
				all = append(all, other)
			}
		}
	}
	return all
}

// place gives a limit its client and its machine.
func place(limit *state.Limit, snap *state.Snapshot) {
	limit.Machine, _ = state.SplitMachine(limit.Account)
	limit.Client = snap.Account(limit.Account).Client
	if other := snap.OtherAccount(limit.Account); other != nil {
		limit.Client = other.Client
	}
}
