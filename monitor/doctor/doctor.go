// Package doctor checks all that Pitwall depends on, and says what to do about each fault.
//
// To add a check, write a function of type check in a file of its subject, and list it in checks.
package doctor

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Needs is what the doctor is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	History  *ledger.Source
	Paths    config.Paths
	Home     string
	// Places are where the tray is found, and Scope is what it says if it watches the same folders.
	Places []ipc.Place
	Scope  string
	// Tray is nil for a command.
	Tray desktop.Tray
	Demo bool
}

type doctor struct {
	Needs
	host *engine.Host
}

// A check looks at one subject and adds what it finds. It says ok only of what it has seen to work.
type check func(ctx context.Context, snap *state.Snapshot, f *findings)

// checks are in the order in which their findings are shown. They all run at once.
func (d doctor) checks() []check {
	return []check{
		checkFolders,
		d.checkClaudeVersion,
		checkConnections,
		d.checkCodex,
		d.checkTray,
		d.checkDesktop,
		d.checkGitHub,
		d.checkMachines,
		d.checkLedger,
		d.checkLog,
	}
}

// NewSource answers the Ops that check things.
func NewSource(host *engine.Host, needs Needs) engine.OnlyOps {
	d := doctor{Needs: needs, host: host}
	engine.Handle(host, state.Doctor, func(ctx context.Context, _ state.None) ([]state.Diagnosis, error) {
		found, err := d.examine(ctx)
		return found.diagnoses(), err
	})
	engine.Handle(host, state.BugReport, d.report)
	engine.Handle(host, state.CheckFolder, func(_ context.Context, dir string) (state.None, error) {
		return state.None{}, (&claude.Client{Home: needs.Home}).CheckFolder(config.Expand(dir, needs.Home))
	})
	return engine.OnlyOps{}
}

func (d doctor) examine(ctx context.Context) (findings, error) {
	snap, err := d.host.Current(ctx)
	if err != nil {
		return nil, err
	}
	checks := d.checks()
	results := make([]findings, len(checks))
	var running errgroup.Group
	for i, check := range checks {
		running.Go(func() error {
			return panics.Catch(ctx, func() error {
				check(ctx, snap.Here(), &results[i])
				return nil
			})
		})
	}
	if err := running.Wait(); err != nil {
		return nil, err
	}
	// The checks may have met new Problems, or mended some.
	if snap, err = d.host.Current(ctx); err != nil {
		return nil, err
	}
	found := slices.Concat(results...)
	found.addProblems(snap.Problems)
	return found, nil
}
