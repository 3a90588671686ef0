package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const plansNote = "plans"

// Plans has each account of another machine that is on the plan of some other account, its leader.
// The limits find that out, and the history's windows follow them. It never changes once it is made.
type Plans map[string]Pairing

// A Pairing is an account's leader, and the latest login of either when that was found.
type Pairing struct {
	With  string `json:"with"`
	Login int64  `json:"login"`
}

// Leader is the account by which another's limits go, which is usually itself.
func (p Plans) Leader(account string) string { return cmp.Or(p[account].With, account) }

// Members gives a leader, and then the other accounts on its plan.
func (p Plans) Members(leader string) []string {
	members := []string{leader}
	for account, pairing := range p {
		if pairing.With == leader {
			members = append(members, account)
		}
	}
	slices.Sort(members[1:])
	return members
}

// Plans are the latest that the limits have found, in this run or an earlier one. Any goroutine may call it.
func (s *Source) Plans() Plans { return *s.plans.Load() }

// SetPlans replaces them.
func (s *Source) SetPlans(plans Plans) { s.plans.Store(&plans) }

// SavePlans keeps them for later runs. The owner may not call it.
func (s *Source) SavePlans() { s.needs.Paths.Remember(plansNote, s.Plans()) }

// OtherAccounts lists the config folders of other machines, in order.
func (l *Ledger) OtherAccounts(ctx context.Context) (others []state.OtherAccount, err error) {
	err = l.read(ctx, func(v *view) error {
		accounts, err := v.accounts()
		others = nil
		for _, a := range accounts {
			if !a.isHere() {
				others = append(others, state.OtherAccount{Dir: a.Dir, Client: a.Client})
			}
		}
		return err
	})
	slices.SortFunc(others, func(a, b state.OtherAccount) int { return cmp.Compare(a.Dir, b.Dir) })
	return others, err
}
