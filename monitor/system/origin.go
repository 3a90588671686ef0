package system

import "slices"

// origin is which session a process came from. The parent chain alone is wrong both ways: a live
// session's server may have parent 1, and a cleared session's children carry an id that has ended.
type origin struct {
	// session is empty for a process that no session started.
	session string
	// live is that session, while it runs in a watched folder.
	live *Session
	// within is set for a live session's process and its descendants, and for what a shared server runs for it.
	within bool
	// hosted is set for what the user works in, such as an editor or another Claude Code, and for
	// what runs under it. It is worked out only once the session has ended.
	hosted bool
	// ended is set when there is proof that the session is over.
	ended bool
	// likely is set when the session is known only from where and when the process started.
	likely bool
	// detached is set for what runs in a multiplexer that no terminal shows.
	detached bool
}

// abandoned reports whether the session is over and the user has not taken the process on.
func (o *origin) abandoned() bool { return o.ended && !o.hosted }

func (s *Scan) originOf(p *process) *origin {
	if p.origin == nil {
		from := s.trace(p)
		p.origin = &from
	}
	return p.origin
}

func (s *Scan) trace(p *process) origin {
	if live := s.sessions[p]; live != nil {
		return origin{session: live.ID, live: live, within: p != s.self}
	}
	// Pitwall's children are its own, whoever started Pitwall.
	var inherited origin
	if p.parent != nil && p.parent.PID != 1 && !slices.Contains(s.pitwalls, p.parent) {
		inherited = *s.originOf(p.parent)
	}
	mark := p.marked()
	// A server that sets its title, as nginx does, overwrites its variables, and keeps its parent's origin.
	from := inherited
	switch pane, isDetached := s.detachedPane(p); {
	case isDetached:
		from = pane
	case inherited.within:
	case inherited.detached && mark.session == p.parent.marked().session:
	case mark.session != "":
		from = s.judge(p, mark)
		from.within = from.live != nil && from.live.PID == 0 && p.isUnderServer()
		sameHost := inherited.hosted && inherited.session == mark.session
		from.hosted = from.ended && (sameHost || s.openedInHost(p, mark))
	case inherited.session == "":
		from = s.traceDaemon(p)
	}
	if from.abandoned() {
		// A terminal that a leftover made for its child, as script and expect do, shows to nobody.
		onTerminal := p.leadsTerminal() && !from.detached && !inherited.abandoned()
		from.hosted = onTerminal || s.isWorkedIn(p)
	}
	return from
}

// openedInHost finds a host that p's own marks do not pass through: a parent that has overwritten
// its variables, as browsers do, or the tmux or editor from which p has detached itself.
func (s *Scan) openedInHost(p *process, mark *marks) bool {
	parent := p.parent
	hasOtherMarks := parent != nil && parent.PID != 1 && parent.marked().session != mark.session
	if hasOtherMarks && s.isWorkedIn(parent) {
		return true
	}
	return slices.ContainsFunc([]int{mark.tmux, mark.editor}, func(pid int) bool {
		host := s.byPID[pid]
		return host != nil && host.isHost() && host.marked().session == mark.session
	})
}

// judge finds the session that marked a process, or proof that it has ended. One with the marks of two
// clients is left over only when both sessions have.
func (s *Scan) judge(p *process, mark *marks) origin {
	from := s.judgeOne(p, mark)
	if mark.other == nil {
		return from
	}
	if other := s.judge(p, mark.other); other.live != nil || from.ended {
		return other
	}
	return from
}

func (s *Scan) judgeOne(p *process, mark *marks) origin {
	live := s.liveSession(mark.session)
	from := origin{session: mark.session}
	switch claude := s.byPID[mark.claude]; {
	case live != nil:
	case p.foreign(): // Its pids mean nothing here.
	case claude != nil && claude.Start <= p.Start:
		live = s.sessions[claude] // With none, it runs in a folder that is not watched.
	case mark.claude > 0:
		from.ended = true
	default: // MCP servers are not told the pid.
		var running bool
		live, running = s.alias(mark.session)
		from.ended = !running && s.Watched != nil && s.Watched(mark.session)
	}
	if live != nil {
		return origin{session: live.ID, live: live}
	}
	return from
}

func (s *Scan) liveSession(id string) *Session {
	if i := slices.IndexFunc(s.Live, func(session Session) bool { return session.ID == id }); i >= 0 {
		return &s.Live[i]
	}
	return nil
}

// alias reports whether a running Claude Code once had that id, going by what its other children
// carry, and which session it is now.
func (s *Scan) alias(id string) (live *Session, running bool) {
	if s.aliases == nil {
		s.aliases = map[string]*Session{}
		for _, p := range s.all {
			mark := p.marked()
			if mark.session == "" {
				continue
			}
			if claude := s.byPID[mark.claude]; p.parent != s.self && s.sessions[p.parent] != nil {
				s.aliases[mark.session] = s.sessions[p.parent]
			} else if claude != nil && claude.Start <= p.Start {
				s.aliases[mark.session] = s.sessions[claude]
			}
		}
	}
	live, running = s.aliases[id]
	return live, running
}
