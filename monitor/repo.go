package monitor

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/repo"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// stampSweep is how often git's files are compared with their stamps, in case an event was lost.
	stampSweep = 5 * time.Second
	// shownRefresh is how often the CI tab's sources are read while it shows.
	shownRefresh = 5 * time.Second
	// A tree is read at most once in shortestGap. While sessions work the gap grows with the
	// number of trees, up to longestGap, so that ten cost little more than one.
	shortestGap, longestGap = time.Second, 8 * time.Second
	// branchesKept is how long a branch that was left is remembered, at the least.
	branchesKept = 10 * time.Minute
	// maxAlso bounds the other repositories that are followed for one session.
	maxAlso = 8
)

// repoSource follows the working trees of live sessions, and their branches on GitHub.
type repoSource struct {
	m     *Monitor
	hub   *repo.Hub
	dev   *devServers
	watch *watch
	// visits is by session id, and trees by root.
	visits map[string]*visit
	trees  map[string]*workTree

	sweptAt, prunedAt time.Time
	// rewatch is set when the folders to watch may have changed.
	rewatch bool
	// recompare is set after a reading, during which events were passed over.
	recompare bool
}

// A visit is where one session works.
type visit struct {
	// cause is what the rest was found for; it is found again when that changes.
	cause       visitCause
	stale, busy bool
	at          time.Time
	root        string
	also        []string
	outside     state.Tree
	project     repo.Project
	comparing   atomic.Bool
}

type visitCause struct {
	cwd       string
	calls     int
	turnEnded time.Time
	settings  *config.Config
}

// A workTree is one working tree, however many sessions use it.
type workTree struct {
	repo.Reading
	route repo.Route
	at    time.Time
	took  time.Duration
	// stale asks for a reading, and urgent for one without the longer gap.
	stale, urgent bool
	busy, polling bool
	comparing     atomic.Bool

	// main is set when it is a session's own tree or a follower's, and so has a Repo.
	main, used bool
	watched    bool
	// followers counts the commands that watch it. After the last it stays until keepUntil, for its alerts.
	followers int
	keepUntil time.Time
}

func newRepoSource(m *Monitor) *repoSource {
	s := &repoSource{m: m, dev: newDevServers(m), watch: m.newWatch(), visits: map[string]*visit{}, trees: map[string]*workTree{}}
	s.hub = repo.NewHub(m.Now, func() string { return m.config().CI.GH }, repo.Notes{Recall: m.recall, Remember: m.remember})
	s.handleOps()
	return s
}

func (s *repoSource) step(now time.Time, snap *state.Snapshot) (next time.Time) {
	if !s.m.resident() {
		return next
	}
	for _, t := range s.trees {
		t.main = t.followers > 0 || now.Before(t.keepUntil)
		t.used = t.main
	}
	maps.DeleteFunc(s.visits, func(id string, _ *visit) bool { return snap.Session(id) == nil })
	for i := range snap.Sessions {
		next = sooner(next, s.stepVisit(now, &snap.Sessions[i]))
	}
	snap.Repos = slices.Grow(snap.Repos, len(s.trees))
	for root, t := range s.trees {
		if !t.used {
			delete(s.trees, root)
			s.rewatch = true
			continue
		}
		next = sooner(next, s.stepTree(now, root, t))
		if t.main && t.Root == root {
			next = sooner(next, s.poll(now, t))
			snap.Repos = append(snap.Repos, s.describe(t))
		}
	}
	slices.SortFunc(snap.Repos, func(a, b state.Repo) int { return strings.Compare(a.Root, b.Root) })
	s.sweep(now)
	return sooner(next, s.dev.step(now))
}

// stepVisit fills in a session's Git, and finds its repositories again when it has done something.
func (s *repoSource) stepVisit(now time.Time, session *state.Session) (next time.Time) {
	v := s.visits[session.ID]
	if v == nil {
		v = &visit{}
		s.visits[session.ID] = v
	}
	calls, dirs := s.m.sessions.work(session.ID)
	cause := visitCause{session.Cwd, calls, session.Turn.EndedAt, s.m.config()}
	if (v.stale || cause != v.cause) && !v.busy {
		if next = notBefore(v.at, shortestGap, now); next.IsZero() {
			s.locate(now, v, cause, slices.Clone(dirs))
		}
	}

	git := &session.Git
	git.Dev = s.dev.describe(v.project)
	if v.root == "" {
		git.Known, git.Tree = v.project.Stamp != nil, v.outside
	} else {
		t := s.tree(v.root)
		t.main, git.Known, git.Tree = true, t.Root != "", t.Tree
	}
	for _, root := range v.also {
		if t := s.tree(root); t.Dirty() {
			git.Also = append(git.Also, t.Tree)
		}
	}
	return next
}

// notBefore is the end of a gap that began at last, or zero when it is over.
func notBefore(last time.Time, gap time.Duration, now time.Time) time.Time {
	if since := now.Sub(last); since >= gap || since < 0 { // The clock may have been set back.
		return time.Time{}
	}
	return last.Add(gap)
}

func (s *repoSource) locate(now time.Time, v *visit, cause visitCause, dirs []string) {
	turnEnded := !cause.turnEnded.IsZero() && !cause.turnEnded.Equal(v.cause.turnEnded) && !v.at.IsZero()
	v.cause, v.stale, v.busy, v.at = cause, false, true, now
	s.m.background(func(context.Context) func() {
		project := repo.FindProject(cause.cwd, s.m.Home, cause.settings.CI)
		root, outside := repo.Root(cause.cwd), repo.Outside(cause.cwd)
		also := repo.Roots(dirs, root)
		return func() {
			v.busy, v.project, v.root, v.outside, v.also = false, project, root, outside, also[:min(len(also), maxAlso)]
			s.dev.touch(project.Dir)
			for _, touched := range append([]string{root}, v.also...) {
				if t := s.trees[touched]; t != nil {
					t.stale, t.urgent = true, t.urgent || turnEnded
					if turnEnded {
						s.hub.Nudge(t.route)
					}
				}
			}
		}
	})
}

// tree gives the workTree at root, and marks it as in use.
func (s *repoSource) tree(root string) *workTree {
	if s.trees[root] == nil {
		s.trees[root] = &workTree{stale: true}
	}
	s.trees[root].used = true
	return s.trees[root]
}

// stepTree runs git when there is a reason to.
func (s *repoSource) stepTree(now time.Time, root string, t *workTree) (next time.Time) {
	gap := min(shortestGap*time.Duration(len(s.trees)), longestGap)
	switch showing := s.m.showing(state.TopicCI); {
	case t.busy || !t.stale && !showing:
		return next
	case !t.stale:
		gap = shownRefresh
	case t.urgent || showing:
		gap = shortestGap
	}
	// A tree in which git is slow is left alone for longer.
	rest := 30 * t.took
	if t.urgent {
		rest = 4 * t.took
	}
	if next = notBefore(t.at, max(gap, min(rest, time.Minute)), now); !next.IsZero() {
		return next
	}
	t.stale, t.urgent, t.busy, t.at = false, false, true, now
	s.m.background(func(ctx context.Context) func() {
		began := time.Now()
		reading := repo.Read(ctx, root)
		took := time.Since(began)
		route := s.hub.Route(ctx, reading)
		return func() {
			t.busy, t.took, s.recompare = false, took, true
			s.accept(root, t, reading, route)
		}
	})
	return next
}

// accept takes in a reading of the tree at root.
func (s *repoSource) accept(root string, t *workTree, reading repo.Reading, route repo.Route) {
	if reading.Root != root { // The tree has been removed.
		reading, route = repo.Reading{}, repo.Route{}
		for _, v := range s.visits {
			v.stale = v.stale || v.root == root
		}
	}
	s.rewatch = s.rewatch || !slices.Equal(reading.Stamp.Folders(), t.Stamp.Folders())
	t.watched = t.watched && reading.Branch == t.Branch
	t.Reading, t.route = reading, route
}

// sweep compares git's files with their stamps, after an event and now and then. It runs no git.
func (s *repoSource) sweep(now time.Time) {
	if s.rewatch {
		s.rewatch = false
		var folders []string
		for _, t := range s.trees {
			folders = append(folders, t.Stamp.Folders()...)
		}
		s.watch.set(folders...)
	}
	if due(now, s.prunedAt, branchesKept) {
		s.prunedAt = now
		s.hub.Prune()
	}
	timely := due(now, s.sweptAt, stampSweep)
	if !s.watch.changed(now) && !timely && !s.recompare {
		return
	}
	s.recompare = false
	for _, t := range s.trees {
		if stamp, at, main := t.Stamp, t.at, t.main; !t.urgent && !t.busy {
			s.compare(&t.comparing, func() bool { return stamp.Stale() || main && timely && s.hub.LoginsChanged() }, func() {
				if t.at.Equal(at) { // Otherwise a later reading has seen the change.
					t.stale, t.urgent = true, true
				}
			})
		}
	}
	if timely {
		s.sweptAt = now
		for _, v := range s.visits {
			s.compare(&v.comparing, v.project.Stamp.Stale, func() { v.stale = true })
		}
	}
}

// compare runs differs beside the owner, which it wakes only for a change. A disk that hangs holds up nothing else.
func (s *repoSource) compare(running *atomic.Bool, differs func() bool, changed func()) {
	if running.CompareAndSwap(false, true) {
		go func() {
			defer running.Store(false)
			if differs() {
				s.m.post(changed)
			}
		}()
	}
}
