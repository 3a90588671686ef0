package system

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// deadPID is above the highest pid that Linux gives.
const deadPID = "4194305"

// TestMain lets this program stand in for others. Under another name it listens on the addresses
// in its arguments, notes its pid and port in the file that the first names, and waits.
func TestMain(m *testing.M) {
	if os.Getenv("STAND_IN") == "" {
		os.Exit(m.Run())
	}
	port := "0"
	for _, arg := range os.Args[2:] {
		if arg == "stubborn" {
			signal.Ignore(syscall.SIGTERM)
			continue
		}
		listener, err := net.Listen("tcp", strings.Replace(arg, "same", port, 1))
		if err != nil {
			os.Exit(1)
		}
		defer listener.Close()
		_, port, _ = net.SplitHostPort(listener.Addr().String())
	}
	_ = os.WriteFile(os.Args[1], fmt.Appendln(nil, os.Getpid(), port), 0o600)
	time.Sleep(5 * time.Minute)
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
	b := &bench{TB: tb, World: World{Demo: true}, dir: dir}
	// Linux names a process after the link that it was started by.
	for name, target := range map[string]string{
		"node": self, "docker-proxy": self, "gnome-shell": self, "a) \x1b[2J\nb": self,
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
	cmd.Dir, cmd.Env = b.dir, slices.Concat(DemoMarks(""), variables, []string{"STAND_IN=1", "PATH=" + b.dir + ":" + os.Getenv("PATH")})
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
	shell := b.run("node "+note+" 127.0.0.1:0 &", variables...)
	b.until("the shell to end", func() bool { return StartToken(shell) == "" })
	return b.started(note)
}

func (b *bench) scan() *Scan {
	scan, err := b.Scan()
	b.must(err)
	return scan
}

func (b *bench) row(id state.ProcessID) state.Process {
	scan := b.scan()
	return scan.describe(scan.find(id))
}

func (b *bench) ports(port int) []state.Listener {
	rows, err := b.scan().Listeners(b.Context())
	b.must(err)
	return slices.DeleteFunc(rows, func(row state.Listener) bool { return row.Port != port })
}

func (b *bench) kill(force bool, ids ...state.ProcessID) state.KillResult {
	b.Helper()
	result, err := b.scan().Kill(b.Context(), state.KillOrder{Processes: ids, Force: force})
	b.must(err)
	return result
}

func of(session string) string { return varSession + "=" + session }
func by(pid int) string        { return varClaudePID + "=" + strconv.Itoa(pid) }

// byDead is the mark of a Claude Code that has ended.
const byDead = varClaudePID + "=" + deadPID
