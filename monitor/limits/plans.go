package limits

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Pitwall reads no credentials, so it tells that two machines are on one plan from their readings:
// their windows reset together, and between them the figure never falls. Two plans can happen to reset
// together, and then pass for one until the emptier is next used.
const (
	// longResponse is how old a response's figure can be when it ends, and fallMeanwhile how far behind.
	longResponse  = 5 * time.Minute
	fallMeanwhile = 10.0
)

// A Member is an account that may have limits.
type Member struct {
	Dir    string
	Client state.ClientName
}

func (m Member) machine() string {
	machine, _ := state.SplitMachine(m.Dir)
	return machine
}

// Regroup finds which of the other machines' accounts are on the plan of an earlier member, and from
// then on gives their readings as that one's. This machine's accounts come first, and always stay apart.
// What was known before stands until something speaks against it, so a reset does not part two machines.
func (b *Book) Regroup(members []Member, known ledger.Plans) ledger.Plans {
	plans := ledger.Plans{}
	var leaders []Member
	for _, m := range members {
		at := slices.IndexFunc(leaders, func(leader Member) bool {
			mayShare := leader.Client == m.Client && m.machine() != "" && leader.machine() != m.machine()
			return mayShare && b.onOnePlan(m.Dir, leader.Dir, plans, known)
		})
		if at < 0 {
			leaders = append(leaders, m)
		} else {
			plans[m.Dir] = b.pairing(m.Dir, leaders[at].Dir)
		}
	}
	b.join(plans)
	return plans
}

func (b *Book) pairing(account, leader string) ledger.Pairing {
	return ledger.Pairing{With: leader, Login: max(b.signedInAt[account].UnixMilli(), b.signedInAt[leader].UnixMilli(), 0)}
}

// onOnePlan compares an account with a leader, and with those that have joined it.
func (b *Book) onOnePlan(account, leader string, plans, known ledger.Plans) bool {
	before := known[account]
	agreed := before.With == leader && b.pairing(account, leader).Login <= before.Login
	for k, own := range b.rounds {
		if k.account != account {
			continue
		}
		for _, dir := range plans.Members(leader) {
			agrees, differs := compareRounds(own, b.rounds[key{dir, k.window}])
			if differs {
				return false
			}
			agreed = agreed || agrees
		}
	}
	return agreed
}

// compareRounds weighs two accounts' latest rounds of one window. They may well say nothing either way.
func compareRounds(a, b []state.Reading) (agrees, differs bool) {
	if len(a) == 0 || len(b) == 0 {
		return false, false
	}
	earlier, later := a[len(a)-1], b[len(b)-1]
	if later.At.Before(earlier.At) {
		earlier, later = later, earlier
	}
	switch {
	case earlier.ResetsAt.IsZero() || later.ResetsAt.IsZero():
		return false, false
	case !plan.SameRound(earlier, later):
		return false, later.At.Before(earlier.ResetsAt.Add(-plan.Jitter))
	default:
		falls := fallsBehind(a[len(a)-1], b) || fallsBehind(b[len(b)-1], a)
		return !falls, falls
	}
}

// fallsBehind reports whether a reading is lower than another account's were before it.
func fallsBehind(r state.Reading, others []state.Reading) bool {
	levelAt := func(at time.Time) float64 {
		count := sort.Search(len(others), func(i int) bool { return others[i].At.After(at) })
		if count == 0 {
			return 0
		}
		return others[count-1].UsedPercent
	}
	return r.UsedPercent < levelAt(r.At.Add(-longResponse))-rounding || r.UsedPercent < levelAt(r.At)-fallMeanwhile
}

// join gives each plan with several accounts the readings of them all, in the round that was read last.
func (b *Book) join(plans ledger.Plans) {
	b.joined = map[key][]state.Reading{}
	for k, round := range b.rounds {
		leader := plans.Leader(k.account)
		if len(round) > 0 && len(plans.Members(leader)) > 1 {
			b.joined[key{leader, k.window}] = append(b.joined[key{leader, k.window}], round...)
		}
	}
	for k, all := range b.joined {
		slices.SortFunc(all, compareReadings)
		latest := all[len(all)-1]
		all = slices.DeleteFunc(all, func(r state.Reading) bool { return !plan.SameRound(r, latest) })
		for i := range all {
			all[i].Account = k.account
		}
		b.joined[k] = all
	}
}

// keys lists the windows that have readings, in no order.
func (b *Book) keys() []key {
	keys := slices.Collect(maps.Keys(b.rounds))
	for k := range b.joined {
		if _, listed := b.rounds[k]; !listed {
			keys = append(keys, k)
		}
	}
	return keys
}

func compareReadings(a, b state.Reading) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.UsedPercent, b.UsedPercent), cmp.Compare(a.Session, b.Session))
}
