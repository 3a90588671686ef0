// Package demo plays made-up sessions into a folder of its own, for the real monitor to read.
package demo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	rollouts "github.com/pitwall-tray/pitwall/monitor/client/codex/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// tickEvery is how often the live sessions move on.
const tickEvery = 4 * time.Second

// Stage is the demo's made-up machine: a home folder with transcripts, repositories and processes.
//
// Set writes the past and starts the processes, and Play adds to the transcripts at each tick. The
// monitor reads all of it as it would a real home folder. Close ends what Set started.
type Stage struct {
	// Home stands for the user's home folder, and Account is the config folder in it.
	Home, Account string
	Paths         config.Paths
	// Now is the time of the set-up, and then of each tick.
	Now time.Time
	// Live has the eight live sessions. Of those, Shop waits for permission, API idles on a large
	// cache, and Blog has subagents at work.
	Live            []*Live
	Shop, API, Blog *Live
	// Codex is one more, of that client.
	Codex *rollouts.Thread
	// Readings are the latest of each plan window.
	Readings []state.Reading

	standIn []string
	threads []*scribe.Thread
	ticks   []func() error
	undo    []func()
	// asking are the calls that wait for the user, and events bring Play what comes of them.
	asking []openCall
	events chan func(now time.Time)
}

// Live is a session with a process of its own.
type Live struct {
	*scribe.Thread
	PID int
}

// Set builds the stage in home. standIn is a command that does nothing until its input closes.
func Set(ctx context.Context, home string, standIn []string, now time.Time) (*Stage, error) {
	s := newStage(home, standIn, now)
	for _, scene := range []func(context.Context) error{s.codex, s.past, s.breaks, s.sessions, s.limits, s.review, s.repos, s.system, s.bridge, s.answers} {
		if err := errors.Join(scene(ctx), s.flush()); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

func newStage(home string, standIn []string, now time.Time) *Stage {
	return &Stage{
		Home: home, Account: filepath.Join(home, ".claude"), Paths: config.PathsUnder(filepath.Join(home, ".pitwall")), Now: now,
		standIn: standIn, events: make(chan func(time.Time)),
	}
}

// Play moves the sessions on until ctx ends.
func (s *Stage) Play(ctx context.Context) error {
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case happen := <-s.events:
			happen(time.Now())
			if err := s.flush(); err != nil {
				return err
			}
		case now := <-ticker.C:
			if err := s.advance(now); err != nil {
				return err
			}
		}
	}
}

func (s *Stage) advance(now time.Time) error {
	s.Now = now
	for _, move := range s.ticks {
		if err := move(); err != nil {
			return err
		}
	}
	return s.flush()
}

// Close ends what the Stage started.
func (s *Stage) Close() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
	}
}

func (s *Stage) flush() (err error) {
	for _, thread := range s.threads {
		err = errors.Join(err, thread.Flush())
	}
	return err
}

// dir is a project's folder.
func (s *Stage) dir(project string) string { return filepath.Join(s.Home, project) }

// thread starts a session that began that long ago. The Stage writes it out.
func (s *Stage) thread(project, name string, ago time.Duration) *scribe.Thread {
	t := scribe.New(s.Account, s.dir(project), name, s.Now.Add(-ago))
	s.threads = append(s.threads, t)
	return t
}

// spawn starts a stand-in process in a project's folder, with more arguments and environment. It
// ends with the demo, however that ends.
func (s *Stage) spawn(ctx context.Context, project string, args, env []string) (*exec.Cmd, error) {
	cmd := programs.Command(context.WithoutCancel(ctx), s.standIn[0], slices.Concat(s.standIn[1:], args)...)
	cmd.Dir = s.dir(project)
	cmd.Env = append(cmd.Env, env...)
	if err := os.MkdirAll(cmd.Dir, 0o700); err != nil {
		return nil, err
	}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() { // At once, so that one that the user kills does not linger.
		_ = cmd.Wait()
		close(ended)
	}()
	s.undo = append(s.undo, func() {
		_ = input.Close()
		<-ended
	})
	return cmd, nil
}

func (l *Live) status(status string) { l.Register(l.PID, system.StartToken(l.PID), status) }
