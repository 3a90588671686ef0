package git

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/stamp"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// compareEvery is how often git's files are compared with their stamps, in case an event was lost.
	compareEvery = 20 * time.Second
	// shownEvery is how often a tree is read while the CI tab shows.
	shownEvery = 5 * time.Second
	// A tree is read at most once in shortestGap. While sessions work the gap grows with the
	// number of trees, up to longestGap, so that ten cost little more than one.
	shortestGap, longestGap = time.Second, 8 * time.Second
	// restFactor is how many times as long as its last reading took a tree is left alone.
	restFactor = 30
	// slowGit is how long a reading may take before that lengthens the gap.
	slowGit = shortestGap / restFactor
	// maxAlso bounds the other repositories that are followed for one session.
	maxAlso = 8
)

// Needs is what the Source is given.
type Needs struct {
	Sessions *session.Source
}

// Source follows the working trees of live sessions.
//
// Git runs only when there is a reason: a session has finished a command or an edit, or one of git's
// own files has changed. Sessions that share a tree share its reading. For a single command of the
// command line, it follows no tree, and reads the one that it is asked about.
type Source struct {
	host  *engine.Host
	needs Needs
	// places is by session id, and trees by root.
	places map[string]*sessionPlace
	trees  map[string]*workTree
	// held counts the holds on each tree that is followed with or without a session.
	held map[string]int
}

// A sessionPlace is where one session works.
type sessionPlace struct {
	locating *engine.Job
	// work is what the rest was found for. It is found again when that changes.
	work sessionWork
	// changes is the session's count of commands and edits, as of the last step.
	changes int
	root    string
	also    []string
	outside state.Tree
	// stamp goes stale when a folder outside any repository becomes one.
	stamp     stamp.Stamp
	comparing *engine.Job
}

type sessionWork struct {
	cwd string
	// dirs counts the folders in which the session has worked.
	dirs      int
	turnEnded time.Time
}

// A workTree is one working tree, however many sessions use it.
type workTree struct {
	Followed
	reading, comparing *engine.Job
	took               time.Duration
	// pressing asks for the next reading without the longer gap.
	pressing bool
	// own is set within a step when it is a session's own tree or is held, and used when anything needs it.
	own, used bool
}

// Followed is a working tree as it was last read.
type Followed struct {
	Reading
	// Revision changes with each reading, and TurnsEnded when a turn has ended in the tree.
	Revision, TurnsEnded int
}

// NewSource follows no tree yet.
func NewSource(host *engine.Host, needs Needs) *Source {
	return &Source{host: host, needs: needs, places: map[string]*sessionPlace{}, trees: map[string]*workTree{}, held: map[string]int{}}
}

// Step gives each session the state of its tree, and of the others that it has changed.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	if !s.host.Watching() {
		return
	}
	for _, t := range s.trees {
		t.own = false
		t.used = false
	}
	for root := range s.held {
		s.use(root).own = true
	}
	for id, place := range s.places {
		if snap.Session(id) == nil {
			place.locating.Stop()
			place.comparing.Stop()
			delete(s.places, id)
		}
	}
	for i := range snap.Sessions {
		s.stepSession(now, &snap.Sessions[i])
	}
	for root, t := range s.trees {
		if t.used {
			s.stepTree(now, root, t)
			continue
		}
		t.reading.Stop()
		t.comparing.Stop()
		delete(s.trees, root)
	}
}

// Own gives the trees that have been read and are a session's own, or are held, by root. Only the owner may call it.
func (s *Source) Own() map[string]*Followed {
	own := map[string]*Followed{}
	for root, t := range s.trees {
		if t.own && t.Root == root {
			own[root] = &t.Followed
		}
	}
	return own
}

// Hold follows the tree at root until release is called, session or not. Only the owner may call either.
func (s *Source) Hold(root string) (release func()) {
	s.held[root]++
	return func() {
		s.held[root]--
		maps.DeleteFunc(s.held, func(_ string, holds int) bool { return holds == 0 })
	}
}

// Notice has a followed tree read again if it differs from how it was just seen. Only the owner may call it.
func (s *Source) Notice(seen state.Tree) {
	if t := s.trees[seen.Root]; t != nil && !reflect.DeepEqual(t.Tree, seen) {
		t.reading.Want()
	}
}

// stepSession fills in a session's Git, and finds its repositories again when it has worked in a new folder or ended a turn.
func (s *Source) stepSession(now time.Time, live *state.Session) {
	place := s.places[live.ID]
	if place == nil {
		place = &sessionPlace{locating: s.host.NewJob(engine.Schedule{Gap: shortestGap}), comparing: s.host.NewJob(engine.Schedule{Every: compareEvery})}
		s.places[live.ID] = place
	}
	view := s.needs.Sessions.View(live.ID)
	work := sessionWork{live.Cwd, len(view.Dirs), live.Turn.EndedAt}
	if work != place.work {
		place.locating.Want()
	} else if view.Changes != place.changes {
		s.touch(place, false)
	}
	place.changes = view.Changes
	if place.locating.Due(now) {
		place.locating.Start(now, s.locate(place, work, view.Dirs))
	}

	if place.root == "" {
		live.Git.Known = place.locating.Ran()
		live.Git.Tree = place.outside
		if place.comparing.Due(now) {
			place.comparing.Start(now, whenStale(place.stamp, place.locating.Want))
		}
	} else {
		t := s.use(place.root)
		t.own = true
		live.Git.Known = t.Root != ""
		live.Git.Tree = t.Tree
	}
	for _, root := range place.also {
		if t := s.use(root); t.Dirty() {
			live.Git.Also = append(live.Git.Also, t.Tree)
		}
	}
}

// whenStale is Work that runs no git, and wakes the owner only for a change. A disk that hangs holds up nothing else.
func whenStale(files stamp.Stamp, changed func()) engine.Work {
	return func(context.Context) (func(), error) {
		if files.Stale() {
			return changed, nil
		}
		return nil, nil
	}
}

func (s *Source) locate(place *sessionPlace, work sessionWork, dirs []string) engine.Work {
	turnEnded := place.locating.Ran() && !work.turnEnded.IsZero() && !work.turnEnded.Equal(place.work.turnEnded)
	place.work = work
	return func(context.Context) (func(), error) {
		files := stamp.Stamp{}
		files.Add(work.cwd, ".git/HEAD")
		root := Root(work.cwd)
		outside := Outside(work.cwd)
		also := Roots(dirs, root)
		return func() {
			place.root = root
			place.outside = outside
			place.stamp = files
			place.also = also[:min(len(also), maxAlso)]
			s.touch(place, turnEnded)
		}, nil
	}
}

// touch says that a session has done something in its trees.
func (s *Source) touch(place *sessionPlace, turnEnded bool) {
	for _, root := range slices.Concat([]string{place.root}, place.also) {
		t := s.trees[root]
		if t == nil {
			continue
		}
		t.reading.Want()
		if turnEnded {
			t.pressing = true
			t.TurnsEnded++
		}
	}
}

// use gives the workTree at root, and keeps it through this step.
func (s *Source) use(root string) *workTree {
	t := s.trees[root]
	if t == nil {
		t = &workTree{reading: s.host.NewJob(engine.Schedule{AtStart: true}), comparing: s.host.NewJob(engine.Schedule{Every: compareEvery})}
		s.trees[root] = t
	}
	t.used = true
	return t
}

// stepTree runs git when there is a reason to.
func (s *Source) stepTree(now time.Time, root string, t *workTree) {
	showing := s.host.Showing(state.TopicCI)
	t.reading.Gap = t.gap(len(s.trees), showing)
	if showing {
		if nextLook := t.reading.StartedAt().Add(shownEvery); now.Before(nextLook) {
			s.host.WakeAt(nextLook)
		} else {
			t.reading.Want()
		}
	}
	if t.reading.Due(now) {
		t.pressing = false
		t.reading.Start(now, s.read(root, t))
	}

	if !t.reading.Busy() && !t.pressing && t.comparing.Due(now) {
		revision := t.Revision
		t.comparing.Start(now, whenStale(t.Stamp, func() {
			if t.Revision == revision { // Otherwise a later reading has seen the change.
				t.pressing = true
				t.reading.Want()
			}
		}))
	}
}

// gap is the least time between two readings. A tree in which git is slow is left alone for longer.
func (t *workTree) gap(trees int, showing bool) time.Duration {
	gap := min(shortestGap*time.Duration(trees), longestGap)
	if t.pressing || showing {
		gap = shortestGap
	}
	rest := restFactor * t.took
	if t.pressing {
		rest = 4 * t.took
	}
	return max(gap, min(rest, time.Minute))
}

func (s *Source) read(root string, t *workTree) engine.Work {
	last := t.Reading
	return func(ctx context.Context) (func(), error) {
		began := time.Now()
		reading := ReadAgain(ctx, root, last)
		took := time.Since(began)
		isAsBefore := reading.repository != nil && reading.repository == last.repository && reflect.DeepEqual(reading.Tree, last.Tree)
		if isAsBefore && took < slowGit {
			return nil, nil
		}
		return func() {
			if reading.Root != root { // The tree has been removed.
				reading = Reading{}
				s.relocateFrom(root)
			}
			t.Reading = reading
			t.Revision++
			t.took = took
			t.comparing.Watch(reading.Stamp.Folders()...)
			t.comparing.Want() // Git's files may have changed while it ran.
		}, nil
	}
}

func (s *Source) relocateFrom(root string) {
	for _, place := range s.places {
		if place.root == root {
			place.locating.Want()
		}
	}
}
