package ledger

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Scope is the config folders that are read, and that an answer covers.
type Scope struct {
	Accounts []string
	// Clients has the client of each. If it is nil, that is told from the folders.
	Clients map[string]state.ClientName
	// Standing is set when they are the user's usual ones. Answers then also cover the folders that
	// once were among those, and the other machines.
	Standing bool
	// Named are the clients to which that does not apply on this machine, since a variable has named their folders.
	Named []state.ClientName
	// Plans makes the accounts of one plan share their rounds.
	Plans Plans
}

// isUsual reports whether the scope has a client's usual folders.
func (s Scope) isUsual(client state.ClientName) bool {
	return s.Standing && !slices.Contains(s.Named, client)
}

// covers reports whether answers include an account.
func (s Scope) covers(a account) bool {
	usual := a.Standing && s.isUsual(a.Client)
	elsewhere := s.Standing && !a.isHere()
	return usual || elsewhere || s.has(a.Dir)
}

// account is one of the scope's folders as it is enrolled.
func (s Scope) account(dir string) account {
	client := cmp.Or(s.Clients[dir], state.ClaudeCode)
	return account{Dir: dir, Client: client, Standing: s.isUsual(client)}
}

// has reports whether dir leads to one of the scope's folders.
func (s Scope) has(dir string) bool {
	return slices.Contains(s.Accounts, dir) || slices.ContainsFunc(s.Accounts, func(own string) bool { return config.SameFolder(own, dir) })
}

// An account is one path of a config folder.
type account struct {
	ID       int64            `json:"id"`
	Dir      string           `json:"dir"`
	Standing bool             `json:"standing"`
	Client   state.ClientName `json:"client"`
}

// machineOf gives the machine that a path is marked with, which is empty for this one.
func machineOf(path string) string {
	machine, _ := state.SplitMachine(path)
	return machine
}

func (a account) isHere() bool { return machineOf(a.Dir) == "" }

func (a *account) seal() int64 {
	return mix(a.ID, hash(a.Dir), hash(strconv.FormatBool(a.Standing)), hash(string(a.Client)))
}

// accountName is an account's id as it stands in a row's list of accounts.
func accountName(id int64) string { return strconv.FormatInt(id, 10) }

// holds reports whether a row's list of accounts has this one.
func (a account) holds(accounts string) bool {
	return slices.Contains(strings.Fields(accounts), accountName(a.ID))
}

// otherPaths gives, for each account's path, those of the others that lead to the same folder.
func otherPaths(accounts []account) map[string][]string {
	others := map[string][]string{}
	for _, a := range accounts {
		for _, b := range accounts {
			if a != b && config.SameFolder(a.Dir, b.Dir) {
				others[a.Dir] = append(others[a.Dir], b.Dir)
			}
		}
	}
	return others
}

func (v *view) accounts() ([]account, error) {
	accounts, err := accountRows(v.tx)
	var seals int64
	for _, a := range accounts {
		seals += a.seal()
	}
	return accounts, matches(seals, v.summary.Seals.Accounts, err)
}

// enrol gives the ids of the scope's accounts, adding those that are new.
func (s *store) enrol(ctx context.Context, scope Scope) (map[string]int64, error) {
	ids := map[string]int64{}
	err := s.read(ctx, func(v *view) error {
		accounts, err := v.accounts()
		for _, a := range accounts {
			if slices.Contains(scope.Accounts, a.Dir) && (a.Standing || !scope.account(a.Dir).Standing) {
				ids[a.Dir] = a.ID
			}
		}
		return err
	})
	if err != nil || len(ids) == len(scope.Accounts) {
		return ids, err
	}
	return ids, s.write(ctx, func(w *writer) {
		for _, dir := range scope.Accounts {
			ids[dir] = w.enrol(scope.account(dir))
		}
	})
}

// enrol gives the id of a folder's account, which it adds or makes a standing one as needed.
func (w *writer) enrol(a account) int64 {
	accounts, err := w.accounts()
	w.fail(err)
	a.ID = 1
	a.Client = cmp.Or(a.Client, state.ClaudeCode)
	for _, old := range accounts {
		if old.Dir != a.Dir {
			a.ID = old.ID + 1
			continue
		}
		if old.Standing || !a.Standing {
			return old.ID
		}
		a.ID = old.ID
		w.summary.Seals.Accounts -= old.seal()
		break
	}
	w.exec("REPLACE INTO accounts VALUES (?, ?, ?, ?, ?)", a.ID, a.Dir, a.Standing, string(a.Client), a.seal())
	w.summary.Seals.Accounts += a.seal()
	if a.isHere() {
		w.summary.Gains++
	}
	w.news.last() // Every entry lists the accounts, so there need only be one.
	return a.ID
}

// A coverage is the accounts that a scope covers, by their names in a row's list.
type coverage map[string]account

func (v *view) coverage(scope Scope) (coverage, error) {
	accounts, err := v.accounts()
	covered := coverage{}
	for _, a := range accounts {
		if scope.covers(a) {
			covered[accountName(a.ID)] = a
		}
	}
	return covered, err
}

// holder gives the one account that a row with this list counts for, if the scope covers any: one
// of this machine, or else the first.
func (c coverage) holder(accounts string) (holder account, covered bool) {
	for id := range strings.FieldsSeq(accounts) {
		a, known := c[id]
		if known && a.isHere() {
			return a, true
		}
		if known && !covered {
			holder, covered = a, true
		}
	}
	return holder, covered
}

// attribute gives a sum its client and its machine, and reports whether the scope covers it.
func (c coverage) attribute(sum *Sum) bool {
	holder, covered := c.holder(sum.Accounts)
	sum.Client = holder.Client
	sum.Machine = machineOf(holder.Dir)
	return covered
}

// origins lists the clients and the machines of the accounts, with this machine first.
func (c coverage) origins() (clients []state.ClientName, machines []string) {
	for _, a := range c {
		clients = append(clients, a.Client)
		machines = append(machines, machineOf(a.Dir))
	}
	machines = append(machines, "")
	slices.Sort(clients)
	slices.Sort(machines)
	machines = slices.Compact(machines)
	machines[0] = state.LocalMachine
	return slices.Compact(clients), machines
}
