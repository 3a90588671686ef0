package github

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// loginsEvery is how often gh's files are looked at for a login or a logout.
	loginsEvery = 5 * time.Second
	// branchesKept is how long a branch that was left is remembered, at the least.
	branchesKept = 10 * time.Minute
	// followedFor is how long a branch stays in the Snapshot after `ci --watch`, so that its alerts stand.
	followedFor = 5 * time.Minute
	// answersKept is how long GitHub's last answer about a branch is kept on disk.
	answersKept = 30 * 24 * time.Hour
)

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Git      *git.Source
	Paths    config.Paths
}

// Source keeps the Snapshot's Repos: what GitHub says of the branch of each tree that git follows.
// The Hub decides when a branch is asked about, once for however many trees have it.
type Source struct {
	host  *engine.Host
	needs Needs
	hub   *Hub
	// trees and followers are by root.
	trees     map[string]*tree
	followers map[string]*followers

	checkingLogins, pruning *engine.Job
}

// A tree is a working tree's way to GitHub.
type tree struct {
	routing, polling *engine.Job
	// route was worked out for that branch, from the reading with that revision.
	route    Route
	branch   string
	revision int
	// turnsEnded is the tree's count as of the last step.
	turnsEnded int
	// watched is set by the user, until the branch changes.
	watched bool
}

// followers are the commands that watch a tree. After the last it stays until keepUntil, for its alerts.
type followers struct {
	count     int
	keepUntil time.Time
	release   func()
}

// NewSource has asked nothing yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs, trees: map[string]*tree{}, followers: map[string]*followers{},
		checkingLogins: host.NewJob(engine.Schedule{Every: loginsEvery}), pruning: host.NewJob(engine.Schedule{Every: branchesKept}),
	}
	gh := func() string { return needs.Settings.Config().CI.GH }
	s.hub = NewHub(host.Now, gh, Notes{Recall: needs.Paths.Recall, Remember: needs.Paths.Remember})
	engine.Handle(host, state.CI, func(ctx context.Context, dir string) (state.RepoReport, error) { return s.report(ctx, dir, Asked) })
	engine.Handle(host, state.FollowCI, s.follow)
	engine.Handle(host, state.WatchCI, s.watch)
	return s
}

// Step gives a Repo for each tree, and polls those that are due.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	for root, f := range s.followers {
		if f.count == 0 && !now.Before(f.keepUntil) {
			f.release()
			delete(s.followers, root)
		}
	}
	own := s.needs.Git.Own()
	for root, t := range s.trees {
		if own[root] == nil {
			t.routing.Stop()
			t.polling.Stop()
			delete(s.trees, root)
		}
	}
	for root, followed := range own {
		t := s.stepTree(now, followed)
		if t.routing.Ran() {
			snap.Repos = append(snap.Repos, s.describe(root, t))
		}
	}
	slices.SortFunc(snap.Repos, func(a, b state.Repo) int { return strings.Compare(a.Root, b.Root) })

	if len(s.trees) > 0 && s.checkingLogins.Due(now) {
		s.checkingLogins.Start(now, s.checkLogins)
	}
	if s.pruning.Due(now) {
		s.pruning.Start(now, s.prune)
	}
}

func (s *Source) stepTree(now time.Time, followed *git.Followed) *tree {
	t := s.trees[followed.Root]
	if t == nil {
		t = &tree{routing: s.host.NewJob(engine.Schedule{}), polling: s.host.NewJob(engine.Schedule{}), turnsEnded: followed.TurnsEnded}
		s.trees[followed.Root] = t
	}
	if t.turnsEnded != followed.TurnsEnded {
		t.turnsEnded = followed.TurnsEnded
		s.hub.Nudge(t.route)
	}
	if t.revision != followed.Revision {
		t.revision = followed.Revision
		t.routing.Want()
	}
	if t.routing.Due(now) {
		t.routing.Start(now, s.findRoute(t, followed.Reading))
	}
	if t.route.HasTarget() && !t.polling.Busy() {
		s.poll(now, t)
	}
	return t
}

func (s *Source) findRoute(t *tree, reading git.Reading) engine.Work {
	return func(ctx context.Context) (func(), error) {
		route := s.hub.Route(ctx, reading)
		return func() {
			t.watched = t.watched && reading.Branch == t.branch
			t.route = route
			t.branch = reading.Branch
		}, nil
	}
}

// poll asks GitHub about a tree's branch when that is due.
func (s *Source) poll(now time.Time, t *tree) {
	route := t.route
	pace := s.pace(t.route.Target)
	if due := s.hub.Due(route, pace, now); due.After(now) {
		s.host.WakeAt(due)
		return
	}
	t.polling.Want()
	if t.polling.Due(now) {
		t.polling.Start(now, func(ctx context.Context) (func(), error) {
			s.hub.Poll(ctx, route, pace)
			return func() {}, nil // The next step takes the result from the Hub.
		})
	}
}

// pace is Watched if the user or a command watches any tree that has the branch.
func (s *Source) pace(target Target) Pace {
	for root, t := range s.trees {
		followed := s.followers[root] != nil && s.followers[root].count > 0
		if t.route.Target == target && (t.watched || followed) {
			return Watched
		}
	}
	return Resting
}

func (s *Source) describe(root string, t *tree) state.Repo {
	repo := s.hub.Result(t.route)
	repo.Root = root
	repo.Branch = t.branch
	repo.Watched = t.watched
	return repo
}

func (s *Source) checkLogins(context.Context) (func(), error) {
	if !s.hub.LoginsChanged() {
		return nil, nil
	}
	return func() {
		for _, t := range s.trees {
			t.routing.Want()
		}
	}, nil
}

// prune forgets the branches that were left, in memory and on disk.
func (s *Source) prune(context.Context) (func(), error) {
	s.hub.Prune()
	folder := s.needs.Paths.File(notesFolder)
	entries, _ := os.ReadDir(folder) // There is none before the first answer.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > answersKept {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // The next run tries again.
		}
	}
	return nil, nil
}

func (s *Source) watch(_ context.Context, order state.Watching) (state.None, error) {
	refused := errors.New("no live session works in that repository")
	err := s.host.Do(func() {
		if t := s.trees[order.Root]; t != nil {
			t.watched = order.On
			refused = nil
		}
	})
	return state.None{}, errors.Join(err, refused)
}
