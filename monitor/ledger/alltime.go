package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// UsageSums sums all of the history by model, project, machine and client, in that order.
func (l *Ledger) UsageSums(ctx context.Context, scope Scope, prices *price.List) ([]state.UsageSum, error) {
	const query = "SELECT accounts, class, 0, '', project, '', cause & ?1, " + totals + withSessions + "GROUP BY id, accounts, class, cause & ?1"
	sums, err := l.sums(ctx, scope, sessionSums, query, causeBits)
	if err != nil {
		return nil, err
	}
	folders := make([]string, len(sums))
	for i, sum := range sums {
		folders[i] = sum.Project
	}
	names := map[string]string{}
	for folder, p := range l.projects.Group(folders) {
		names[folder] = publicName(p)
	}
	type labels struct {
		model, project, machine string
		client                  state.ClientName
	}
	groups := map[labels][]Sum{}
	models := map[string]string{}
	for _, sum := range sums {
		if models[sum.Class.Model] == "" {
			models[sum.Class.Model] = keyOf(sum.Class.Model)
		}
		key := labels{models[sum.Class.Model], names[sum.Project], sum.machineKey(), sum.Client}
		groups[key] = append(groups[key], sum)
	}

	all := make([]state.UsageSum, 0, len(groups))
	for key, own := range groups {
		all = append(all, state.UsageSum{
			Model: key.model, Project: key.project, Machine: key.machine, Client: key.client,
			Totals: Total(own, prices).totals(), Rewrites: rewritesByCause(own, prices),
		})
	}
	slices.SortFunc(all, func(a, b state.UsageSum) int {
		return cmp.Or(cmp.Compare(a.Model, b.Model), cmp.Compare(a.Project, b.Project), cmp.Compare(a.Machine, b.Machine), cmp.Compare(a.Client, b.Client))
	})
	return all, nil
}

func rewritesByCause(sums []Sum, prices *price.List) map[state.Cause]state.RewriteSum {
	var writes []Sum
	for _, sum := range sums {
		if sum.Cause != "" {
			writes = append(writes, sum.writes())
		}
	}
	rewrites := map[state.Cause]state.RewriteSum{}
	for cause, tally := range group(writes, prices, func(sum Sum) state.Cause { return sum.Cause }) {
		rewrites[cause] = state.RewriteSum{Requests: tally.Requests, Tokens: tally.Written(), CostUSD: tally.Cost()}
	}
	return rewrites
}

// writes leaves of a sum's use only what it wrote to the cache.
func (s Sum) writes() Sum {
	s.Counts = Counts{Requests: s.Requests, Tokens: state.Tokens{CacheWrite5m: s.CacheWrite5m, CacheWrite1h: s.CacheWrite1h}}
	return s
}
