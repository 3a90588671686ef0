package machine

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// shownFor is how long the sessions of a machine that is out of reach stay on the board.
	shownFor = 24 * time.Hour
	// maxProblems bounds those that one machine can show.
	maxProblems = 3
	// maxSeen bounds the sessions whose machine is remembered.
	maxSeen = 10_000
)

// merge adds one machine to the Snapshot. The Snapshot's lists may be their Sources' own, so it never changes one in place.
func (s *Source) merge(snap *state.Snapshot, l *link, current *standing, now time.Time) {
	snap.Machines = append(snap.Machines, l.describe(current))
	v := current.view
	if current.reach == state.OutOfReach && engine.Elapsed(now, current.since, shownFor) {
		v = view{}
	}
	var joined []string
	for _, session := range v.oldestFirst() {
		s.present(&session, current, now)
		if session.State != state.Ended && join(snap, session) {
			joined = append(joined, session.ID)
			s.remember(session)
		}
	}

	if why := current.trouble; why != nil && why.lasting {
		engine.AddProblem(snap, state.Problem{Source: l.name + ":link", Text: l.name + " is out of reach: " + why.text, Remedy: why.remedy})
	}
	if current.reach != state.Connected {
		return
	}
	if err := current.historyErr; err != nil {
		engine.AddProblem(snap, state.Problem{
			Source: l.name + ":history", Text: "The usage of " + l.name + " is not up to date: " + redact.Line(err.Error(), 300), Remedy: retrying,
		})
	}
	snap.Problems = slices.Concat(v.problems[:min(len(v.problems), maxProblems)], snap.Problems)
	snap.EndedDoubts = slices.Concat(snap.EndedDoubts, v.doubts)
	snap.System.Leaks = slices.Concat(snap.System.Leaks, v.leaks)
	mergeFolders(snap, v, joined)
	if v.system != nil && s.host.Showing(state.TopicSystem) {
		snap.System.Others = cloned(snap.System.Others)
		snap.System.Others[l.name] = v.system
	}
}

// join adds a session, unless the Snapshot knows it better already. Two machines can see one session's
// files, as a container does with a shared folder, and then the one that runs its process tells of it.
func join(snap *state.Snapshot, session state.Session) bool {
	at := slices.IndexFunc(snap.Sessions, func(known state.Session) bool { return known.ID == session.ID })
	switch {
	case session.ID == "":
		return false
	case at < 0:
		snap.Sessions = append(slices.Clip(snap.Sessions), session)
	case snap.Sessions[at].Elsewhere != "" && session.Elsewhere == "" && !session.OutOfReach:
		snap.Sessions = slices.Clone(snap.Sessions)
		snap.Sessions[at] = session
	default:
		return false
	}
	return true
}

// mergeFolders adds the repositories, and the memory of the sessions that have joined.
func mergeFolders(snap *state.Snapshot, v view, joined []string) {
	for _, repo := range v.repos {
		if repo.Root != "" {
			snap.Repos = append(slices.Clip(snap.Repos), repo)
		}
	}
	for _, memory := range v.memory {
		memory.Sessions = slices.DeleteFunc(slices.Clone(memory.Sessions), func(id string) bool { return !slices.Contains(joined, id) })
		if memory.Dir != "" && len(memory.Sessions) > 0 {
			snap.Memory = append(slices.Clip(snap.Memory), memory)
		}
	}
}

// present runs a session's countdown by this machine's clock and settings, and takes from one that is
// out of reach all that may no longer be so.
func (s *Source) present(session *state.Session, current *standing, now time.Time) {
	if c := &session.Cache; c.Warm() {
		settings := s.needs.Settings.Config().Cache
		here, next := cache.At(now, c.ExpiresAt, c.Lifetime, settings)
		c.Phase = here.Phase
		c.Cause = here.Cause
		c.WarnAt = here.WarnAt
		c.WorthAlert = session.ContextTokens != nil && cache.WorthAlert(*c, *session.ContextTokens, s.needs.Settings.Prices(), settings)
		s.host.WakeAt(next)
	}
	if current.reach == state.Connected {
		return
	}
	session.OutOfReach = true
	session.Need = state.Need{Says: "Out of reach since " + words.Clock(current.since, now)}
	session.Cache = state.Cache{Phase: state.CacheNone}
	session.WhenIdle.CanWarm = false
	session.Running = nil
	session.Agents = nil
}

func (s *Source) remember(session state.Session) {
	if len(s.seen) >= maxSeen {
		clear(s.seen)
	}
	s.seen[session.ID] = session.Machine
}
