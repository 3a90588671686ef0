package limits

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// maxLabelled bounds the sessions of a window whose transcripts are opened for their titles.
const maxLabelled = 20

// windows says where each current window went.
func (s *Source) windows(ctx context.Context, _ state.None) (reports []state.PlanWindowReport, err error) {
	snap, err := s.host.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	for _, limit := range snap.Limits {
		if plan.Length(limit.Window) == 0 {
			continue
		}
		var readings []state.Reading
		var expected []state.Expected
		err := s.host.Do(func() {
			readings = s.book.Readings(limit)
			expected = s.book.Expected(limit, s.host.Now())
		})
		if err != nil {
			return nil, err
		}
		slots, err := s.needs.History.Ledger().Slots(ctx, s.planScope(limit.Account), Starts(limit))
		if err != nil {
			return nil, err
		}
		report := Apportion(limit, readings, slots, s.needs.Settings.Prices())
		report.Forecast = expected
		reports = append(reports, report)
	}
	return reports, s.label(ctx, snap, reports)
}

// label names each session by its project and title, and each agent by its task. The ledger keeps none of those.
func (s *Source) label(ctx context.Context, snap *state.Snapshot, reports []state.PlanWindowReport) error {
	if len(reports) == 0 {
		return nil
	}
	files, err := s.needs.Sessions.Transcripts(ctx)
	projects := s.needs.Sessions.Projects().Group(foldersOf(reports))
	labels := map[string]session.Labels{}
	for _, report := range reports {
		for i := range report.Shares {
			share := &report.Shares[i]
			at := slices.IndexFunc(files, func(f client.File) bool { return f.Session == share.ID })
			found, known := labels[share.ID]
			switch live := snap.Session(share.ID); {
			case live != nil: // Its transcript may be on another machine.
				found = session.ReadLabels(ctx, client.File{}, live)
			case !known && at >= 0 && i < maxLabelled:
				found = session.ReadLabels(ctx, files[at], nil)
				labels[share.ID] = found
			}
			name := words.On(redact.Line(projects[share.Label].Name, 60), share.Machine)
			share.Label = words.Join(strings.TrimSpace(name), cmp.Or(found.Title, words.ShortID(share.ID)))
			for j, part := range share.Parts {
				share.Parts[j].Label = cmp.Or(found.Agents[part.ID], part.Label)
			}
		}
	}
	return err
}

func foldersOf(reports []state.PlanWindowReport) (folders []string) {
	for _, report := range reports {
		for _, share := range report.Shares {
			folders = append(folders, share.Label)
		}
	}
	return folders
}
