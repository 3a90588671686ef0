package devserver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

const (
	// keptOutput is how much of a dev server's output is kept, at the least.
	keptOutput = 32 << 10
	// stopGrace is how long what is left of a server gets to end before it is killed.
	stopGrace = 3 * time.Second
)

// Server is a dev server that Pitwall started.
//
// It is a shell command and all that the command starts. The command can exit while its server runs on
// in the background, so the Server has ended only once its output has closed and its process group is
// empty. Only the end of the output is kept.
type Server struct {
	pid    int
	output programs.LastOutput
	// exited closes when the command has ended, and ended when all that it started has too.
	exited, ended chan struct{}
	pipe          *os.File
	exit          error
}

// Start runs the Project's command, until it ends or is stopped.
func (p Project) Start() (*Server, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer write.Close()
	cmd := p.shell()
	cmd.Dir = p.Dir
	cmd.Stdout = write
	cmd.Stderr = write
	if err := cmd.Start(); err != nil {
		read.Close()
		return nil, err
	}
	s := &Server{pid: cmd.Process.Pid, output: programs.LastOutput{Keep: keptOutput}, exited: make(chan struct{}), ended: make(chan struct{}), pipe: read}
	go func() {
		s.exit = cmd.Wait()
		close(s.exited)
	}()
	go func() {
		_, _ = io.Copy(&s.output, read) // It fails only when Stop closes the pipe.
		read.Close()
		<-s.exited
		for groupLives(s.pid) { // A script can leave its server in the background, writing elsewhere.
			time.Sleep(time.Second)
		}
		close(s.ended)
	}()
	return s, nil
}

// Ended closes when the command and all that it started have ended.
func (s *Server) Ended() <-chan struct{} { return s.ended }

// Exit says how a server that has Ended did so.
func (s *Server) Exit() string {
	if s.exit == nil {
		return "exit status 0"
	}
	return s.exit.Error()
}

// Output is the end of what the server has printed, masked.
func (s *Server) Output() string {
	var text strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(s.output.String(), "\r\n", "\n")) {
		// A progress line is drawn over and over; only its last state counts.
		text.WriteString(line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:])
	}
	return redact.Text(text.String())
}

// Stop ends the server and all that it started.
func (s *Server) Stop(ctx context.Context) (err error) {
	select {
	case <-s.exited:
		if system.StartToken(s.pid) != "" {
			return s.pipe.Close() // The pid is another's by now, so nothing is left of the group.
		}
	default:
		err = system.EndTree(ctx, s.pid)
	}
	// A child whose parent has ended is no longer in the tree, but is still in its process group.
	err = errors.Join(err, endGroup(s.pid))
	select {
	case <-s.ended:
	case <-time.After(stopGrace):
		s.pipe.Close()
	}
	return err
}

// Listeners lists the ports that are open from inside a project's folder, lowest first. Those of the
// clients themselves are left out.
func Listeners(ctx context.Context, dir string, clients ...client.Client) ([]state.DevListener, error) {
	all, err := system.ListenersUnder(ctx, dir, clients...)
	var found []state.DevListener
	root := git.Root(dir)
	for _, l := range all {
		// A worktree inside the folder is a project of its own.
		if git.Root(l.Cwd) == root && !slices.ContainsFunc(found, func(seen state.DevListener) bool { return seen.Port == l.Port }) {
			found = append(found, state.DevListener{Port: l.Port, URL: localURL(l), Name: l.Name, Process: l.ProcessID})
		}
	}
	slices.SortFunc(found, func(a, b state.DevListener) int { return cmp.Compare(a.Port, b.Port) })
	return found, err
}

func localURL(l state.Listener) string {
	host := "localhost"
	if len(l.Addresses) > 0 && !slices.ContainsFunc(l.Addresses, func(address string) bool {
		return slices.Contains([]string{"0.0.0.0", "::", "127.0.0.1", "::1"}, address)
	}) {
		host = l.Addresses[0]
	}
	return "http://" + net.JoinHostPort(host, strconv.Itoa(l.Port))
}
