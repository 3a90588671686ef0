package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// dismissedNote lists the kinds that the user has dismissed.
const dismissedNote = "dismissed-findings"

// Needs is what the source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	Paths    config.Paths
	// Level says how a config folder is connected.
	Level func(account string) state.ConnectLevel
}

type source struct {
	host  *engine.Host
	needs Needs
	// dismissing is held while the note is changed.
	dismissing sync.Mutex
}

// NewSource answers the audit's Ops.
func NewSource(host *engine.Host, needs Needs) engine.OnlyOps {
	s := &source{host: host, needs: needs}
	engine.Handle(host, state.Audit, s.audit)
	engine.Handle(host, state.DismissFinding, s.dismiss)
	return engine.OnlyOps{}
}

func (s *source) audit(ctx context.Context, query state.AuditQuery) (state.AuditReport, error) {
	if query.Sessions < 1 {
		return state.AuditReport{}, errors.New("an audit needs at least one session")
	}
	files, err := s.needs.Sessions.Transcripts(ctx)
	if err != nil {
		return state.AuditReport{}, err
	}
	defer s.host.FreeMemorySoon()
	files = slices.DeleteFunc(files, func(f client.File) bool {
		return f.Session == query.Except || f.Size == 0 || f.Client.Traits().NoMod // Every fix is one of Claude Code's.
	})
	chosen, scripted := choose(ctx, files, query.Sessions)
	report, err := Run(ctx, chosen, s.needs.Settings.Prices(), s.needs.Settings.Config().Cache, s.host.Now())
	report.Found = len(files)
	report.Scripted = scripted
	Advise(report.Findings, s.setup())

	dismissed := s.dismissed()
	all := report.Findings
	report.Findings = nil
	for _, f := range all {
		if slices.Contains(dismissed, f.Kind) {
			report.Dismissed = append(report.Dismissed, f)
		} else {
			report.Findings = append(report.Findings, f)
		}
	}
	return report, err
}

// setup takes the fullest connection of any folder in use, since a user may have left another unconnected on purpose.
func (s *source) setup() Setup {
	current := s.needs.Settings.Current()
	setup := Setup{Config: current.Config}
	for _, account := range current.InUse {
		if level := s.needs.Level(account.Dir); level == state.ConnectMod || setup.Level == state.NotConnected {
			setup.Level = level
		}
	}
	return setup
}

func (s *source) dismissed() (kinds []state.FindingKind) {
	s.needs.Paths.Recall(dismissedNote, &kinds)
	return kinds
}

func (s *source) dismiss(_ context.Context, change state.Dismissal) (string, error) {
	if !slices.Contains(state.FindingKinds, change.Kind) {
		return "", fmt.Errorf("no finding is of the kind %q; the kinds are %v", change.Kind, state.FindingKinds)
	}
	s.dismissing.Lock()
	defer s.dismissing.Unlock()
	kinds := slices.DeleteFunc(s.dismissed(), func(kind state.FindingKind) bool { return kind == change.Kind })
	said := "Audits show " + string(change.Kind) + " again."
	if change.Dismissed {
		kinds = append(kinds, change.Kind)
		said = "Audits leave out " + string(change.Kind) + " until you bring it back."
	}
	s.needs.Paths.Remember(dismissedNote, kinds)
	if !slices.Equal(s.dismissed(), kinds) {
		return "", errors.New("the choice could not be saved in Pitwall's folder")
	}
	return said, nil
}
