package session

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A Target is the session that a reference names.
type Target struct {
	Main client.File
	// Live and Reader are nil for a session that has ended.
	Live   *state.Session
	Reader *Reader
}

// Projects maps folders to projects as the sessions are mapped. Any goroutine may call it.
func (s *Source) Projects() *project.Finder { return s.projects }

// Outlines has the titles of past sessions. Any goroutine may call it.
func (s *Source) Outlines() *Outlines { return &s.outlines }

// Transcripts lists every session's main transcript, newest first. A copy of a config folder adds
// only the sessions that no other has. The owner may not call it.
func (s *Source) Transcripts(ctx context.Context) (files []client.File, err error) {
	accounts := slices.Clone(s.needs.Settings.Current().Accounts)
	slices.SortStableFunc(accounts, func(a, b client.Account) int { return cmp.Compare(a.CopyOf, b.CopyOf) }) // Copies come last.
	listed := map[string]bool{}
	for _, account := range accounts {
		mains, err := account.Client.Sessions(ctx, account.Dir)
		if err != nil && account.App == "" { // The history reports an app's folder that cannot be listed.
			return nil, err
		}
		for _, main := range mains {
			if !account.HistoryOnly() || !listed[main.Session] {
				files = append(files, main)
			}
			listed[main.Session] = true
		}
	}
	slices.SortFunc(files, func(a, b client.File) int {
		return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Path, b.Path))
	})
	return files, ctx.Err()
}

// Open gives a live or ended session, less an ended one's costs, and all that its files say by now.
// The owner may not call it.
func (s *Source) Open(ctx context.Context, ref state.SessionRef) (*state.Session, *View, error) {
	target, err := s.Resolve(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	if target.Live != nil {
		view, _ := target.Reader.Read(ctx) // The Snapshot reports a live session that cannot be read.
		return target.Live, view, ctx.Err()
	}
	view, err := NewReader(target.Main).Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	current := s.needs.Settings.Current()
	ended, _ := view.Present(Inputs{
		ProjectRoot: s.projects.Of(view.session.Cwd).Root, WindowCap: s.windowCap(view, client.Entry{}), Settings: current.Config, Prices: current.Prices(),
	}, s.host.Now())
	return &ended, view, nil
}

// Resolve finds the session that a reference names. The owner may not call it.
func (s *Source) Resolve(ctx context.Context, ref state.SessionRef) (Target, error) {
	live, err := s.liveTargets(ctx)
	if err != nil {
		return Target{}, err
	}
	if at := slices.IndexFunc(live, func(t Target) bool { return t.Main.Session == ref.Name }); at >= 0 {
		return live[at], nil
	}
	files, err := s.Transcripts(ctx)
	if err != nil {
		return Target{}, err
	}
	all := slices.Clone(live)
	for _, file := range files {
		if !slices.ContainsFunc(live, func(t Target) bool { return t.Main.Session == file.Session }) {
			all = append(all, Target{Main: file})
		}
	}
	if ref.Name == "" {
		return latestIn(all, ref.Dir, s.needs.Home)
	}
	return s.named(ctx, all, ref.Name)
}

// liveTargets lists the live sessions, the most lately active first.
func (s *Source) liveTargets(ctx context.Context) (live []Target, err error) {
	snap, err := s.host.Current(ctx)
	if err != nil {
		return nil, err
	}
	err = s.host.Do(func() {
		for i, one := range snap.Sessions {
			if f := s.followed[one.ID]; f != nil && f.view != nil { // It may have ended meanwhile.
				live = append(live, Target{Main: f.view.Main, Live: &snap.Sessions[i], Reader: f.reader})
			}
		}
	})
	if err != nil {
		return nil, err
	}
	activeAt := func(t Target) int64 {
		return later(later(t.Live.Turn.StartedAt, t.Live.Turn.RespondedAt), t.Live.StartedAt).UnixMicro()
	}
	slices.SortStableFunc(live, func(a, b Target) int { return cmp.Compare(activeAt(b), activeAt(a)) })
	return live, nil
}

// lastAt dates a session by its last message, since copying or renaming one also changes its file.
func lastAt(main client.File) time.Time { return cmp.Or(main.Client.ReadEnd(main).At, main.Modified) }

// latest picks the most recent of some targets. They come with the live ones first, and then in the
// order of their files' times. No message is later than its file, so few of those need to be read.
type latest struct {
	Target
	found bool
	at    time.Time
}

// mayYieldTo reports whether this target, or any after it, could be more recent.
func (l *latest) mayYieldTo(next Target) bool {
	return !l.found || (l.Live == nil && next.Main.Modified.After(l.at))
}

func (l *latest) offer(next Target) {
	if at := lastAt(next.Main); !l.found || at.After(l.at) {
		*l = latest{Target: next, found: true, at: at}
	}
}

// latestIn picks the most recent session that started in dir, or else in the nearest folder above it
// that is not the home folder.
func latestIn(targets []Target, dir, home string) (Target, error) {
	resolved, _ := filepath.EvalSymlinks(dir)
	at := cmp.Or(resolved, dir)
	for {
		var newest latest
		for _, target := range targets {
			if !newest.mayYieldTo(target) {
				break
			}
			if target.Main.Client.StartedIn(target.Main, at) {
				newest.offer(target)
			}
		}
		if newest.found {
			return newest.Target, nil
		}
		at = filepath.Dir(at)
		if at == filepath.Dir(at) || at == home {
			return Target{}, fmt.Errorf("no session has run in %s; name one by its id or its name", words.Path(dir))
		}
	}
}
