package monitor

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// rediscover is how often config folders are looked for, and the settings read without a hint.
const rediscover = time.Minute

// settingsSource keeps the settings and the config folders that they lead to.
type settingsSource struct {
	m       *Monitor
	loading sync.Mutex
	current atomic.Pointer[settings]

	watch    *watch
	busy     bool
	loadedAt time.Time
	shown    *settings
	accounts []state.Account
}

// settings never change.
type settings struct {
	config *config.Config
	// mistaken is set while config.toml has a mistake, and config is the last that was good.
	mistaken bool
	prices   func() *price.List
	folders
	problems []state.Problem
	revision int
}

func newSettingsSource(m *Monitor) *settingsSource {
	s := &settingsSource{m: m, watch: m.newWatch(), loadedAt: m.Now()}
	s.load()
	handle(m, state.Settings, func(context.Context, state.None) (state.SettingsFile, error) {
		return state.SettingsFile{Path: m.Paths.Config, Settings: m.config().Settings()}, nil
	})
	handle(m, state.Set, func(_ context.Context, change state.Change) (state.None, error) {
		if err := config.Set(m.Paths, change.Key, change.Value); err != nil {
			return state.None{}, err
		}
		s.load()
		return state.None{}, m.do(func() {})
	})
	return s
}

// These may be called from any goroutine. config returns the same pointer until the settings change.
// accounts gives every config folder, and inUse those that are no copy.
func (m *Monitor) config() *config.Config { return m.settings.current.Load().config }
func (m *Monitor) prices() *price.List    { return m.settings.current.Load().prices() }
func (m *Monitor) accounts() []string     { return m.settings.current.Load().accounts }
func (m *Monitor) inUse() []string        { return m.settings.current.Load().inUse }

func (m *Monitor) scope() ledger.Scope {
	return ledger.Scope{Accounts: m.accounts(), Standing: m.ConfigDirs == ""}
}

func (s *settingsSource) load() {
	s.loading.Lock()
	defer s.loading.Unlock()
	c, err := config.Load(s.m.Paths)
	fresh := &settings{config: c, mistaken: err != nil}
	fresh.prices = sync.OnceValue(func() *price.List { return price.NewList(c.Prices, c.Aliases) })
	fresh.folders, fresh.problems = findFolders(s.m.life, s.m.Options, c)
	if err != nil {
		mistake := state.Problem{Source: "settings", Text: redact.Line(err.Error(), 400), Remedy: "Correct it; the last good settings apply until then."}
		fresh.problems = append([]state.Problem{mistake}, fresh.problems...)
	}
	c.KeepGuardsOn(bridge.GuardsOn(fresh.inUse))

	old := s.current.Load()
	switch {
	case old == nil:
	case old.mistaken != fresh.mistaken || !reflect.DeepEqual(old.config, c):
		fresh.revision = old.revision + 1
	case reflect.DeepEqual(old.folders, fresh.folders) && slices.Equal(old.problems, fresh.problems):
		return
	default:
		fresh.config = old.config
		fresh.prices = old.prices
		fresh.revision = old.revision
	}
	s.current.Store(fresh)
}

func (s *settingsSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	// With no folder yet, the user is probably waiting for the first to be found.
	eager := len(s.m.accounts()) == 0 && due(now, s.loadedAt, recheck)
	if s.m.resident() && !s.busy && (s.watch.changed(now) || eager || due(now, s.loadedAt, rediscover)) {
		s.busy, s.loadedAt = true, now
		s.m.background(func(context.Context) func() {
			s.load()
			return func() {
				s.busy = false
				s.watch.set(filepath.Dir(s.m.Paths.Config), s.m.Paths.Config)
			}
		})
	}
	current := s.current.Load()
	if current != s.shown {
		s.shown, s.accounts = current, nil
		for _, dir := range current.inUse {
			s.accounts = append(s.accounts, state.Account{Dir: dir, Name: words.Account(dir)})
		}
	}
	snap.Accounts, snap.Searched, snap.SettingsRevision = slices.Clone(s.accounts), current.searched, current.revision
	snap.Copies = current.copies
	snap.Problems = append(snap.Problems, current.problems...)
	return next
}
