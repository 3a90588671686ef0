package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Needs is what the source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
}

// NewSource answers the Audit Op.
func NewSource(host *engine.Host, needs Needs) engine.OnlyOps {
	engine.Handle(host, state.Audit, func(ctx context.Context, query state.AuditQuery) (state.AuditReport, error) {
		if query.Sessions < 1 {
			return state.AuditReport{}, errors.New("an audit needs at least one session")
		}
		files, err := needs.Sessions.Transcripts(ctx)
		if err != nil {
			return state.AuditReport{}, err
		}
		defer host.FreeMemorySoon()
		files = slices.DeleteFunc(files, func(f client.File) bool { return f.Session == query.Except || f.Size == 0 })
		report, err := Run(ctx, files[:min(len(files), query.Sessions)], needs.Settings.Prices(), host.Now())
		report.Found = len(files)
		return report, err
	})
	return engine.OnlyOps{}
}
