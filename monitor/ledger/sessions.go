package ledger

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/search"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// firstBatch is how many sessions are searched before the first results are reported. Each later
	// batch is twice the last, up to largestBatch.
	firstBatch, largestBatch = 32, 512
	// maxPartial bounds the rows of an answer so far. More would not be on any screen.
	maxPartial = 100
)

// transcripts has the files of each session that still has any.
type transcripts map[string][]client.File

// transcripts lists the main ones. A session that has several has its newest first.
func (s *Source) transcripts(ctx context.Context) (transcripts, error) {
	files, err := s.needs.Sessions.Transcripts(ctx)
	all := make(transcripts, len(files))
	for _, file := range files {
		all[file.Session] = append(all[file.Session], file)
	}
	return all, err
}

// agentFiles lists the transcripts of every session's subagents. Asking for each session's by itself
// would list a folder of an old version once for every session in it.
func (s *Source) agentFiles(ctx context.Context) transcripts {
	files, _ := s.ledger.clients.list(ctx, s.scope().Accounts) // The sweep reports what cannot be listed.
	all := transcripts{}
	for _, file := range files {
		if file.Session == "" {
			head := file.Client.ReadHead(ctx, file.Path)
			file.Session = head.Session
			file.Agent = cmp.Or(file.Agent, head.Agent)
		}
		if file.Agent != "" {
			all[file.Session] = append(all[file.Session], file)
		}
	}
	return all
}

// addOutlines completes the rows of sessions from their transcripts.
func (s *Source) addOutlines(ctx context.Context, rows []state.UsageRow) error {
	files, err := s.transcripts(ctx)
	if err != nil {
		return err
	}
	return inParallel(ctx, len(rows), func(i int) { s.addOutline(ctx, &rows[i], files[rows[i].Key]) })
}

// addOutline turns to the Snapshot for a session of another machine, which has a title only while it is live.
func (s *Source) addOutline(ctx context.Context, row *state.UsageRow, mains []client.File) {
	if snap := s.host.Latest(); row.Machine != "" && snap != nil && snap.Session(row.Key) != nil {
		row.Title = snap.Session(row.Key).Title
	}
	for _, main := range mains {
		if outline := s.outlines.Of(ctx, main); outline.Cwd != "" {
			row.Title = outline.Title
			row.Branch = outline.Branch
			row.Resume = main.Client.ResumeCommand(main, outline.Cwd)
			break
		}
	}
	row.Label = words.Join(words.On(row.Project, row.Machine), cmp.Or(row.Title, words.ShortID(row.Key)))
}

// sessions lists the sessions that pass a filter and hold the words of a search.
func (s *Source) sessions(ctx context.Context, query state.SessionsQuery) (report state.UsageReport, err error) {
	wanted, err := search.Parse(query.Text)
	if err != nil {
		return report, err
	}
	done, err := s.catchUp(ctx)
	if err != nil {
		return report, err
	}
	var agents transcripts
	var beside errgroup.Group
	if !wanted.Empty() { // The ledger's sums keep only one core busy.
		beside.Go(func() error {
			return panics.Catch(ctx, func() error {
				agents = s.agentFiles(ctx)
				return nil
			})
		})
	}
	files, err := s.transcripts(ctx)
	if err != nil {
		return report, err
	}
	rows, sums, err := s.candidates(ctx, query.Filter, files)
	if err := cmp.Or(err, beside.Wait()); err != nil {
		return report, err
	}
	current := s.needs.Settings.Current()
	report.Problems = slices.Concat(current.Problems, refreshProblems(done))
	if wanted.Empty() {
		report.Rows = rows
		err = inParallel(ctx, len(rows), func(i int) { s.addOutline(ctx, &rows[i], files[rows[i].Key]) })
	} else {
		err = s.search(ctx, wanted, rows, files, agents, &report)
	}
	if err != nil {
		return report, err
	}

	listed := map[string]bool{}
	for _, row := range report.Rows {
		listed[row.Key] = true
	}
	if !wanted.Empty() {
		sums = slices.DeleteFunc(sums, func(sum Sum) bool { return !listed[sum.Session] })
	}
	total := Total(sums, current.Prices())
	report.Total = total.totals()
	report.Unpriced = total.Unpriced
	err = s.ledger.addGaps(ctx, s.scope(), query.Since, &report)
	return report, err
}

// candidates gives the rows of the sessions that pass a filter, newest first, and their sums.
func (s *Source) candidates(ctx context.Context, filter state.Filter, files transcripts) ([]state.UsageRow, []Sum, error) {
	sessions, allTime, err := s.ledger.listings(ctx, s.scope())
	if err != nil {
		return nil, nil, err
	}
	// A session that has had no answer yet, or never got one, is known only by its transcript.
	var unanswered []string
	for id, mains := range files {
		if _, known := sessions[id]; known {
			continue
		}
		if outline := s.outlines.Of(ctx, mains[0]); outline.Cwd != "" {
			sessions[id] = listing{outline.Cwd, activity{first: outline.StartedAt, last: outline.LastAt}}
			unanswered = append(unanswered, id)
		}
	}
	chosen, err := s.ledger.choose(ctx, s.scope(), state.UsageQuery{By: state.BySession, Filter: filter}, s.ledger.newCatalogue(sessions, allTime))
	if err != nil {
		return nil, nil, err
	}
	rows := chosen.sessionRows(s.needs.Settings.Prices())
	for _, id := range unanswered {
		owner := files[id][0].Client.Name()
		if chosen.admits(sessions[id]) && chosen.hasOrigin(Sum{Client: owner}) {
			rows = append(rows, chosen.catalogue.row(id, owner, "", Tally{}.totals()))
		}
	}
	slices.SortFunc(rows, func(a, b state.UsageRow) int { return cmp.Or(b.LastAt.Compare(a.LastAt), cmp.Compare(a.Key, b.Key)) })
	return rows, chosen.sums, nil
}

// admits reports whether a session that has made no request passes the filter.
func (s *selection) admits(session listing) bool {
	f := s.filter
	inSpan := !session.last.Before(f.Since) && (f.Until.IsZero() || session.first.Before(f.Until))
	return inSpan && s.hasFolder(session.folder) && f.Model == "" && f.Window == ""
}

// search adds to the report the rows that match, in their order, and reports the first as they are found.
func (s *Source) search(ctx context.Context, wanted search.Query, rows []state.UsageRow, files, agents transcripts, report *state.UsageReport) error {
	rows = slices.DeleteFunc(rows, func(row state.UsageRow) bool { return len(files[row.Key]) == 0 })
	failures := make([]error, len(rows))
	for start, size := 0, firstBatch; start < len(rows); start, size = start+size, min(2*size, largestBatch) {
		batch := rows[start:min(start+size, len(rows))]
		err := inParallel(ctx, len(batch), func(i int) {
			row := &batch[i]
			row.Match, failures[start+i] = wanted.Find(ctx, slices.Concat(files[row.Key], agents[row.Key]))
			if row.Match != nil {
				s.addOutline(ctx, row, files[row.Key])
			}
		})
		if err != nil {
			return err
		}
		for _, row := range batch {
			if row.Match != nil {
				report.Rows = append(report.Rows, row)
			}
		}
		progress := state.Progress{Done: int64(start + len(batch)), Total: int64(len(rows))}
		state.Sessions.ReportPartial(ctx, progress, state.UsageReport{Rows: report.Rows[:min(len(report.Rows), maxPartial)]})
	}
	if failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil }); len(failures) > 0 {
		report.Problems = append(report.Problems, state.Problem{
			Source: state.TranscriptsSource, Text: redact.Line(failures[0].Error(), 400),
			Remedy: words.Plural(len(failures), "session") + " could not be searched in full.",
		})
	}
	return nil
}

// inParallel calls work for each index, on all cores, until ctx ends.
func inParallel(ctx context.Context, count int, work func(i int)) error {
	var next atomic.Int64
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() error {
			return panics.Catch(ctx, func() error {
				for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
					work(i)
				}
				return ctx.Err()
			})
		})
	}
	return workers.Wait()
}
