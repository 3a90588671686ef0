package system

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// longestCommand is how long Claude Code lets a command run in the foreground. Until then, the
// record of its end may still be to come.
const longestCommand = 10 * time.Minute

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

// transcriptsFor lists the transcripts in which the command that started p could be.
func (s *Scan) transcriptsFor(p *process) []transcript.File {
	if len(s.Accounts) == 0 {
		return nil
	}
	return transcript.WrittenSince(s.ctx, s.Accounts, p.cwd(), p.exactStart())
}

// findStarter picks the transcript with a command under way at p's start. Of several it takes one
// whose command names the program, and then one of a live session, which makes no leak of p.
func (s *Scan) findStarter(p *process) (starter transcript.File) {
	files := s.transcriptsFor(p)
	if len(files) == 0 || s.isWorkedIn(p) { // Every Electron app wipes its variables too.
		return starter
	}
	best := 0
	for _, file := range files {
		for _, call := range transcript.RunningAt(s.ctx, file, p.exactStart()) {
			score := 1
			if s.liveSession(file.Session) != nil {
				score++
			}
			if strings.Contains(call.Input().Command, p.name) {
				score += 2
			}
			if score > best {
				best, starter = score, file
			}
		}
	}
	return starter
}

// clearedSince finds the live session that starter may have become by a /clear: one in the same
// project, whose process is older than p and whose transcript was begun by a /clear after p started.
func (s *Scan) clearedSince(p *process, starter transcript.File) *Session {
	at := slices.IndexFunc(s.Live, func(live Session) bool {
		claude := s.byPID[live.PID]
		if claude == nil || claude.Start > p.Start || !isInside(starter.Path, transcript.ProjectDir(starter.Account, live.Cwd)) {
			return false
		}
		return transcript.ClearedAt(s.ctx, transcript.MainPath(starter.Account, live.Cwd, live.ID)).After(p.exactStart())
	})
	if at < 0 {
		return nil
	}
	return &s.Live[at]
}

// Starters remembers, from one Scan to the next, which transcript holds the command that started a
// process, or that none does. The zero value is ready for use by many goroutines, and nil
// remembers nothing.
type Starters struct {
	mu    sync.Mutex
	files map[state.ProcessID]transcript.File
}

func (c *Starters) get(id state.ProcessID) (file transcript.File, known bool) {
	if c == nil {
		return file, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	file, known = c.files[id]
	return file, known
}

// put also forgets the processes that have ended.
func (c *Starters) put(id state.ProcessID, file transcript.File) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files == nil {
		c.files = map[state.ProcessID]transcript.File{}
	}
	maps.DeleteFunc(c.files, func(old state.ProcessID, _ transcript.File) bool { return !Runs(old) })
	c.files[id] = file
}
