package monitor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// transcripts lists every session's main transcript, newest first. A copy of a config folder adds
// only the sessions that no other has. The owner may not call it.
func (m *Monitor) transcripts(ctx context.Context) (files []transcript.File, err error) {
	folders := m.settings.current.Load().folders
	accounts := slices.Clone(folders.inUse)
	for _, folder := range folders.copies {
		accounts = append(accounts, folder.Dir)
	}
	listed := map[string]bool{}
	for _, account := range accounts {
		projects, err := transcript.Projects(account)
		if err != nil {
			return nil, err
		}
		inUse := slices.Contains(folders.inUse, account)
		for _, project := range projects {
			for _, file := range transcript.Mains(ctx, account, project) {
				if inUse || !listed[file.Session] {
					files = append(files, file)
				}
				listed[file.Session] = true
			}
		}
	}
	slices.SortFunc(files, func(a, b transcript.File) int {
		return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Path, b.Path))
	})
	return files, ctx.Err()
}

// find resolves a reference to a live or ended session. The owner may not call it.
func (m *Monitor) find(ctx context.Context, ref state.SessionRef) (*state.Session, error) {
	live, main, err := m.resolve(ctx, ref)
	if live != nil || err != nil {
		return live, err
	}
	view, err := session.NewReader(main).Read(ctx)
	if err != nil {
		return nil, err
	}
	return m.ended(ctx, view), nil
}

// ended presents a session that is not live.
func (m *Monitor) ended(ctx context.Context, view *session.View) *state.Session {
	s, _ := view.Present(session.Circumstances{Settings: m.config(), Prices: m.prices()}, m.Now())
	// Without the ledger, only the costs are unknown.
	if m.history.ledger.Update(ctx, m.scope(), view.Files) == nil {
		if sums, err := m.history.ledger.Agents(ctx, m.scope(), s.ID); err == nil {
			(&bill{sums: sums}).charge(&s, m.prices())
		}
	}
	return &s
}

// resolve gives the session's main transcript, and the session itself if it is live.
func (m *Monitor) resolve(ctx context.Context, ref state.SessionRef) (*state.Session, transcript.File, error) {
	snap, err := m.current(ctx)
	if err != nil {
		return nil, transcript.File{}, err
	}
	var live []transcript.File
	for _, s := range snap.Sessions {
		live = append(live, transcript.File{Path: s.Transcript, Account: s.Account, Session: s.ID, Modified: latest(s.Turn.StartedAt, s.Turn.RespondedAt, s.StartedAt)})
	}
	slices.SortStableFunc(live, func(a, b transcript.File) int { return b.Modified.Compare(a.Modified) })
	if at := slices.IndexFunc(live, func(f transcript.File) bool { return f.Session == ref.Name }); at >= 0 {
		return snap.Session(ref.Name), live[at], nil
	}
	all, err := m.transcripts(ctx)
	if err != nil {
		return nil, transcript.File{}, err
	}
	all = slices.Concat(live, slices.DeleteFunc(all, func(f transcript.File) bool { return snap.Session(f.Session) != nil }))

	var main transcript.File
	if ref.Name == "" {
		main, err = latestIn(all, ref.Dir, m.Home)
	} else {
		main, err = named(all, ref.Name, func(f transcript.File) string {
			if s := snap.Session(f.Session); s != nil {
				return s.Title
			}
			return transcript.ReadTitle(ctx, f.Path)
		})
	}
	return snap.Session(main.Session), main, err
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// latestIn picks the first session that started in dir, or else in the nearest folder above it
// that is not the home folder.
func latestIn(files []transcript.File, dir, home string) (transcript.File, error) {
	resolved, _ := filepath.EvalSymlinks(dir)
	for at := cmp.Or(resolved, dir); ; {
		for _, file := range files {
			if filepath.Dir(file.Path) == transcript.ProjectDir(file.Account, at) {
				return file, nil
			}
		}
		if at = filepath.Dir(at); at == filepath.Dir(at) || at == home {
			return transcript.File{}, fmt.Errorf("no session has run in %s; name one by its id or its name", words.Path(dir))
		}
	}
}

// named picks by id, then by a unique prefix of an id, and then the first with that title.
func named(files []transcript.File, name string, title func(transcript.File) string) (transcript.File, error) {
	var matches []transcript.File
	var ids []string
	for _, file := range files {
		if file.Session == name {
			return file, nil
		}
		if strings.HasPrefix(file.Session, name) && !slices.Contains(ids, file.Session) {
			matches, ids = append(matches, file), append(ids, file.Session)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	for _, file := range files {
		if strings.EqualFold(title(file), name) {
			return file, nil
		}
	}
	if len(matches) > 1 {
		return transcript.File{}, fmt.Errorf("%q starts %d session ids, such as %s and %s; give more of it", name, len(ids), ids[0], ids[1])
	}
	return transcript.File{}, fmt.Errorf("no session has the id or the name %q", name)
}
