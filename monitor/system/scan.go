package system

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Session is a live session of a watched config folder.
type Session struct {
	ID, Name string
	// Cwd is the folder that it started in.
	Cwd, Transcript string
	// PID is 0 when it has no process that this machine could signal.
	PID int
}

// An EndedSession was seen to end at that time. Its process may take longer.
type EndedSession struct {
	ID  string
	PID int
	At  time.Time
}

// World is what Pitwall knows beside the process table.
type World struct {
	Clients []client.Client
	Ended   []EndedSession
	// Live is oldest first.
	Live []Session
	// Watched reports whether a session belongs to a watched config folder, so that its absence
	// from Live means that it has ended. Nil is none.
	Watched func(session string) bool
	// NameOf gives the project and title of an ended session, or nothing. It may be nil.
	NameOf func(session string) string
	// Accounts are the watched config folders, whose transcripts say what ran when.
	Accounts []client.Account
	// Starters saves reading those transcripts again. It may be nil.
	Starters *Starters
	// Home is the user's home folder.
	Home string
	// Kept are leaks that the user wants.
	Kept []state.ProcessID
	// Survivors are the processes that outlived the last TERM.
	Survivors []state.ProcessID
	// Demo hides, and refuses to signal, all but this process's descendants and what has its DemoMarks.
	Demo bool
}

// Scan is the process table as a World explains it. It serves one request: the sockets, the
// environments and the transcripts are read when an answer first needs them, and are never read
// again. One goroutine at a time may use it.
type Scan struct {
	World
	*table
	ctx      context.Context //nolint:containedctx // It bounds the reads that are made on demand.
	self     *process
	sessions map[*process]*Session
	// aliases are the ids that live sessions had before a /clear; nil until needed.
	aliases map[string]*Session
	// pitwalls are this process, and any other of Pitwall's.
	pitwalls []*process
	// sockets is nil until network has been called.
	sockets *network
	// leftovers is by root, with nil for a tree that is wanted.
	leftovers map[*process]*leftover
	// keptTrees are those that would be leftovers if the user had not kept them.
	keptTrees []*leftover
	// panes holds each tmux server's answer to unseenPanes.
	panes map[*process][]int
}

// Scan reads the process table.
func (w World) Scan(ctx context.Context) (*Scan, error) {
	t, err := readTable()
	if err != nil {
		return nil, err
	}
	s := &Scan{
		World: w, table: t, ctx: ctx, self: t.byPID[os.Getpid()],
		sessions: map[*process]*Session{}, leftovers: map[*process]*leftover{}, panes: map[*process][]int{},
	}
	for i, session := range w.Live {
		if p := t.byPID[session.PID]; p != nil {
			s.sessions[p] = &w.Live[i]
		}
	}
	for _, p := range t.all {
		p.clients = w.Clients
		isPitwall := strings.HasPrefix(p.name, "pitwall") && p.marked().demo == 0
		if isPitwall || p == s.self {
			s.pitwalls = append(s.pitwalls, p)
		}
	}
	return s, nil
}

// visible is false for what a demo must leave alone.
func (s *Scan) visible(p *process) bool {
	if !s.Demo || p.marked().demo == os.Getpid() {
		return true
	}
	return p.under(s.self) && p.marked().demo == 0 // Any other mark is that of the demo's second machine.
}

// refusal says why p is never offered for killing, or nothing.
func (s *Scan) refusal(p *process) string {
	if refusal := s.fixedRefusal(p); refusal != "" {
		return refusal
	}
	contained := p.foreign() && (p.isClaude() || p.marked().session != "")
	if contained && !s.originOf(p).within { // A sandbox is within.
		return words.RefusedElsewhere
	}
	return ""
}

// fixedRefusal gives the refusals that do not depend on where p came from.
func (s *Scan) fixedRefusal(p *process) string {
	switch {
	case !s.visible(p):
		return words.RefusedInDemo
	case p.PID == 1:
		return words.RefusedFirst
	case slices.Contains(s.pitwalls, p):
		return words.RefusedPitwall
	case p.isForwarder():
		return words.RefusedForwarder
	case !p.mine():
		return words.RefusedOtherUser
	case slices.ContainsFunc(s.pitwalls, func(pitwall *process) bool { return pitwall.under(p) && !s.isErrand(pitwall) }):
		return words.RefusedAncestor
	case p.isServer():
		return words.RefusedSharedServer
	case p.isDesktop() && !p.isSessionsDisplay():
		return words.RefusedDesktop
	default:
		return ""
	}
}

// isErrand tells a Pitwall that a session runs for its mod or its status line. Those come and go, and
// nothing is lost if one ends with the session.
func (s *Scan) isErrand(p *process) bool {
	return p != s.self && slices.ContainsFunc(p.args(), func(arg string) bool { return arg == "bridge" || arg == "statusline" })
}

// describe makes a process fit to show.
func (s *Scan) describe(p *process) state.Process {
	from := s.originOf(p)
	row := state.Process{
		ProcessID: p.ProcessID, Name: p.label(), Command: redact.Command(p.args(), 200),
		Cwd: p.cwd(), StartedAt: p.startedAt(), Bytes: p.resident(), Session: redact.Line(from.session, 64),
		Claude: s.sessions[p] != nil || p.isClaude(), Leaked: s.leftoverOf(p).leaked(), Likely: from.likely, Refusal: s.refusal(p),
		EndedName: s.endedName(from),
	}
	if from.live != nil {
		row.SessionName = from.live.Name
	}
	return row
}

// endedName names the session that a process came from, if that has ended.
func (s *Scan) endedName(from *origin) string {
	if !from.ended || s.NameOf == nil {
		return ""
	}
	return s.NameOf(from.session)
}

// label is the title, fit to show.
func (p *process) label() string { return cmp.Or(redact.Line(p.title(), 40), "process") }

// Biggest lists that many processes, by the RAM that they hold.
func (s *Scan) Biggest(count int) (rows []state.Process) {
	all := slices.DeleteFunc(slices.Clone(s.all), func(p *process) bool { return !s.visible(p) || p.resident() == 0 })
	slices.SortStableFunc(all, func(a, b *process) int { return cmp.Compare(b.resident(), a.resident()) })
	for _, p := range all[:min(count, len(all))] {
		rows = append(rows, s.describe(p))
	}
	return rows
}

// members lists the processes of each live session: its own and all that it started, orphans included.
func (s *Scan) members() map[*Session][]*process {
	members := map[*Session][]*process{}
	for _, p := range s.all {
		if from := s.originOf(p); from.live != nil {
			members[from.live] = append(members[from.live], p)
		}
	}
	return members
}

// Sessions sums the RAM of each live session's processes.
func (s *Scan) Sessions() (trees []state.SessionTree) {
	members := s.members()
	for i, session := range s.Live {
		p := s.byPID[session.PID]
		if p == nil || s.sessions[p] != &s.Live[i] || !s.visible(p) {
			continue
		}
		all := members[&s.Live[i]]
		trees = append(trees, state.SessionTree{Process: s.describe(p), Children: len(all) - 1, TotalBytes: totalBytes(all)})
	}
	return trees
}

func totalBytes(all []*process) (sum uint64) {
	for _, p := range all {
		sum += p.resident()
	}
	return sum
}
