package ledger

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A selection is the sums that pass a Filter, with what is needed to make rows of them.
//
// Every report and every list of sessions starts from one, so a filter means the same in all of them.
// It is read from the coarsest table that can answer: a plain report by day touches no session.
type selection struct {
	filter state.Filter
	sums   []Sum
	// catalogue and windows are nil unless the query needs them.
	catalogue *catalogue
	windows   *windows
	// folders are those of the filter's project, in order, or nil for any.
	folders []string
}

// choose applies a query's filter. It reads the catalogue if it needs one and is given none.
func (l *Ledger) choose(ctx context.Context, scope Scope, query state.UsageQuery, known *catalogue) (s *selection, err error) {
	s = &selection{filter: query.Filter, catalogue: known}
	if err := l.checkOrigin(ctx, scope, query.Filter); err != nil {
		return nil, err
	}
	bySession := query.By == state.ByProject || query.By == state.BySession
	byWindow := query.By == state.ByWindow || query.Window != ""
	if known == nil && (bySession || query.Project != "") {
		sessions, allTime, err := l.listings(ctx, scope)
		if err != nil {
			return nil, err
		}
		s.catalogue = l.newCatalogue(sessions, allTime)
	}
	if query.Project != "" {
		if s.folders, err = s.catalogue.foldersOf(query.Project, l.projects); err != nil {
			return nil, err
		}
	}
	span := Span{query.Since, query.Until}
	if byWindow {
		if s.windows, err = l.windows(ctx, scope, span, query.Window); err != nil {
			return nil, err
		}
		if span, err = s.windows.narrow(span, query.Window); err != nil {
			return nil, err
		}
	}
	fitsModel, err := l.modelTest(ctx, query.Model)
	if err != nil {
		return nil, err
	}

	switch {
	case bySession && !byWindow && span.Since.IsZero() && span.Until.IsZero():
		s.sums = s.catalogue.allTime
	case bySession && !byWindow:
		s.sums, err = l.Sessions(ctx, scope, span)
	case byWindow || s.folders != nil:
		s.sums, err = l.slotsIn(ctx, scope, span, s.folders)
	default:
		s.sums, err = l.Periods(ctx, scope, span)
	}
	s.sums = slices.DeleteFunc(s.sums, func(sum Sum) bool {
		inWindow := query.Window == "" || s.windows.keyOf(sum) == query.Window
		return !inWindow || !s.hasOrigin(sum) || !fitsModel(sum.Class.Model) || !s.hasFolder(sum.Project) || !s.isListed(sum.Session)
	})
	return s, err
}

// checkOrigin fails for a client or a machine that nothing is known of, which would otherwise look unused.
func (l *Ledger) checkOrigin(ctx context.Context, scope Scope, filter state.Filter) error {
	if filter.Client == "" && filter.Machine == "" {
		return nil
	}
	var known state.UsageReport
	if err := l.addGaps(ctx, scope, filter.Since, &known); err != nil {
		return err
	}
	clients := []string{string(state.ClaudeCode), string(state.Codex)}
	switch {
	case filter.Client != "" && !slices.Contains(clients, string(filter.Client)) && !slices.Contains(known.Clients, filter.Client):
		return fmt.Errorf("no client is called %q; use %s", filter.Client, strings.Join(clients, " or "))
	case filter.Machine != "" && !slices.Contains(known.Machines, filter.Machine):
		return fmt.Errorf("the history has no machine called %q; it has %s", filter.Machine, strings.Join(known.Machines, ", "))
	default:
		return nil
	}
}

func (s *selection) hasOrigin(sum Sum) bool {
	isClient := s.filter.Client == "" || s.filter.Client == sum.Client
	isMachine := s.filter.Machine == "" || s.filter.Machine == sum.machineKey()
	return isClient && isMachine
}

func (s *selection) hasFolder(folder string) bool {
	_, found := slices.BinarySearch(s.folders, folder)
	return s.folders == nil || found
}

// isListed is false for a session that made its first request after the catalogue was read.
func (s *selection) isListed(session string) bool {
	if s.catalogue == nil {
		return true
	}
	_, listed := s.catalogue.sessions[session]
	return listed
}

// modelTest tells the models that the user means. An id means that model alone, so "claude-opus-4" is
// not also 4.5. Anything else is a part of an id, such as "opus" or "Opus 4.5".
func (l *Ledger) modelTest(ctx context.Context, wanted string) (fits func(model string) bool, err error) {
	if wanted == "" {
		return func(string) bool { return true }, nil
	}
	var classes map[int64]price.Class
	err = l.read(ctx, func(v *view) (err error) {
		classes, err = classRows(v.tx)
		return err
	})
	plain := func(name string) string {
		return strings.NewReplacer(" ", "-", ".", "-").Replace(strings.ToLower(name))
	}
	id := price.Canonical(wanted)
	_, version := state.SplitModel(id)
	isID := version != "" && strings.HasPrefix(id, "claude-")
	fitting := map[string]bool{}
	for _, class := range classes {
		key := keyOf(class.Model)
		if key == wanted || key == id {
			return func(model string) bool { return model == class.Model }, err
		}
		fitting[class.Model] = !isID && (strings.Contains(plain(key), plain(wanted)) || strings.EqualFold(words.Model(key), wanted))
	}
	return func(model string) bool { return fitting[model] }, err
}
