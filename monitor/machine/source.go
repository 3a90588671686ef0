package machine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// clocksNote keeps how far each machine's clock is off, so that its alerts have the same names after a restart.
const clocksNote = "machine-clocks"

// Needs is what the Source is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	History  History
	Paths    config.Paths
	// Alone is set for a monitor that serves another machine, and so links to none itself.
	Alone bool
	// Demo keeps the user's real machines from being added.
	Demo bool
	// RaiseSSH brings forward the terminal of the ssh that has connected from a port, and reports whether it could.
	RaiseSSH func(ctx context.Context, port int, session *state.Session) bool
	// Copy puts text on the clipboard. It is nil where that would not outlast the program.
	Copy func(text string) error
	// Distributions lists those of WSL.
	Distributions func(context.Context) []string
}

// Source keeps a link to each machine in the settings, adds what they show to the Snapshot, and passes
// on the Ops that are meant for them. A command links only to a machine that it is asked about.
type Source struct {
	host  *engine.Host
	needs Needs
	// configured is the Config that the links were last made for.
	configured *config.Config
	links      map[string]*linked
	clocks     map[string]time.Duration
	saving     *engine.Job
	// seen gives the machine of each session that has been in a view, so that one can be asked about after it has ended.
	seen map[string]string
}

// linked is a link, and what the owner keeps beside it.
type linked struct {
	*link
	command config.Command
	// holds has the way to let go of each Topic that is held there, on the conn heldOn.
	holds  map[state.Topic]context.CancelFunc
	heldOn *conn
}

// NewSource has yet to link to any machine.
func NewSource(host *engine.Host, needs Needs) *Source {
	s := &Source{
		host: host, needs: needs, links: map[string]*linked{}, clocks: map[string]time.Duration{}, seen: map[string]string{},
		saving: host.NewJob(engine.Schedule{}),
	}
	if len(s.machines()) > 0 {
		needs.Paths.Recall(clocksNote, &s.clocks)
	}
	for _, route := range routes() {
		route.intercept(s)
	}
	s.handleVisits()
	s.handleSetUp()
	return s
}

func (s *Source) machines() map[string]config.Command {
	if s.needs.Alone {
		return nil
	}
	return s.needs.Settings.Config().Machines
}

// Step adds each machine's part.
func (s *Source) Step(now time.Time, snap *state.Snapshot) {
	s.followSettings()
	for _, name := range slices.Sorted(maps.Keys(s.links)) {
		l := s.links[name]
		current := l.standing.Load()
		s.hold(l, current.conn)
		s.noteClock(name, current)
		s.merge(snap, l.link, current, now)
	}
	if s.saving.Due(now) {
		clocks := maps.Clone(s.clocks)
		s.saving.Start(now, func(context.Context) (func(), error) {
			s.needs.Paths.Remember(clocksNote, clocks)
			return nil, nil
		})
	}
}

// followSettings makes and ends links as the settings change.
func (s *Source) followSettings() {
	latest := s.needs.Settings.Config()
	if latest == s.configured {
		return
	}
	s.configured = latest
	machines := s.machines()
	for name, l := range s.links {
		if machines[name] != l.command {
			l.stop()
			delete(s.links, name)
		}
	}
	for name, command := range machines {
		if s.links[name] == nil {
			s.links[name] = s.newLink(name, command)
		}
		if s.host.Watching() {
			s.start(s.links[name])
		}
	}
}

func (s *Source) newLink(name string, command config.Command) *linked {
	args, _ := command.Args() // The settings have been checked.
	l := &link{
		name: name, prefix: args, now: s.host.Now, history: s.needs.History, stop: func() {}, hurry: make(chan struct{}, 1),
		changed: s.host.Wake,
	}
	l.standing.Store(&standing{reach: state.NotLinked, ahead: s.clocks[name], replaced: make(chan struct{})})
	return &linked{link: l, command: command}
}

// start runs a link that is not running yet.
func (s *Source) start(l *linked) {
	if l.standing.Load().reach != state.NotLinked {
		return
	}
	l.update(func(s *standing) { s.reach = state.Connecting })
	removed, stop := context.WithCancel(context.Background())
	l.stop = stop
	s.host.Go(func(ctx context.Context) {
		defer context.AfterFunc(ctx, stop)()
		l.run(removed)
		_ = l.lose(&trouble{text: "it has been removed"}) // A call may be waiting for the next try.
	})
}

// started gives the running link to a machine. The owner may not call it.
func (s *Source) started(name string) (found *link, err error) {
	err = s.host.Do(func() {
		s.followSettings()
		if l := s.links[name]; l != nil {
			s.start(l)
			found = l.link
		}
	})
	if err == nil && found == nil {
		err = fmt.Errorf("no machine is named %q; `pitwall machine list` lists them", name)
	}
	return found, err
}

// hold has the far end keep the costly sources running while they are on screen here.
func (s *Source) hold(l *linked, c *conn) {
	if l.heldOn != c { // The old holds have ended with their link.
		l.heldOn = c
		l.holds = map[state.Topic]context.CancelFunc{}
	}
	if c == nil {
		return
	}
	for _, topic := range []state.Topic{state.TopicSystem, state.TopicCI} {
		letGo, held := l.holds[topic]
		switch showing := s.host.Showing(topic); {
		case showing && !held:
			ctx, cancel := context.WithCancel(c.life)
			l.holds[topic] = cancel
			go state.Hold.Call(ctx, c, topic) //nolint:errcheck // It ends only by being cancelled.
		case held && !showing:
			letGo()
			delete(l.holds, topic)
		}
	}
}

func (s *Source) noteClock(name string, current *standing) {
	if s.clocks[name] != current.ahead {
		s.clocks[name] = current.ahead
		s.saving.Want()
	}
}
