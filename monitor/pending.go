package monitor

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// This file fixes the signatures that other sources build on, until their own files are in.

type settingsSource struct{}
type sessionSource struct{}
type historySource struct{}
type limitSource struct{}

func newSettingsSource(*Monitor) *settingsSource { return nil }
func newSessionSource(*Monitor) *sessionSource   { return nil }
func newHistorySource(*Monitor) *historySource   { return nil }
func newLimitSource(*Monitor) *limitSource       { return nil }

func (*settingsSource) step(time.Time, *state.Snapshot) (next time.Time) { return next }
func (*sessionSource) step(time.Time, *state.Snapshot) (next time.Time)  { return next }
func (*historySource) step(time.Time, *state.Snapshot) (next time.Time)  { return next }
func (*limitSource) step(time.Time, *state.Snapshot) (next time.Time)    { return next }
func (*sessionSource) ready() bool                                       { return true }
func (*historySource) close()                                            {}
func (*limitSource) refresh()                                            {}

// config, prices and accounts (the config folders) may be called from any goroutine. config
// returns the same pointer until the settings change.
func (m *Monitor) config() *config.Config { return config.Default() }
func (m *Monitor) prices() *price.List    { return price.NewList(nil, nil) }
func (m *Monitor) accounts() []string     { return []string{filepath.Join(m.Home, ".claude")} }

// find resolves a reference to a live or ended session. The owner may not call it.
func (m *Monitor) find(context.Context, state.SessionRef) (*state.Session, error) {
	return nil, errors.New("no such session")
}

// transcripts lists every session's main transcript, newest first. The owner may not call it.
func (m *Monitor) transcripts(context.Context) ([]transcript.File, error) { return nil, nil }

// report takes readings of plan limits; repeats are harmless. Only the owner may call it.
func (*limitSource) report(...state.Reading) {}

// reported is what Claude Code itself says of a live session. Zero values are unknown.
type reported struct {
	// At is when it said so.
	At time.Time
	// Model is the one that the next request will use.
	Model, Effort      string
	Window, CompactsAt int64
	OwnCostUSD         *float64
}

// report refines a live session from the next step on, which it asks for. Only the owner may call it.
func (*sessionSource) report(string, reported) {}

// work tells how many Bash calls and edits a live session and its agents have finished, and in
// which folders they ran commands or changed files. Only the owner may call it.
func (*sessionSource) work(string) (calls int, dirs []string) { return 0, nil }

// sideRequest is a billed request that no transcript records, such as a compaction or a fork.
type sideRequest struct {
	// ID is unique to the request, so that it is counted once however often it is reported.
	ID, Account, Session, Model string
	At                          time.Time
	Tokens                      state.Tokens
}

// record adds side requests to the ledger. The owner may not call it.
func (*historySource) record(context.Context, ...sideRequest) error { return nil }

// ledgerHealth is for the doctor.
type ledgerHealth struct {
	Path            string
	Responses       int64
	SkippedLines    int64
	Unpriced        []string
	Unreadable      []string
	SetAside        []string // damaged ledgers
	NewestClaude    string   // the version of Claude Code that wrote the newest transcript
	NewestKnownGood string   // the newest version that Pitwall was tested with
}

// health brings the ledger up to date and checks it. The owner may not call it.
func (*historySource) health(context.Context) (ledgerHealth, error) { return ledgerHealth{}, nil }
