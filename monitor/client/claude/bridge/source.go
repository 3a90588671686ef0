package bridge

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// recheck is how often the bridge's files are looked at with no event.
const recheck = time.Minute

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	// Client is Claude Code. The accounts of other clients have no bridge.
	Client client.Client
	Paths  config.Paths
	Home   string
	// Demo keeps it out of every folder but the demo's own.
	Demo bool
}

// Source takes in what the mod and the status line report, and keeps them installed.
//
// It comes before the sessions, the ledger and the limits, which each ask it for their share of the
// reports. What the connection means for a session can be said only after those, by Links.
type Source struct {
	host   *engine.Host
	needs  Needs
	folder Folder
	// installing is held while a config folder is changed.
	installing sync.Mutex

	reading, inspecting *engine.Job
	// config and accounts are those that the jobs were last asked to run for.
	config   *config.Config
	accounts []string
	setups   map[string]Setup
	reports  Reports
	// misses is by account.
	misses map[string]*state.WarmMiss
	// readings have come with new reports, and have yet to be taken.
	readings     []state.Reading
	sideRevision int
}

// NewSource has read nothing yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	schedule := engine.Schedule{Every: recheck, AtStart: true, Refreshed: true, Awaited: true}
	s := &Source{host: host, needs: needs, folder: In(needs.Paths), reading: host.NewJob(schedule), inspecting: host.NewJob(schedule)}
	s.inspecting.Problem = func(err error) state.Problem {
		return state.Problem{
			Source: "connection", Text: redact.Line(words.Mod+" could not be updated, so it follows your earlier settings: "+err.Error(), 400),
			Remedy: "See that the folder is writable, and that its disk has room.",
		}
	}
	engine.Handle(host, state.Connect, s.connect)
	engine.Handle(host, state.Disconnect, s.disconnect)
	engine.Handle(host, state.Guard, s.guard)
	engine.Handle(host, state.Upkeep, func(ctx context.Context, _ state.None) (state.None, error) {
		_, err := s.Fresh(ctx)
		return state.None{}, err
	})
	return s
}

// ours gives the folders of Claude Code among some accounts.
func (s *Source) ours(accounts []client.Account) []string {
	return client.ByClient(accounts)[s.needs.Client]
}

func (s *Source) inUse() []string { return s.ours(s.needs.Settings.Current().InUse) }

// Step reads what has changed. It has no part of the Snapshot.
func (s *Source) Step(now time.Time, _ *state.Snapshot) {
	if accounts := s.inUse(); !slices.Equal(accounts, s.accounts) {
		s.accounts = accounts
		s.config = nil
		s.readings = s.reports.readingsSince(nil, accounts) // A folder that has just been added has some to catch up on.
	}
	latest := s.needs.Settings.Config()
	if latest != s.config {
		s.inspecting.WantNow()
	}
	if s.inspecting.Due(now) {
		needsUpdate := latest != s.config || s.inspecting.Err() != nil
		s.config = latest
		s.inspecting.Start(now, s.inspect(s.accounts, needsUpdate))
	}
	if s.reading.Due(now) {
		s.reading.Start(now, s.read(s.reports, s.accounts))
	}
}

// inspect looks at what is installed, once it has brought that in line with the settings.
func (s *Source) inspect(accounts []string, needsUpdate bool) engine.Work {
	return func(context.Context) (apply func(), err error) {
		if needsUpdate {
			_, err = s.update()
		}
		setups := make(map[string]Setup, len(accounts))
		for _, account := range accounts {
			setups[account] = s.folder.Inspect(account, s.needs.Paths.Config)
		}
		dirs := watched(accounts)
		return func() {
			s.setups = setups
			s.inspecting.Watch(dirs...)
		}, err
	}
}

func (s *Source) read(known Reports, accounts []string) engine.Work {
	return func(context.Context) (func(), error) {
		reports := s.folder.Reports(known)
		spent, _ := os.ReadDir(s.folder.path("spent")) // There is none before the first connection.
		misses := map[string]*state.WarmMiss{}
		for _, account := range accounts {
			misses[account] = s.folder.Trust(account).Miss
		}
		return func() {
			s.misses = misses
			s.readings = append(s.readings, reports.readingsSince(known, s.accounts)...)
			s.reports = reports
			if len(spent) > 0 {
				s.sideRevision++
			}
			s.reading.Watch(s.folder.path("reports"), s.folder.path("spent"))
		}, nil
	}
}

// Fresh gives a Snapshot that has what was in the bridge's files at the call. The owner may not call it.
func (s *Source) Fresh(ctx context.Context) (*state.Snapshot, error) {
	return s.host.Current(ctx, s.reading, s.inspecting)
}

// Reported gives what Claude Code says of the session whose process started then. Only the owner may call it.
func (s *Source) Reported(id string, startedAt time.Time) client.Reported {
	report := s.reports.Of(id, startedAt)
	if report == nil {
		return client.Reported{}
	}
	reported := client.Reported{
		At: report.WrittenAt, Model: report.Model, Effort: report.ChosenEffort, OwnCostUSD: report.CostUSD,
		Side: report.Side(), ForksDoubted: s.Miss(report.Account) != nil,
	}
	if report.ChosenModel != "" { // Claude Code's window is that of the model that it believes it uses.
		reported.Model = report.ChosenModel
		reported.SideModel = report.Model
		return reported
	}
	reported.Window = report.Window
	reported.CompactsAt = report.CompactsAt
	return reported
}

// TakeReadings gives the readings of the limits that have come since the last call, oldest first.
// Only the owner may call it.
func (s *Source) TakeReadings() []state.Reading {
	readings := s.readings
	s.readings = nil
	slices.SortFunc(readings, func(a, b state.Reading) int { return a.At.Compare(b.At) })
	return readings
}

// SideRevision changes whenever there may be more for CollectSide. Only the owner may call it.
func (s *Source) SideRevision() int { return s.sideRevision }

// CollectSide passes record the compactions and forks that the mod has reported, if any. Unless all
// are wanted, a command leaves the recent ones for a tray to notice. The owner may not call it.
func (s *Source) CollectSide(ctx context.Context, all bool, record func(context.Context, []client.SideRequest) error) error {
	leaveRecent := !all && !s.host.Watching()
	return s.folder.Spent(ctx, leaveRecent, record)
}

// mayChange reports whether Pitwall may write in a config folder.
func (s *Source) mayChange(account string) bool {
	inHome, _ := filepath.Rel(s.needs.Home, account)
	outsideDemo := s.needs.Demo && !filepath.IsLocal(inHome)
	return !InWSL(account) && !outsideDemo
}
