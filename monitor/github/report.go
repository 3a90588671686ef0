package github

import (
	"context"
	"errors"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Report reads a folder's tree, and asks GitHub about its branch no more often than a tray at rest
// would. The owner may not call it.
func (s *Source) Report(ctx context.Context, dir string) (state.RepoReport, error) {
	return s.report(ctx, dir, Resting)
}

// report reads a folder's tree, and polls its branch if that is due at the pace.
func (s *Source) report(ctx context.Context, dir string, pace Pace) (state.RepoReport, error) {
	reading := git.Read(ctx, dir)
	route := s.hub.Route(ctx, reading)
	if route.HasTarget() {
		s.hub.Poll(ctx, route, pace)
	}
	report := state.RepoReport{Repo: s.describe(reading.Root, &tree{route: route, branch: reading.Branch}), Git: reading.Tree}
	report.Current, report.Stuck = s.hub.Freshness(route)
	err := s.host.Do(func() {
		s.needs.Git.Notice(reading.Tree)
		if t := s.trees[reading.Root]; t != nil {
			report.Watched = t.watched
		}
	})
	return report, errors.Join(err, ctx.Err())
}

// follow is report once the next poll has come. Meanwhile a tray watches the branch, session or not.
func (s *Source) follow(ctx context.Context, dir string) (state.RepoReport, error) {
	reading := git.Read(ctx, dir)
	route := s.hub.Route(ctx, reading)
	if route.HasTarget() {
		leave, err := s.join(reading.Root)
		if err != nil {
			return state.RepoReport{}, err
		}
		defer leave()
		if err := s.awaitPoll(ctx, route); err != nil {
			return state.RepoReport{}, err
		}
	}
	return s.report(ctx, dir, Watched)
}

// join counts the caller among a tree's followers until it calls leave.
func (s *Source) join(root string) (leave func(), err error) {
	err = s.host.Do(func() {
		if s.followers[root] == nil {
			s.followers[root] = &followers{release: s.needs.Git.Hold(root)}
		}
		s.followers[root].count++
	})
	return func() {
		s.host.Post(func() {
			s.followers[root].count--
			s.followers[root].keepUntil = s.host.Now().Add(followedFor)
		})
	}, err
}

// awaitPoll returns when a poll has come or is due. It waits in short stretches, since the clock runs
// on during sleep and another's poll may come first.
func (s *Source) awaitPoll(ctx context.Context, route Route) error {
	last := s.hub.Result(route).ReadAt
	for s.hub.Result(route).ReadAt.Equal(last) {
		now := s.host.Now()
		wait := s.hub.Due(route, Watched, now).Sub(now)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(wait, time.Second)):
		}
		if wait <= time.Second {
			break
		}
	}
	return nil
}
