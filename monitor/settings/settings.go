// Package settings is the first source: it keeps the user's settings, and the accounts that they lead to.
package settings

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Rediscover is how often accounts are looked for, and the settings read without a hint.
const Rediscover = time.Minute

// Settings are those of one moment, and never change.
type Settings struct {
	// Config is the same pointer from one Settings to the next, until the user changes something.
	Config *config.Config
	// Mistaken is set while config.toml has a mistake, and Config is the last that was good.
	Mistaken bool
	// Accounts are all whose history counts, and InUse those that also have live sessions and limits.
	Accounts, InUse []client.Account
	// Named are the clients whose accounts a variable has named, so that answers cover no others of theirs.
	Named    []state.ClientName
	Problems []state.Problem

	searched []string
	prices   func() *price.List
	revision int
}

// Prices are the built-in ones with the user's own.
func (s *Settings) Prices() *price.List { return s.prices() }

// AppOf names the app that keeps an account's folder, or is empty for the client's own.
func (s *Settings) AppOf(dir string) string {
	for _, account := range s.Accounts {
		if account.Dir == dir {
			return account.App
		}
	}
	return ""
}

// Needs is what the Source is given.
type Needs struct {
	Paths   config.Paths
	Home    string
	Clients []client.Client
	// GuardsOn names the guards that are in force in any of the config folders.
	GuardsOn func(accounts []string) []string
	Demo     bool
}

// Source keeps the Settings. It has read them by the time that it is made, so every Op can use them.
type Source struct {
	needs   Needs
	job     *engine.Job
	loading sync.Mutex
	current atomic.Pointer[Settings]
}

// NewSource reads the settings.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{needs: needs, job: host.NewJob(engine.Schedule{Every: Rediscover})}
	s.Reload(context.Background())
	engine.Handle(host, state.Settings, func(context.Context, state.None) (state.SettingsFile, error) {
		return state.SettingsFile{Path: needs.Paths.Config, Settings: s.Config().Settings()}, nil
	})
	engine.Handle(host, state.Set, func(ctx context.Context, change state.Change) (state.None, error) {
		if err := config.Set(needs.Paths, change.Key, change.Value); err != nil {
			return state.None{}, err
		}
		s.Reload(ctx)
		return state.None{}, host.Do(func() {})
	})
	return s
}

// Current gives the latest Settings. Any goroutine may call it.
func (s *Source) Current() *Settings { return s.current.Load() }

// Config is that of the Current Settings.
func (s *Source) Config() *config.Config { return s.Current().Config }

// Prices are those of the Current Settings.
func (s *Source) Prices() *price.List { return s.Current().Prices() }

// Reload reads the settings and looks for accounts. The owner may not call it.
func (s *Source) Reload(ctx context.Context) {
	s.loading.Lock()
	defer s.loading.Unlock()
	fresh := s.read(ctx)
	old := s.Current()
	switch {
	case ctx.Err() != nil: // The search may have been cut short.
		return
	case old == nil:
	case old.Mistaken != fresh.Mistaken || !reflect.DeepEqual(old.Config, fresh.Config):
		fresh.revision = old.revision + 1
	default:
		fresh.Config = old.Config
		fresh.prices = old.prices
		fresh.revision = old.revision
	}
	s.current.Store(fresh)
}

func (s *Source) read(ctx context.Context) *Settings {
	c, err := config.Load(s.needs.Paths)
	fresh := &Settings{Config: c, Mistaken: err != nil}
	fresh.prices = sync.OnceValue(func() *price.List { return price.NewList(c.Prices, c.Aliases) })
	if err != nil {
		fresh.Problems = []state.Problem{{Source: "settings", Text: redact.Line(err.Error(), 400), Remedy: "Correct it; the last good settings apply until then."}}
	}
	added := s.byOwner(c.AddedFolders(s.needs.Home))
	for _, one := range s.needs.Clients {
		search := one.FindAccounts(ctx, added[one.Name()])
		fresh.Accounts = append(fresh.Accounts, search.Found...)
		fresh.searched = append(fresh.searched, search.Searched...)
		fresh.Problems = append(fresh.Problems, search.Problems...)
		if search.Named {
			fresh.Named = append(fresh.Named, one.Name())
		}
	}
	fresh.InUse = slices.DeleteFunc(slices.Clone(fresh.Accounts), client.Account.HistoryOnly)
	c.KeepGuardsOn(s.needs.GuardsOn(client.Dirs(fresh.InUse)))
	return fresh
}

// byOwner gives each folder to the client that uses it. One that none uses goes to the first, to say what is wrong with it.
func (s *Source) byOwner(dirs []string) map[state.ClientName][]string {
	owned := map[state.ClientName][]string{}
	for _, dir := range dirs {
		at := slices.IndexFunc(s.needs.Clients, func(c client.Client) bool { return c.IsAccount(dir) })
		owner := s.needs.Clients[max(at, 0)].Name()
		owned[owner] = append(owned[owner], dir)
	}
	return owned
}

// Step gives the accounts, and what is wrong with the settings.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	current := s.Current()
	s.job.Every = Rediscover
	if len(current.Accounts) == 0 { // The user is probably waiting for the first to be found.
		s.job.Every = engine.Recheck
	}
	if s.job.Due(now) {
		s.job.Start(now, s.reloadAndWatch)
	}

	snap.Demo = s.needs.Demo
	snap.Searched = current.searched
	snap.SettingsRevision = current.revision
	snap.Problems = append(snap.Problems, current.Problems...)
	for _, account := range current.Accounts {
		switch {
		case account.App != "":
			snap.AppFolders = append(snap.AppFolders, state.AppFolder{Dir: account.Dir, App: account.App})
		case account.CopyOf != "":
			snap.Copies = append(snap.Copies, state.FolderCopy{Dir: account.Dir, Of: account.CopyOf})
		default:
			snap.Accounts = append(snap.Accounts, state.Account{Dir: account.Dir, Name: account.Name, Client: account.Client.Name(), Traits: account.Client.Traits()})
		}
	}
}

func (s *Source) reloadAndWatch(ctx context.Context) (func(), error) {
	s.Reload(ctx)
	file := s.needs.Paths.Config
	paths := []string{file}
	// On macOS and Windows that folder is also Pitwall's own, where the ledger changes all day.
	if dir := filepath.Dir(file); dir != s.needs.Paths.Data {
		paths = append(paths, dir)
	}
	return func() { s.job.Watch(paths...) }, nil
}
