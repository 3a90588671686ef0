package metrics

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// SourceName is the Source's name. It counts as down when usage cannot be read or the counters saved.
const SourceName = "metrics"

const (
	countersFile = "metrics.json"
	lockFile     = "metrics.lock"
	lockRetry    = 20 * time.Millisecond
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	History  *ledger.Source
	Paths    config.Paths
	Home     string
}

// Source answers state.Metrics. It does nothing and holds nothing between two calls.
type Source struct {
	engine.OnlyOps
	host  *engine.Host
	needs Needs
}

// NewSource has read nothing yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{host: host, needs: needs}
	engine.Handle(host, state.Metrics, s.metrics)
	return s
}

func (s *Source) metrics(ctx context.Context, _ state.None) ([]state.Metric, error) {
	snap, err := s.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	var health map[string]bool
	if err := s.host.Do(func() { health = s.host.Health() }); err != nil {
		return nil, err
	}

	all := sheet{}
	isIndexing := snap.Indexing.Total > 0
	if !isIndexing { // Half a history would be wrong, and waiting for the rest would time the scrape out.
		err = s.addUsage(ctx, all)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		slog.Warn("the metrics lack some usage", "error", redact.Text(err.Error()))
		health[SourceName] = false
	}
	all.flag(indexing, nil, isIndexing)
	all.addLimits(snap.Limits)
	all.addMachines(snap)
	for source, well := range health {
		all.flag(sourceUp, labels{"source": source}, well)
	}
	all.add(buildInfo, labels{"version": pitwall.App().Version}, 1)
	return all.metrics(), nil
}

// snapshot starts no work in a monitor that keeps itself up to date.
func (s *Source) snapshot(ctx context.Context) (*state.Snapshot, error) {
	if s.host.Watching() {
		return s.host.Current(ctx)
	}
	return s.host.Refresh(ctx)
}

func (s *Source) addUsage(ctx context.Context, all sheet) error {
	defer s.host.FreeMemorySoon()
	sums, err := state.UsageSums.Call(ctx, s.host.Backend(), state.None{}) // It brings the ledger up to date.
	if err != nil {
		return err
	}
	all.addHistory(sums, s.needs.Home)
	saved, err := s.advance(ctx)
	if err != nil {
		return err
	}
	saved.writeTo(all)
	return nil
}

// advance moves the saved counters on, in turn with any other process. They are saved before they
// are shown, or a later reading could show less.
func (s *Source) advance(ctx context.Context) (*counters, error) {
	lock := flock.New(s.needs.Paths.File(lockFile))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	defer lock.Close()

	path := s.needs.Paths.File(countersFile)
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	saved := parseCounters(before)
	now := s.host.Now()
	sums, err := s.needs.History.Hours(ctx, saved.Meter.since(now))
	if err != nil {
		return nil, err
	}
	saved.advance(sums, s.needs.Settings.Prices(), s.needs.Home, now)
	after, err := json.Marshal(saved)
	if err != nil || bytes.Equal(after, before) {
		return saved, err
	}
	return saved, config.WriteFile(path, after)
}

// parseCounters starts again from 0 if the text is missing or damaged.
func parseCounters(text []byte) *counters {
	var saved counters
	if json.Unmarshal(text, &saved) != nil || saved.Meter.Marks == nil || saved.Meter.CountsFrom == nil {
		return &counters{}
	}
	if hasNil(saved.Series) || hasNil(saved.Meter.Marks) {
		return &counters{}
	}
	return &saved
}

func hasNil[T any](all map[string]*T) bool {
	return slices.Contains(slices.Collect(maps.Values(all)), nil)
}
