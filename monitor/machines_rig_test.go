package monitor

import (
	"bytes"
	"context"
	"io"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/machine"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const relayFlag = "-relay-to"

// The test's program also stands for ssh: it joins its input and output to a port of the test's.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != relayFlag {
		os.Exit(m.Run())
	}
	conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", os.Args[2])
	if err != nil {
		os.Exit(1)
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.Close()
	}()
	_, _ = io.Copy(os.Stdout, conn)
}

// A wire is the way to a far end, which the test can cut and can listen in on.
type wire struct {
	prefix []string

	mu       sync.Mutex
	isCut    bool
	conns    []net.Conn
	sent     bytes.Buffer
	received int
}

func newWire(t testing.TB, farEnd func(ctx context.Context, conn io.ReadWriter)) *wire {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	self, _ := os.Executable()
	w := &wire{prefix: []string{self, relayFlag, listener.Addr().String()}}
	var ends sync.WaitGroup
	ends.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			w.mu.Lock()
			w.conns = append(w.conns, conn)
			isCut := w.isCut
			w.mu.Unlock()
			ends.Go(func() {
				defer conn.Close()
				if !isCut {
					farEnd(t.Context(), tapped{conn, w})
				}
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		w.cut(true)
		ends.Wait()
	})
	return w
}

type tapped struct {
	conn net.Conn
	w    *wire
}

func (t tapped) Read(p []byte) (int, error) {
	n, err := t.conn.Read(p)
	t.w.mu.Lock()
	defer t.w.mu.Unlock()
	t.w.sent.Write(p[:n])
	return n, err
}

func (t tapped) Write(p []byte) (int, error) {
	t.w.mu.Lock()
	t.w.received += len(p)
	t.w.mu.Unlock()
	return t.conn.Write(p)
}

func (w *wire) cut(isCut bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isCut = isCut
	for _, conn := range w.conns {
		if isCut {
			_ = conn.Close()
		}
	}
}

// overheard is all that the near end has sent.
func (w *wire) overheard() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sent.String()
}

// serve gives a wire to this pit.
func (p *pit) serve() *wire {
	return newWire(p.t, func(ctx context.Context, conn io.ReadWriter) { _ = machine.Serve(ctx, p, p.clock, conn, conn) })
}

// link adds a machine, and waits for it.
func (p *pit) link(name string, w *wire) {
	p.t.Helper()
	_, err := state.AddMachine.Call(p.t.Context(), p, state.MachineOrder{Name: name, Prefix: w.prefix})
	p.must(err)
}

// configureBox names the machine "box" in config.toml, whether or not it answers.
func (p *pit) configureBox(w *wire) {
	p.t.Helper()
	p.must(config.SetMachine(p.Paths, "box", w.prefix))
	p.set("general.theme", "dark") // That has the settings read at once.
}

// await gives the first Snapshot that passes the test.
func (p *pit) await(what string, passes func(*state.Snapshot) bool) *state.Snapshot {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		snap := p.status()
		if passes(snap) {
			return snap
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("got the sessions %+v and the machines %+v, want %s", snap.Sessions, snap.Machines, what)
		}
	}
}

// awaitSession gives a session once it passes the test.
func (p *pit) awaitSession(id, what string, passes func(*state.Session) bool) *state.Session {
	p.t.Helper()
	return p.await(what, func(snap *state.Snapshot) bool { return snap.Session(id) != nil && passes(snap.Session(id)) }).Session(id)
}

// elsewhere is a racer whose id no other pit has.
func (p *pit) elsewhere(project string) *racer {
	p.pids += 100
	return p.racer(project)
}
