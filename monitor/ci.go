package monitor

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/repo"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// followedFor is how long a branch stays in the Snapshot after `ci --watch`, so that its alerts stand.
	followedFor = 5 * time.Minute
	// answersKept is how long GitHub's last answer about a branch is kept on disk.
	answersKept = 30 * 24 * time.Hour
)

func (s *repoSource) handleOps() {
	handle(s.m, state.CI, func(ctx context.Context, dir string) (state.RepoReport, error) { return s.report(ctx, dir, repo.Asked) })
	handle(s.m, state.FollowCI, s.follow)
	handle(s.m, state.WatchCI, func(_ context.Context, order state.Watching) (state.None, error) {
		refused := errors.New("no live session works in that repository")
		err := s.m.do(func() {
			if t := s.trees[order.Root]; t != nil {
				t.watched, refused = order.On, nil
			}
		})
		return state.None{}, errors.Join(err, refused)
	})
	if s.m.resident() {
		s.m.workers.Go(s.pruneAnswers)
	}
}

func (t *workTree) pace() repo.Pace {
	if t.watched || t.followers > 0 {
		return repo.Watched
	}
	return repo.Resting
}

// poll asks GitHub about a tree's branch when that is due.
func (s *repoSource) poll(now time.Time, t *workTree) (next time.Time) {
	if !t.route.Leads() || t.polling {
		return next
	}
	route, pace := t.route, t.pace()
	for _, other := range s.trees {
		if other.route.Target == route.Target {
			pace = max(pace, other.pace())
		}
	}
	if due := s.hub.Due(route, pace, now); due.After(now) {
		return due
	}
	t.polling = true
	s.m.background(func(ctx context.Context) func() {
		s.hub.Poll(ctx, route, pace)
		return func() { t.polling = false }
	})
	return next
}

func (s *repoSource) describe(t *workTree) state.Repo {
	found := s.hub.Result(t.route)
	found.Root, found.Branch, found.Watched = t.Root, t.Branch, t.watched
	return found
}

// report reads a folder's tree, and polls its branch if that is due at the pace.
func (s *repoSource) report(ctx context.Context, dir string, pace repo.Pace) (state.RepoReport, error) {
	t := &workTree{Reading: repo.Read(ctx, dir)}
	if t.route = s.hub.Route(ctx, t.Reading); t.route.Leads() {
		s.hub.Poll(ctx, t.route, pace)
	}
	report := state.RepoReport{Repo: s.describe(t), Git: t.Tree}
	report.Current, report.Stuck = s.hub.Standing(t.route)
	err := s.m.do(func() {
		if known := s.trees[t.Root]; known != nil {
			report.Watched = known.watched
			known.stale = known.stale || !reflect.DeepEqual(known.Tree, t.Tree)
		}
	})
	return report, errors.Join(err, ctx.Err())
}

// follow is report once the next poll has come. Meanwhile a tray watches the branch, session or not.
func (s *repoSource) follow(ctx context.Context, dir string) (state.RepoReport, error) {
	reading := repo.Read(ctx, dir)
	route := s.hub.Route(ctx, reading)
	if !route.Leads() {
		return s.report(ctx, dir, repo.Watched)
	}
	var t *workTree
	if err := s.m.do(func() {
		if t = s.tree(reading.Root); t.Root == "" {
			s.accept(reading.Root, t, reading, route)
		}
		t.followers++
	}); err != nil {
		return state.RepoReport{}, err
	}
	defer s.m.post(func() { t.followers, t.keepUntil = t.followers-1, s.m.Now().Add(followedFor) })

	// In short waits, since the clock runs on during sleep and another's poll may come first.
	for last := s.hub.Result(route).ReadAt; s.hub.Result(route).ReadAt.Equal(last); {
		now := s.m.Now()
		wait := s.hub.Due(route, repo.Watched, now).Sub(now)
		select {
		case <-ctx.Done():
			return state.RepoReport{}, ctx.Err()
		case <-time.After(min(wait, time.Second)):
		}
		if wait <= time.Second {
			break
		}
	}
	return s.report(ctx, dir, repo.Watched)
}

func (s *repoSource) pruneAnswers() {
	folder := s.m.Paths.File(repo.NotesFolder)
	entries, _ := os.ReadDir(folder) // There is none before the first answer.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > answersKept {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // The next start tries again.
		}
	}
}
