package ledger

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

// Scope is the config folders that are read, and that an answer covers.
type Scope struct {
	Accounts []string
	// Standing is set when they are the user's usual ones, not named by CLAUDE_CONFIG_DIR. Answers
	// then also cover folders that once were among those.
	Standing bool
}

// has reports whether dir leads to one of the scope's folders.
func (s Scope) has(dir string) bool {
	return slices.Contains(s.Accounts, dir) || slices.ContainsFunc(s.Accounts, func(own string) bool { return config.SameFolder(own, dir) })
}

// An account is one path of a config folder.
type account struct {
	ID       int64  `json:"id"`
	Dir      string `json:"dir"`
	Standing bool   `json:"standing"`
}

func (a *account) seal() int64 { return mix(a.ID, hash(a.Dir), hash(strconv.FormatBool(a.Standing))) }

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
			if slices.Contains(scope.Accounts, a.Dir) && (a.Standing || !scope.Standing) {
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
			ids[dir] = w.enrol(dir, scope.Standing)
		}
	})
}

// enrol gives the id of a folder's account, which it adds or makes a standing one as needed.
func (w *writer) enrol(dir string, standing bool) int64 {
	accounts, err := w.accounts()
	w.fail(err)
	a := account{ID: 1, Dir: dir, Standing: standing}
	for _, old := range accounts {
		if old.Dir != dir {
			a.ID = old.ID + 1
			continue
		}
		if old.Standing || !standing {
			return old.ID
		}
		a.ID = old.ID
		w.summary.Seals.Accounts -= old.seal()
		break
	}
	w.exec("REPLACE INTO accounts VALUES (?, ?, ?, ?)", a.ID, a.Dir, a.Standing, a.seal())
	w.summary.Seals.Accounts += a.seal()
	w.news.last() // Every entry lists the accounts, so there need only be one.
	return a.ID
}

// covered returns a test of whether a row's list of accounts has one in the scope.
func (v *view) covered(scope Scope) (func(accounts string) bool, error) {
	accounts, err := v.accounts()
	wanted := map[string]bool{}
	for _, a := range accounts {
		usual := scope.Standing && a.Standing
		wanted[accountName(a.ID)] = usual || scope.has(a.Dir)
	}
	return func(accounts string) bool {
		for id := range strings.FieldsSeq(accounts) {
			if wanted[id] {
				return true
			}
		}
		return false
	}, err
}
