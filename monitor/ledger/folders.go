package ledger

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A holding is the responses that one set of accounts holds.
type holding struct {
	accounts    string
	requests    int64
	first, last int64
}

type holdings []holding

func (v *view) holdings() (all holdings, err error) {
	if err := v.verify(periodSums); err != nil {
		return nil, err
	}
	var h holding
	err = each(v.tx, "SELECT accounts, sum(requests), min(at), max(at) FROM period_sums WHERE requests > 0 GROUP BY accounts", nil,
		[]any{&h.accounts, &h.requests, &h.first, &h.last}, func() { all = append(all, h) })
	return all, err
}

// shared counts the responses that both accounts hold.
func (all holdings) shared(a, b account) (requests int64) {
	for _, h := range all {
		if a.holds(h.accounts) && b.holds(h.accounts) {
			requests += h.requests
		}
	}
	return requests
}

// within reports whether a has responses, and b holds them all.
func (all holdings) within(a, b account) bool {
	own := all.shared(a, a)
	return own > 0 && own == all.shared(a, b)
}

// A folder is the accounts that stand for one config folder: the path that it goes by, then those
// that also lead to it, and those that lead nowhere and have no history but what it has.
type folder []account

func (f folder) has(dir string) bool {
	return slices.ContainsFunc(f, func(a account) bool { return a.Dir == dir || config.SameFolder(a.Dir, dir) })
}

// without takes the folder out of a row's list of accounts.
func (f folder) without(accounts string) string {
	others := slices.DeleteFunc(strings.Fields(accounts), func(id string) bool {
		return slices.ContainsFunc(f, func(a account) bool { return accountName(a.ID) == id })
	})
	return strings.Join(others, " ")
}

func (v *view) folders(scope Scope) (folders []folder, all holdings, err error) {
	accounts, err := v.accounts()
	if err != nil {
		return nil, nil, err
	}
	if all, err = v.holdings(); err != nil {
		return nil, nil, err
	}
	// A folder goes by the path that is watched, or else one that exists, or else its latest.
	standing := func(a account) int {
		switch {
		case !config.IsDir(a.Dir):
			return 0
		case !slices.Contains(scope.Accounts, a.Dir):
			return 1
		default:
			return 2
		}
	}
	slices.SortFunc(accounts, func(a, b account) int {
		return cmp.Or(cmp.Compare(standing(b), standing(a)), cmp.Compare(all.shared(b, b), all.shared(a, a)), cmp.Compare(b.ID, a.ID))
	})
	for _, a := range accounts {
		at := slices.IndexFunc(folders, func(f folder) bool {
			formerPath := a.isHere() && f[0].isHere() && !config.IsDir(a.Dir) && all.within(a, f[0])
			return formerPath || config.SameFolder(a.Dir, f[0].Dir)
		})
		if at < 0 {
			folders = append(folders, folder{a})
		} else {
			folders[at] = append(folders[at], a)
		}
	}
	return folders, all, nil
}

// Folders lists the config folders that have history, by path.
func (l *Ledger) Folders(ctx context.Context, scope Scope) (listed []state.HistoryFolder, err error) {
	err = l.read(ctx, func(v *view) error {
		folders, all, err := v.folders(scope)
		if err != nil {
			return err
		}
		readings := map[string]int64{}
		var dir string
		var count int64
		err = each(v.tx, "SELECT account, count(*) FROM readings GROUP BY account", nil, []any{&dir, &count}, func() { readings[dir] = count })
		listed = nil
		for _, f := range folders {
			if d := f.describe(scope, all, readings); d.Requests > 0 || d.Readings > 0 {
				listed = append(listed, d)
			}
		}
		return err
	})
	slices.SortFunc(listed, func(a, b state.HistoryFolder) int { return cmp.Compare(a.Dir, b.Dir) })
	return listed, err
}

func (f folder) describe(scope Scope, all holdings, readings map[string]int64) state.HistoryFolder {
	d := state.HistoryFolder{Dir: f[0].Dir, Client: f[0].Client, Machine: machineOf(f[0].Dir), Exists: config.IsDir(f[0].Dir)}
	d.Watched = d.Exists && scope.has(d.Dir)
	for i, a := range f {
		d.Readings = max(d.Readings, readings[a.Dir]) // Those of a former path were copied.
		if i > 0 {
			d.OtherPaths = append(d.OtherPaths, a.Dir)
		}
	}
	first, last := endOfTime, int64(0)
	for _, h := range all {
		others := f.without(h.accounts)
		if others == h.accounts {
			continue
		}
		d.Requests += h.requests
		if others != "" {
			d.SharedRequests += h.requests
		}
		first = min(first, h.first)
		last = max(last, h.last)
	}
	if d.Requests > 0 {
		d.FirstAt = time.UnixMilli(first)
		d.LastAt = time.UnixMilli(last)
	}
	return d
}

// ErrNoHistory is for a folder that the ledger does not know.
var ErrNoHistory = errors.New("that folder has no history")

// Forget removes a folder's history from the ledger and the backup, by writing both afresh without
// it. Responses that another folder holds stay.
func (l *Ledger) Forget(ctx context.Context, scope Scope, dir string) error {
	err := l.alone(ctx, func() error {
		if err := l.reconcile(ctx); err != nil {
			return err
		}
		return l.replace(ctx, func(next *successor) (kept, error) {
			return kept{}, l.withStore(ctx, func(s *store) error {
				return s.read(ctx, func(v *view) error { return v.copyWithout(ctx, scope, dir, next) })
			})
		})
	})
	if errors.Is(err, ErrNoHistory) {
		return err
	}
	return l.explain(err)
}

func (v *view) copyWithout(ctx context.Context, scope Scope, dir string, next *successor) error {
	folders, _, err := v.folders(scope)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(folders, func(f folder) bool { return f.has(dir) })
	if at < 0 {
		return ErrNoHistory
	}
	gone := folders[at]

	staying := map[int64]bool{}
	var session int64
	var accounts string
	err = each(v.tx, "SELECT DISTINCT session, accounts FROM session_sums WHERE requests > 0", nil, []any{&session, &accounts}, func() {
		staying[session] = staying[session] || gone.without(accounts) != ""
	})
	if err != nil {
		return err
	}
	next.commit(ctx, func(w *writer) {
		w.summary.Loss = v.summary.Loss
		w.summary.BeganAfterDamage = v.summary.BeganAfterDamage
	})
	isGone := func(dir string) bool {
		return slices.ContainsFunc(gone, func(a account) bool { return a.Dir == dir })
	}
	return export(v.tx, census{}, func(e *entry) {
		e.Accounts = slices.DeleteFunc(slices.Clone(e.Accounts), func(a account) bool { return isGone(a.Dir) })
		e.Readings = slices.DeleteFunc(e.Readings, func(r readingRow) bool { return isGone(r.Account) })
		e.Sessions = slices.DeleteFunc(e.Sessions, func(s entrySession) bool { return !staying[s.ID] })
		next.take(ctx, e, func(r *row) bool {
			r.accounts = gone.without(r.accounts)
			return r.accounts != ""
		})
	})
}
