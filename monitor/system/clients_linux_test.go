package system

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func TestAServerWithAClientIsInUseUntilTheClientGoes(t *testing.T) {
	for _, c := range []struct{ name, server, dial string }{
		{"TCP, not yet accepted", "127.0.0.1:0", "127.0.0.1:PORT"},
		{"TCP, to a listener on all addresses", ":0", "127.0.0.1:PORT"},
		{"TCP, held by a forked worker", "127.0.0.1:0 forks", "127.0.0.1:PORT"},
		{"a Unix socket, not yet accepted", "127.0.0.1:0 db.sock", "db.sock"},
		{"a Unix socket, held by a forked worker", "127.0.0.1:0 db.sock forks", "db.sock"},
		{"an abstract socket", "127.0.0.1:0 @pitwall-test-PID forks", "@pitwall-test-PID"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			pid := fmt.Sprint(os.Getpid())
			claude := b.run("exec node claude-note")
			b.Live = []Session{{ID: "b", Name: "shop", PID: claude}}
			server, port := b.leave("server", "node server "+strings.ReplaceAll(c.server, "PID", pid), of("a"), byDead)
			dial := strings.NewReplacer("PORT", fmt.Sprint(port), "PID", pid).Replace(c.dial)
			client, _ := b.leave("client", "psql client dial="+dial, of("b"), by(claude))
			if strings.Contains(c.server, "forks") {
				b.awaitWorker()
			}

			want := []state.Client{{PID: client.PID, Name: "psql", Session: "b", SessionName: "shop"}}
			row := b.ports(port)[0]
			leaks, inUse := b.scan().Leftovers()
			if row.Leaked || len(leaks) > 0 || len(inUse) != 1 {
				t.Fatalf("the row is leaked: %t; got the leaks %+v and in use %+v, want only one in use", row.Leaked, leaks, inUse)
			}
			if diff := cmp.Diff([][]state.Client{want, want}, [][]state.Client{row.Clients, inUse[0].Clients}); diff != "" {
				t.Errorf("the clients of the row and of the leftover (-want +got):\n%s", diff)
			}
			b.kill(true, client)
			if b.leakOf(server) == nil {
				t.Errorf("with its client gone the server is %+v, want it leaked", b.ports(port))
			}
		})
	}
}

// awaitWorker waits until only a server's worker holds the connection.
func (b *bench) awaitWorker() state.ProcessID {
	b.Helper()
	b.until("the server to hand the connection over", func() bool {
		_, err := os.Stat(filepath.Join(b.dir, "handed-over"))
		return err == nil
	})
	worker, _ := b.started("worker")
	return worker
}

func TestAClientInTheServersOwnTreeDoesNotCount(t *testing.T) {
	b := newBench(t)
	b.run(`exec npm -c 'node api 127.0.0.1:0 dial=127.0.0.1:same api.sock & until [ -s api ]; do sleep 0.1; done; node web dial=api.sock; :'`, of("gone"), byDead)
	b.started("web")
	api, port := b.started("api")
	if row := b.ports(port)[0]; !row.Leaked || len(row.Clients) > 0 || b.leakOf(api) == nil {
		t.Errorf("got %+v, want a leak with no clients", row)
	}
}

func TestABrowserThatAServerOpenedIsItsClient(t *testing.T) {
	b := newBench(t)
	b.run(`exec npm -c 'node server 127.0.0.1:0 web.sock & until [ -s server ]; do sleep 0.1; done; chromium browser dial=web.sock; :'`, of("gone"), byDead)
	b.started("browser")
	_, port := b.started("server")
	if got, want := words.InUse(b.ports(port)[0].Clients), "in use by chromium"; got != want {
		t.Errorf("the server is %q, want %q", got, want)
	}
}

func TestTwoServersWithOneSocketNameKeepTheirOwnClients(t *testing.T) {
	b := newBench(t)
	b.must(os.Mkdir(filepath.Join(b.dir, "other"), 0o700))
	used, _ := b.leave("used", "node used db.sock forks", of("gone"), byDead)
	unused, _ := b.leave("unused", "cd other && exec node ../unused db.sock", of("gone"), byDead)
	b.leave("client", "psql client dial=db.sock")
	b.awaitWorker()
	if leaks := b.leaks(); len(leaks) != 1 || leaks[0].Processes[0] != unused {
		t.Errorf("got the leaks %+v, want %v and not %v", leaks, unused, used)
	}
	b.kill(true, unused)
}

// A demo's Scan sees only its own processes, as a user's sees only that user's.
func TestAClientThatCannotBeNamedStillCounts(t *testing.T) {
	b := newBench(t)
	_, port := b.orphan("server", of("gone"), byDead)
	conn, err := net.DialTCP("tcp", nil, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	b.must(err)
	file, err := conn.File()
	b.must(err)
	stranger := exec.Command("sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!")
	stranger.ExtraFiles = []*os.File{file}
	out, err := stranger.Output()
	b.must(err)
	var pid int
	_, _ = fmt.Sscan(string(out), &pid)
	defer syscall.Kill(pid, syscall.SIGKILL) //nolint:errcheck // It would end by itself.
	b.must(file.Close())
	b.must(conn.Close())

	row := b.ports(port)[0]
	if got, want := words.InUse(row.Clients), "in use by a process that is not visible to this user"; got != want || row.Leaked {
		t.Errorf("the server is %q and leaked: %t, want %q and not leaked", got, row.Leaked, want)
	}
}

func TestAClientThatConnectsAfterTheQuestionStopsTheKill(t *testing.T) {
	b := newBench(t)
	server, port := b.leave("server", "node server 127.0.0.1:0 forks", of("gone"), byDead)
	before := b.ask(state.KillTarget{Port: port})
	if len(before.Order.Accepted) > 0 {
		t.Fatalf("a plain leak has the concerns %+v, want none", before.Order.Accepted)
	}
	client, _ := b.leave("client", fmt.Sprint("psql client dial=127.0.0.1:", port))
	worker := b.awaitWorker()

	forced := before.Order
	forced.Force = true
	b.next(b.order(forced), state.KillStepForce)
	result := b.order(before.Order)
	if want := "Nothing was killed. It is in use by psql."; result.Text != want || !Runs(server) {
		t.Fatalf("got %+v, and the server runs: %t; want %q", result, Runs(server), want)
	}
	again := b.next(result, state.KillStepTerm)
	if want := []state.ProcessID{server, worker}; !slices.Equal(again.Order.Processes, want) || again.Warning != "It is in use by psql." {
		t.Fatalf("asked %+v, want %v with a warning of psql", again, want)
	}
	result = b.order(again.Order)
	if !result.Done || Runs(worker) || !Runs(client) {
		t.Errorf("got %+v; the worker runs: %t, the client runs: %t; want only the client left", result, Runs(worker), Runs(client))
	}
}
