package machine

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	firstRetry = time.Second
	lastRetry  = time.Minute
	// lastingRetry is the wait after a failure that only the user can mend. A server may ban an address that fails often.
	lastingRetry = 10 * time.Minute
	// steadyAfter is how long a link must last for its next retry to be a first one.
	steadyAfter = time.Minute
	// clockSlack is how far a clock may move before that is allowed for. Alerts are named by their times, so those must hold still.
	clockSlack = 3 * time.Second
)

// A link keeps one machine connected, on goroutines of its own, and connects again whenever that fails.
//
// Nothing waits on it but a call that is meant for that machine. It publishes a standing after each
// change, which the Source merges into the next Snapshot.
type link struct {
	name    string
	prefix  prefix
	now     func() time.Time
	history History
	// changed is called after each new standing.
	changed func()
	stop    context.CancelFunc
	// hurry cuts the wait for the next try short.
	hurry chan struct{}

	mu       sync.Mutex
	standing atomic.Pointer[standing]
}

// A standing is how a link stood at one moment. It never changes.
type standing struct {
	reach state.Reach
	since time.Time
	// conn is set while it is connected, and trouble while it is out of reach.
	conn    *conn
	trouble *trouble
	version string
	ahead   time.Duration
	// view is the last that came, also once the link is lost.
	view view
	// historyErr is why its history is not being copied, and synced is set once all of it has been tried.
	historyErr error
	synced     bool
	// tries counts those that have ended or succeeded.
	tries int
	// replaced is closed when there is a later standing.
	replaced chan struct{}
}

func (l *link) update(change func(*standing)) {
	l.mu.Lock()
	old := l.standing.Load()
	fresh := *old
	fresh.replaced = make(chan struct{})
	change(&fresh)
	l.standing.Store(&fresh)
	close(old.replaced)
	l.mu.Unlock()
	l.changed()
}

func (l *link) origin(ahead time.Duration) origin {
	return origin{name: l.name, prefix: l.prefix, ahead: ahead}
}

// run keeps the link up until ctx ends.
func (l *link) run(ctx context.Context) {
	wait := firstRetry
	throughShell := false
	for {
		began := time.Now()
		c, err := dial(ctx, l.prefix, throughShell)
		throughShell = err == nil && c.throughShell
		if err == nil {
			err = l.follow(ctx, c)
			c.close()
		}
		if ctx.Err() != nil {
			return
		}
		why := l.lose(err)
		if c != nil && time.Since(began) > steadyAfter {
			wait = firstRetry
		}
		pause := wait + rand.N(wait/4)
		if why.lasting {
			pause = lastingRetry
		}
		select {
		case <-time.After(pause):
			wait = min(2*wait, lastRetry)
		case <-l.hurry:
		case <-ctx.Done():
			return
		}
	}
}

func (l *link) lose(err error) *trouble {
	why := troubleOf(err)
	if _, absent := errors.AsType[absentError](err); absent {
		why = &trouble{text: err.Error(), remedy: "`pitwall machine add " + l.name + "` offers to put one there.", lasting: true}
	}
	l.update(func(s *standing) {
		if s.reach != state.OutOfReach {
			s.reach = state.OutOfReach
			s.since = l.now()
		}
		s.conn = nil
		s.trouble = why
		s.tries++
	})
	return why
}

// follow takes in one connection's updates and history, and returns why it ended.
func (l *link) follow(ctx context.Context, c *conn) error {
	ahead, doubt, err := c.readClock(ctx, l.now)
	if err != nil {
		return err
	}
	from := l.origin(l.standing.Load().ahead)
	if (ahead - from.ahead).Abs() > clockSlack+doubt {
		from.ahead = ahead.Round(time.Second)
	}
	if ahead.Abs() <= clockSlack && from.ahead.Abs() <= clockSlack {
		from.ahead = 0
	}

	var parts sync.WaitGroup
	defer parts.Wait()
	historyMoved := make(chan struct{}, 1)
	parts.Go(func() { c.end(l.watch(c, from, historyMoved)) })
	parts.Go(func() { l.copyHistory(c.life, c, from, historyMoved) })
	c.end(l.keepAlive(c, from))
	return context.Cause(c.life)
}

// keepAlive returns when the link has failed, or has to start afresh since a clock has been set.
func (l *link) keepAlive(c *conn, from origin) error {
	for {
		select {
		case <-c.life.Done():
			return nil
		case <-time.After(pingEvery):
		}
		heard := c.child.heard.Load()
		ahead, doubt, err := c.readClock(c.life, l.now)
		if errors.Is(err, errSilent) && c.child.heard.Load() > heard { // On a slow link, the answer waits behind a page of history.
			continue
		}
		if err != nil {
			return err
		}
		if (ahead - from.ahead).Abs() > 2*clockSlack+doubt {
			return errors.New("its clock or ours has been set")
		}
	}
}

func (l *link) watch(c *conn, from origin, historyMoved chan<- struct{}) error {
	var latest view
	impatience := time.AfterFunc(openingTime, func() { c.end(errSilent) })
	defer impatience.Stop()
	_, err := c.request(c.life, request{Op: opWatch}, func(changes *update) {
		impatience.Stop()
		next, err := latest.after(changes, from)
		if err != nil {
			c.end(err)
			return
		}
		if latest.sizes == nil || next.history != latest.history {
			nudge(historyMoved)
		}
		latest = next
		l.update(func(s *standing) {
			if c.life.Err() != nil { // The link may have been given up for lost already.
				return
			}
			if s.conn != c {
				*s = standing{reach: state.Connected, since: l.now(), conn: c, version: c.version, ahead: from.ahead, tries: s.tries + 1, replaced: s.replaced}
			}
			s.view = next
		})
		time.Sleep(updateGap / 2) // A far end that floods us is held to about the pace of an honest one.
	})
	return cmp.Or(err, errors.New("its monitor has stopped"))
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// await gives the first standing that passes the test.
func (l *link) await(ctx context.Context, passes func(*standing) bool) (*standing, error) {
	for {
		s := l.standing.Load()
		if passes(s) {
			return s, nil
		}
		select {
		case <-s.replaced:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// try gives the standing once the link is up, or one more try has failed.
func (l *link) try(ctx context.Context) (*standing, error) {
	before := l.standing.Load()
	if before.reach == state.OutOfReach {
		nudge(l.hurry)
	}
	return l.await(ctx, func(s *standing) bool { return s.reach == state.Connected || s.tries > before.tries })
}

// describe is the link as the Snapshot has it.
func (l *link) describe(s *standing) state.OtherMachine {
	described := state.OtherMachine{Name: l.name, Command: l.prefix.shown(), Reach: s.reach, Since: s.since, Version: s.version}
	if s.trouble != nil {
		described.Trouble = s.trouble.text
		described.Remedy = s.trouble.remedy
	}
	return described
}
