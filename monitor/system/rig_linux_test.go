package system

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// deadPID is above the highest pid that Linux gives.
const deadPID = "4194305"

// TestMain lets this program stand in for others. Under another name it follows its arguments, notes
// its pid and port in the file that the first names, and waits.
func TestMain(m *testing.M) {
	if os.Getenv("STAND_IN") == "" {
		os.Exit(m.Run())
	}
	s := &standIn{note: os.Args[1], port: "0"}
	for _, arg := range os.Args[2:] {
		if err := s.follow(arg); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	_ = os.WriteFile(s.note, fmt.Appendln(nil, os.Getpid(), s.port), 0o600)
	time.Sleep(5 * time.Minute)
	runtime.KeepAlive(s)
}

type standIn struct {
	note, port string
	listeners  []net.Listener
	conns      []net.Conn
}

// follow does what one argument asks. An address is a TCP address, or else the path of a Unix socket.
//
//	ADDRESS        listen there, with "same" for the port of the listener before
//	dial=ADDRESS   connect to it, with "same" as above
//	forks          hand each connection of the last listener to a child, which has no listener
//	slow           wait half a second
//	ignores-term   outlive TERM
//	child=NOTE     start a child that logs TERM
//	logs-term      on TERM, add the note's name to the file "terms", linger a moment, and end
func (s *standIn) follow(arg string) error {
	address, dials := strings.CutPrefix(strings.Replace(arg, ":same", ":"+s.port, 1), "dial=")
	network := "unix"
	if strings.Contains(address, ":") {
		network = "tcp"
	}
	switch {
	case strings.HasPrefix(arg, "--"):
	case arg == "slow":
		time.Sleep(500 * time.Millisecond)
	case arg == "ignores-term":
		signal.Ignore(syscall.SIGTERM)
	case arg == "logs-term":
		terms := make(chan os.Signal, 1)
		signal.Notify(terms, syscall.SIGTERM)
		go s.logTerm(terms)
	case arg == "forks":
		go forkWorkers(s.listeners[len(s.listeners)-1])
	case strings.HasPrefix(arg, "child="):
		return exec.Command("node", strings.TrimPrefix(arg, "child="), "logs-term").Start()
	case dials:
		conn, err := net.Dial(network, address)
		s.conns = append(s.conns, conn)
		return err
	default:
		listener, err := net.Listen(network, address)
		if err != nil {
			return err
		}
		s.listeners = append(s.listeners, listener)
		if network == "tcp" {
			_, s.port, _ = net.SplitHostPort(listener.Addr().String())
		}
	}
	return nil
}

func (s *standIn) logTerm(terms <-chan os.Signal) {
	<-terms
	log, _ := os.OpenFile("terms", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprintln(log, s.note, "got TERM")
	time.Sleep(100 * time.Millisecond)
	fmt.Fprintln(log, s.note, "ends")
	os.Exit(0)
}

func forkWorkers(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		file, _ := conn.(interface{ File() (*os.File, error) }).File() //nolint:errcheck // TCP and Unix connections both have one.
		worker := exec.Command("node", "worker")
		worker.ExtraFiles = []*os.File{file}
		_ = worker.Start()
		_ = errors.Join(file.Close(), conn.Close())
		_ = os.WriteFile("handed-over", nil, 0o600)
	}
}

// A bench starts real processes. Its World is a demo's, so a test sees and signals only those.
type bench struct {
	testing.TB
	World
	dir string
}

func newBench(tb testing.TB) *bench {
	dir, err := filepath.EvalSymlinks(tb.TempDir())
	self, selfErr := os.Executable()
	if err != nil || selfErr != nil {
		tb.Fatal(err, selfErr)
	}
	b := &bench{TB: tb, World: World{Clients: claudeOnly, Demo: true, Home: tb.TempDir()}, dir: dir}
	// Linux names a process after the link that it was started by.
	for name, target := range map[string]string{
		"node": self, "ollama": self, "psql": self, "chromium": self, "Xvfb": self, "x11vnc": self, "redis-server": self,
		"docker-proxy": self, "gnome-shell": self, "a) \x1b[2J\nb": self,
		"claude": "/bin/sh", "xterm": "/bin/sh", "firefox": "/bin/sh", "tmux": "/bin/sh", "npm": "/bin/sh",
	} {
		b.must(os.Symlink(target, filepath.Join(dir, name)))
	}
	tb.Cleanup(func() {
		for again := true; again; {
			again = false
			for _, p := range b.scan().all {
				if p.cwd() == dir && p.marked().demo == os.Getpid() {
					again = p.signal(true) == nil
				}
			}
		}
	})
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// run starts a script with these variables, and returns the pid of its shell.
func (b *bench) run(script string, variables ...string) int {
	cmd := exec.Command("/bin/sh", "-c", script)
	cmd.Dir, cmd.Env = b.dir, slices.Concat([]string{DemoMark()}, variables, []string{"STAND_IN=1", "HOME=" + b.Home, "PATH=" + b.dir + ":" + os.Getenv("PATH")})
	b.must(cmd.Start())
	go func() { _ = cmd.Wait() }()
	return cmd.Process.Pid
}

func (b *bench) until(what string, holds func() bool) {
	b.Helper()
	b.must(await(b.Context(), time.Minute, 10*time.Millisecond, holds))
	if !holds() {
		b.Fatalf("gave up waiting for %s", what)
	}
}

// started waits for the stand-in that writes that note.
func (b *bench) started(note string) (id state.ProcessID, port int) {
	b.Helper()
	b.until(note+" to start", func() bool {
		text, _ := os.ReadFile(filepath.Join(b.dir, note))
		_, err := fmt.Sscanln(string(text), &id.PID, &port)
		p, runs := lookup(id.PID)
		id.Start = p.Start
		return err == nil && runs
	})
	return id, port
}

// orphan starts a server whose parent has gone, as `nohup … &` leaves one.
func (b *bench) orphan(note string, variables ...string) (id state.ProcessID, port int) {
	b.Helper()
	return b.leave(note, "node "+note+" 127.0.0.1:0", variables...)
}

// leave runs a command in the background of a shell that then ends, and waits for its note.
func (b *bench) leave(note, command string, variables ...string) (id state.ProcessID, port int) {
	b.Helper()
	shell := b.run(command+" &", variables...)
	b.until("the shell to end", func() bool { return StartToken(shell) == "" })
	return b.started(note)
}

func (b *bench) leaks() []state.Leak {
	leaks, _ := b.scan().Leftovers()
	return leaks
}

// leakOf finds the leak that a process is part of, or nil.
func (b *bench) leakOf(id state.ProcessID) *state.Leak {
	for _, leak := range b.leaks() {
		if slices.Contains(leak.Processes, id) {
			return &leak
		}
	}
	return nil
}

func (b *bench) scan() *Scan {
	scan, err := b.Scan(context.Background()) // The clean-up scans after the test's context has ended.
	b.must(err)
	return scan
}

func (b *bench) row(id state.ProcessID) state.Process {
	scan := b.scan()
	return scan.describe(scan.find(id))
}

func (b *bench) ports(port int) []state.Listener {
	rows, err := b.scan().Listeners()
	b.must(err)
	return slices.DeleteFunc(rows, func(row state.Listener) bool { return row.Port != port })
}

func (b *bench) ask(target state.KillTarget) state.KillQuestion {
	b.Helper()
	question, err := b.scan().Ask(target)
	b.must(err)
	return question
}

// kill signals these processes, and accepts whatever concerns there are.
func (b *bench) kill(force bool, ids ...state.ProcessID) state.KillResult {
	b.Helper()
	all := []state.Concern{{Kind: state.ConcernClients}, {Kind: state.ConcernSession}, {Kind: state.ConcernDoubt}}
	return b.order(state.KillOrder{Processes: ids, Force: force, Accepted: all})
}

// next gives the question that follows a result, which must be of that step.
func (b *bench) next(result state.KillResult, step state.KillStep) state.KillQuestion {
	b.Helper()
	if result.Done || result.Next == nil || result.Next.Step != step {
		b.Fatalf("got %q and then the question %+v, want one of the step %q", result.Text, result.Next, step)
	}
	return *result.Next
}

func (b *bench) order(order state.KillOrder) state.KillResult {
	b.Helper()
	result, err := b.scan().Kill(order)
	b.must(err)
	return result
}

func of(session string) string { return claude.SessionVariable + "=" + session }
func by(pid int) string        { return claude.PIDVariable + "=" + strconv.Itoa(pid) }

// byDead is the mark of a Claude Code that has ended.
const byDead = claude.PIDVariable + "=" + deadPID
