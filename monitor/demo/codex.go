package demo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/client/codex/scribe"
)

// serverArgument makes a stand-in Codex's shared server. The path of the lock that it holds follows.
const serverArgument = "app-server"

// codex starts the one session of Codex, which has mended a test and is now at work with a subagent.
func (s *Stage) codex(ctx context.Context) error {
	t := scribe.New(codex.UsualAccount(s.Home), s.dir("api"), "request ids", s.Now.Add(-35*time.Minute))
	t.Branch = "rate-limiter"
	t.Effort = "medium"
	t.Growth = 4200
	t.Step = 14 * time.Second
	t.Limits = []scribe.Window{
		{Minutes: 5 * 60, Used: 9, ResetsAt: s.Now.Add(190 * time.Minute)},
		{Minutes: 7 * 24 * 60, Used: 22, ResetsAt: s.Now.Add(110 * time.Hour)},
	}
	t.Prompt("Give every request an id, and log it")
	t.Run("rg -n 'log\\.' server", "server/log.go:14: log.Printf(line)", 0)
	t.Limits[0].Used = 12
	t.Run("go test ./server", "--- FAIL: TestRequestID (0.00s)\nFAIL\nFAIL\texample.com/api/server\t0.031s", 1)
	t.Edit("server/log.go", "\tlog.Printf(line)", "\tlog.Printf(\"%s %s\", requestID(ctx), line)")
	t.Limits[0].Used = 15
	t.Run("go test ./server", "ok  \texample.com/api/server\t0.034s", 0)
	t.Say("Each request now has an id, and every line of the log starts with it.")

	t.At = s.Now.Add(-3 * time.Minute)
	t.Limits[0].Used = 18
	t.Prompt("Pass the request id on to the services that we call")
	agent := t.Agent("find_outgoing_calls", "gpt-6-luna")
	agent.Run("rg -n 'http\\.(Get|Post)' .", "billing/client.go:31: http.Post(url, kind, body)", 0)
	t.Edit("server/id.go", "", "package server")
	s.keepRunning(t, "go vet ./...", "go build ./...")
	s.keepRunning(agent, "rg -n NewRequest billing", "rg -n NewRequest mail")

	lock := codex.LockPath(t.Account, t.ID)
	if err := errors.Join(t.Name("request ids"), t.Flush(), os.MkdirAll(filepath.Dir(lock), 0o700)); err != nil {
		return err
	}
	s.Codex = t
	s.ticks = append(s.ticks, t.Flush)
	if err := errors.Join(os.WriteFile(lock, nil, 0o600), os.Chtimes(lock, time.Time{}, s.Now.Add(-time.Minute))); err != nil {
		return err
	}
	_, err := s.spawn(ctx, "api", []string{"codex", serverArgument, lock}, nil)
	return err
}

// keepRunning has a thread of Codex start its next command on every third tick.
func (s *Stage) keepRunning(t *scribe.Thread, commands ...string) {
	t.Step = 0
	t.Growth = 120
	t.At = s.Now
	ticks := 0
	call := t.Start(commands[0])
	s.ticks = append(s.ticks, func() error {
		ticks++
		if ticks%3 == 0 {
			t.At = s.Now
			t.End(call, commands[(ticks/3-1)%len(commands)], "", 0)
			call = t.Start(commands[ticks/3%len(commands)])
		}
		return nil
	})
}

// holdLock locks a thread as Codex does, until it is told to let go.
func holdLock(path string) (release func() error, err error) {
	lock := flock.New(path)
	return lock.Unlock, lock.Lock()
}
