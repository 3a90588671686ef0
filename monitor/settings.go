package monitor

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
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
	config             *config.Config
	prices             func() *price.List
	accounts, searched []string
	problems           []state.Problem
	revision           int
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

// config, prices and accounts (the config folders) may be called from any goroutine. config
// returns the same pointer until the settings change.
func (m *Monitor) config() *config.Config { return m.settings.current.Load().config }
func (m *Monitor) prices() *price.List    { return m.settings.current.Load().prices() }
func (m *Monitor) accounts() []string     { return m.settings.current.Load().accounts }

func (m *Monitor) scope() ledger.Scope {
	return ledger.Scope{Accounts: m.accounts(), Standing: m.ConfigDirs == ""}
}

func (s *settingsSource) load() {
	s.loading.Lock()
	defer s.loading.Unlock()
	c, err := config.Load(s.m.Paths)
	fresh := &settings{config: c, prices: sync.OnceValue(func() *price.List { return price.NewList(c.Prices, c.Aliases) })}
	if err != nil {
		fresh.problems = []state.Problem{{Source: "settings", Text: redact.Line(err.Error(), 400), Remedy: "Correct it; the last good settings apply until then."}}
	}
	homes := []string{s.m.Home}
	if !s.m.Demo && s.m.ConfigDirs == "" {
		homes = append(homes, system.OtherHomes()...)
	}
	fresh.accounts, fresh.searched = c.Folders(s.m.ConfigDirs, homes...)
	for _, dir := range fresh.accounts {
		if !config.IsDir(dir) {
			fresh.problems = append(fresh.problems, state.Problem{Source: "folders", Text: fmt.Sprintf("%s is not a folder", words.Path(dir)), Remedy: "Check CLAUDE_CONFIG_DIR."})
		}
	}

	if old := s.current.Load(); old != nil {
		if fresh.revision = old.revision + 1; reflect.DeepEqual(old.config, c) {
			fresh.config, fresh.prices, fresh.revision = old.config, old.prices, old.revision
			if slices.Equal(old.accounts, fresh.accounts) && slices.Equal(old.searched, fresh.searched) && slices.Equal(old.problems, fresh.problems) {
				return
			}
		}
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
		for _, dir := range current.accounts {
			s.accounts = append(s.accounts, state.Account{Dir: dir, Name: words.Account(dir)})
		}
	}
	snap.Accounts, snap.Searched, snap.SettingsRevision = slices.Clone(s.accounts), current.searched, current.revision
	snap.Problems = append(snap.Problems, current.problems...)
	return next
}
