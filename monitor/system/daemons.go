package system

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// longestCommand is how long Claude Code lets a command run in the foreground. Until then, the
	// record of its end may still be to come.
	longestCommand = 10 * time.Minute
	// runSlack allows for a daemon that forks just after its command has returned, and for the
	// difference between the kernel's times and the transcript's.
	runSlack = time.Second
	// longestSilence is how long a session may write nothing while an agent of its own works on.
	longestSilence = 24 * time.Hour
)

// traceDaemon finds the session behind a process that has no marks and has left its parent. Redis
// and Chromium overwrite their variables when they set their titles.
func (s *Scan) traceDaemon(p *process) origin {
	if !p.marked().wiped || !p.isDaemon() || s.fixedRefusal(p) != "" {
		return origin{}
	}
	if p.isHost() && s.isWorkedIn(p) {
		return origin{}
	}
	if browsers.has(p) || headlessBrowsers.has(p) {
		// Chromium's crash handler keeps the variables, and a socket pair to its browser.
		for _, relative := range s.withPIDs(s.network().pairedWith(p)) {
			if mark := relative.marked(); mark.session != "" && relative.Start >= p.Start {
				return s.judge(p, mark)
			}
		}
	}
	return s.likelyOrigin(p)
}

// isDaemon reports whether p has no terminal, and has been adopted or has left its parent's session.
func (p *process) isDaemon() bool {
	adopted := p.parent == nil || p.parent.PID == 1 || p.parent.leader() != p.leader()
	return adopted && !p.hasTerminal
}

// likelyOrigin finds the session that was running a command, in p's folder, when p started.
func (s *Scan) likelyOrigin(p *process) origin {
	starter, known := s.Starters.get(p.ProcessID)
	if !known {
		starter = s.findStarter(p)
		settled := starter.Session != "" || time.Since(p.startedAt()) > longestCommand
		if settled && s.ctx.Err() == nil {
			s.Starters.put(p.ProcessID, starter)
		}
	}
	if starter.Session == "" {
		return origin{}
	}
	from := s.judge(p, &marks{session: starter.Session})
	if from.ended {
		if live := s.clearedSince(p, starter); live != nil {
			from = origin{session: live.ID, live: live}
		}
	}
	from.likely = true
	return from
}

// A candidate is a transcript in which the command that started a process could be.
type candidate struct{ file, main client.File }

// transcriptsFor lists those that were written to since p started, of the sessions that started in
// its folder or in one above it.
func (s *Scan) transcriptsFor(p *process) (found []candidate) {
	if len(s.Accounts) == 0 {
		return nil
	}
	startedAt := p.exactStart()
	for dir := p.cwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, account := range s.Accounts {
			for _, main := range account.Client.SessionsOf(s.ctx, account.Dir, dir) {
				if main.Modified.Before(startedAt.Add(-longestSilence)) {
					continue
				}
				found = append(found, candidate{main, main})
				for _, agent := range main.Client.AgentFiles(s.ctx, main) {
					found = append(found, candidate{agent, main})
				}
			}
		}
	}
	return slices.DeleteFunc(found, func(c candidate) bool { return c.file.Modified.Before(startedAt.Add(-runSlack)) })
}

// findStarter picks the session with a command under way at p's start, and gives its main transcript.
// Of several it takes one whose command names the program, and then a live one, which makes no leak of p.
func (s *Scan) findStarter(p *process) (starter client.File) {
	candidates := s.transcriptsFor(p)
	if len(candidates) == 0 || s.isWorkedIn(p) { // Every Electron app wipes its variables too.
		return starter
	}
	startedAt := p.exactStart()
	best := 0
	for _, c := range candidates {
		for _, call := range session.RunningBetween(s.ctx, c.file, startedAt.Add(-runSlack), startedAt.Add(runSlack)) {
			score := 1
			if s.liveSession(c.main.Session) != nil {
				score++
			}
			if strings.Contains(call.Input().Command, p.name) {
				score += 2
			}
			if score > best {
				best = score
				starter = c.main
			}
		}
	}
	return starter
}

// clearedSince finds the live session that starter may have become by a /clear: one in the same
// project, whose process is older than p and whose transcript was begun by a /clear after p started.
func (s *Scan) clearedSince(p *process, starter client.File) *Session {
	at := slices.IndexFunc(s.Live, func(live Session) bool {
		claude := s.byPID[live.PID]
		if claude == nil || claude.Start > p.Start || !starter.Client.StartedIn(starter, live.Cwd) {
			return false
		}
		return starter.Client.ReadHead(s.ctx, live.Transcript).ClearedAt.After(p.exactStart())
	})
	if at < 0 {
		return nil
	}
	return &s.Live[at]
}

// Starters remembers, from one Scan to the next, which session ran the command that started a
// process, or that none does. The zero value is ready for use by many goroutines, and nil
// remembers nothing.
type Starters struct {
	mu    sync.Mutex
	files map[state.ProcessID]client.File
}

func (c *Starters) get(id state.ProcessID) (file client.File, known bool) {
	if c == nil {
		return file, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	file, known = c.files[id]
	return file, known
}

// put also forgets the processes that have ended.
func (c *Starters) put(id state.ProcessID, file client.File) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		c.files = map[state.ProcessID]client.File{}
	}
	maps.DeleteFunc(c.files, func(old state.ProcessID, _ client.File) bool { return !Runs(old) })
	c.files[id] = file
}
