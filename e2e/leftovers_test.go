//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/system"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// These tests have the real Claude Code leave real servers behind.

// pidOf waits for the oldest of the world's processes that has that name.
func (w *world) pidOf(name string) (pid int) {
	w.t.Helper()
	eventually(w.t, name+" to run", func() bool {
		named := slices.DeleteFunc(w.daemons(), func(pid int) bool { return w.read(fmt.Sprintf("/proc/%d/comm", pid)) != name+"\n" })
		if len(named) > 0 {
			pid = slices.Min(named)
		}
		return pid != 0
	})
	return pid
}

// script has the fake API answer a new prompt with these commands, one after another.
func (w *world) script(commands ...string) (prompt string) {
	prompt = fmt.Sprintf("run script %d now", len(w.api.Requests()))
	var steps []fakeapi.Reply
	for _, command := range commands {
		steps = append(steps, fakeapi.Use(fakeapi.Bash(command)))
	}
	w.api.On(prompt, steps...)
	return prompt
}

// leave has a session run the commands and end. It returns the session's id.
func (w *world) leave(commands ...string) string {
	w.t.Helper()
	return w.print(w.script(commands...)).Get("session_id").Str
}

// awaitPort waits until the row of `pitwall ports` has that value at a path, and returns the row.
// It makes no connection, since that would be a client.
func (w *world) awaitPort(port int, path, want string) (row gjson.Result) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if row = w.json("ports").Get(fmt.Sprintf("#(port==%d)", port)); row.Get(path).String() == want {
			return row
		}
	}
	w.t.Fatalf("the row of :%d is %s, want %q at %s", port, row, want, path)
	return row
}

// awaitLeak waits until the tray has found a leak of that name by itself.
func (w *world) awaitLeak(name string) (leak state.Leak) {
	w.t.Helper()
	eventually(w.t, "the tray to find "+name, func() bool {
		leaks := w.leaks()
		at := slices.IndexFunc(leaks, func(leak state.Leak) bool { return leak.Name == name })
		if at >= 0 {
			leak = leaks[at]
		}
		return at >= 0
	})
	return leak
}

// ownLeaks picks this world's from a command's list of leaks.
func (w *world) ownLeaks(leaks gjson.Result) gjson.Result {
	return leaks.Get(fmt.Sprintf(`#(cwd%%"%s*")#`, w.home))
}

// click sends the order that the menu's Kill would, which has answered no question.
func (w *world) click(leak state.Leak) state.KillResult {
	w.t.Helper()
	result, err := state.Kill.Call(w.t.Context(), w.backend(), state.KillOrder{Processes: leak.Processes})
	must(w.t, err)
	return result
}

// postgres makes a cluster, and gives the command that starts it on that port. Postgres refuses to
// be root, so there it runs in a user namespace, where root goes by another number.
func (w *world) postgres(port int) (start string) {
	w.t.Helper()
	bin := ""
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 { // Debian keeps it off PATH.
		bin = filepath.Dir(found[len(found)-1]) + "/"
	}
	if os.Geteuid() == 0 {
		bin = "unshare --map-user=1000 --map-group=1000 " + bin
	}
	w.run("sh", "-c", bin+"initdb --no-sync --auth=trust --username=shop db")
	w.env = append(w.env, "PGUSER=shop", "PGDATABASE=postgres", fmt.Sprint("PGPORT=", port))
	return bin + `pg_ctl -D db -l db.log -o "-k $HOME/run -c fsync=off" start`
}

// redis gives the command that starts Redis as a daemon. Debian's redis-server is a link to
// redis-check-rdb, in a package that would also run it as a service.
func (w *world) redis(port int) (start string) {
	w.t.Helper()
	program, err := exec.LookPath("redis-check-rdb")
	must(w.t, err)
	if link := w.path("~/redis-server"); w.read(link) == "" {
		must(w.t, os.Symlink(program, link))
	}
	return fmt.Sprintf(`~/redis-server --port %d --save '' --pidfile '' --daemonize yes`, port)
}

func TestPostgresIsInUseWhileAnotherSessionHasATransactionOpen(t *testing.T) {
	w := newWorld(t)
	start := w.postgres(5441)
	w.tray()
	first := w.leave(start)
	leak := w.awaitLeak("postgres")
	if leak.Session != first || !slices.Equal(leak.Ports, []int{5441}) || leak.Doubt == "" {
		t.Fatalf("got %+v, want a leak of %s on :5441 that is ended only after a question", leak, first)
	}

	w.write("transaction.sh", `{ echo 'begin; select 1;'; sleep 600; } | psql -h "$1"`)
	second := w.terminal()
	for _, host := range []string{"127.0.0.1", w.path("~/run")} {
		second.turn(w.script(detached("sh transaction.sh " + host)))
		eventually(t, "the tray to see the client on "+host, func() bool { return len(w.leaks()) == 0 })
		row := w.awaitPort(5441, "clients.0.name", "psql")
		if row.Get("leaked").Bool() || row.Get("clients.0.session").Str != second.id() || row.Get("clients.#").Int() != 1 {
			t.Errorf("on %s the row is %s, want it in use by session %s alone", host, row, second.id())
		}
		if result := w.click(leak); result.Next == nil || !strings.Contains(result.Text, "in use by psql (shop") {
			t.Fatalf("a click on the old leak gave %+v, want a question that names the client", result)
		}
		wantAll(t, "ports", w.pitwall("ports"), "in use by psql (shop")
		if host == "127.0.0.1" {
			must(t, syscall.Kill(int(row.Get("clients.0.pid").Int()), syscall.SIGKILL))
			w.awaitLeak("postgres")
		}
	}

	declined, _, _ := w.try("sh", "-c", "echo | pitwall kill :5441")
	wantAll(t, "the question", declined, "It is in use by psql (shop", "[y/N]")
	t.Log(w.pitwall("ports"), w.pitwall("system"), declined)
	wantAll(t, "the kill", w.pitwall("kill", ":5441", "--yes"), "It is in use by psql", ":5441 is free.")
	wantAll(t, "Postgres's log", w.read("db.log"), "received smart shutdown request", "database system is shut down")
}

func TestALeakedPostgresShutsItselfDown(t *testing.T) {
	w := newWorld(t)
	w.leave(w.postgres(5442))
	w.tray()
	leak := w.awaitLeak("postgres")
	question, err := state.AskKill.Call(t.Context(), w.backend(), state.KillTarget{Processes: leak.Processes})
	must(t, err)
	result, err := state.Kill.Call(t.Context(), w.backend(), question.Order)
	must(t, err)
	log := w.read("db.log")
	if !result.Done || len(leak.Processes) < 2 || !strings.Contains(log, "database system is shut down") || strings.Contains(log, "terminat") {
		t.Errorf("killing %v gave %+v and the log\n%s\nwant a clean shutdown, with no worker terminated", leak.Processes, result, log)
	}
}

func TestRedisIsALikelyLeakOfASessionThatTheTrayNeverSaw(t *testing.T) {
	w := newWorld(t)
	session := w.leave(w.redis(6391))
	time.Sleep(3 * time.Second) // The user's own starts in the same folder, but during no command.
	w.run("sh", "-c", w.redis(6392))

	if row := w.awaitPort(6391, "leaked", "true"); row.Get("session").Str != session || !row.Get("likely").Bool() {
		t.Errorf("got %s, want a likely leak of %s", row, session)
	}
	if row := w.awaitPort(6392, "name", "redis-server"); row.Get("leaked").Bool() || row.Get("session").Type != gjson.Null {
		t.Errorf("the user's own is %s, want no leak and no session", row)
	}
	if got := w.ownLeaks(w.json("status").Get("system.leaks")).Get("#.ports").Raw; strings.Join(strings.Fields(got), "") != "[[6391]]" {
		t.Errorf("with no tray, status has leaks on %s, want [[6391]]", got)
	}
	w.tray()
	if result := w.click(w.awaitLeak("redis-server")); result.Next == nil || result.Next.Warning != doubtLikely {
		t.Errorf("a click gave %+v, want the question %q", result, doubtLikely)
	}
	wantAll(t, "the kill", w.pitwall("kill", ":6391", "--yes"), doubtLikely, ":6391 is free.")
}

func TestRedisStaysWithItsLiveSessionThroughAClear(t *testing.T) {
	w := newWorld(t)
	term := w.terminal()
	term.turn(w.script(w.redis(6393)))
	before := term.id()
	w.awaitPort(6393, "session", before)
	term.send("/clear")
	eventually(t, "a new id", func() bool { return term.id() != before && term.id() != "" })
	if row := w.awaitPort(6393, "session", term.id()); row.Get("leaked").Bool() {
		t.Errorf("after /clear the row is %s, want no leak", row)
	}
	term.kill()
	w.awaitPort(6393, "leaked", "true")
}

func TestAClientOnAnotherMachineKeepsAServerInUse(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can link a second network namespace to the sandbox's")
	}
	w := newWorld(t)
	w.leave(w.redis(6394) + " --protected-mode no")
	w.awaitPort(6394, "leaked", "true")
	w.start("unshare", "--net", "sh", "-ec", `PATH=$PATH:/usr/sbin:/sbin
		ip link add far type veth peer name near netns 1
		ip address add 192.0.2.7/24 dev far
		ip link set far up
		nsenter --target 1 --net sh -c 'ip address add 192.0.2.1/24 dev near; ip link set near up'
		until redis-cli -h 192.0.2.1 -p 6394 blpop jobs 0; do sleep 0.2; done`)
	if row := w.awaitPort(6394, "clients.0.address", "192.0.2.7"); row.Get("leaked").Bool() {
		t.Errorf("got %s, want no leak", row)
	}
	wantAll(t, "ports", w.pitwall("ports"), "in use by a client at 192.0.2.7")
}

func TestAClientInAContainerKeepsAServerInUse(t *testing.T) {
	w := newWorld(t)
	socket := w.path("~/run/redis")
	w.leave(w.redis(6396) + " --unixsocket " + socket)
	w.awaitPort(6396, "leaked", "true")
	w.start("unshare", "--map-root-user", "--net", "redis-cli", "-s", socket, "blpop", "jobs", "0")
	if row := w.awaitPort(6396, "clients.#", "1"); row.Get("leaked").Bool() {
		t.Errorf("got %s, want no leak", row)
	}
}

// Only here is the whole machine quiet.
func TestAQuietMachineNeedsNoNewScan(t *testing.T) {
	w := newWorld(t)
	w.leave(detached(nodeServer(4412, "")))
	w.awaitPort(4412, "leaked", "true")
	eventually(t, "a second in which the watch asks for no scan", func() bool {
		scan, err := system.World{}.Scan(t.Context())
		must(t, err)
		watch := scan.Watch()
		time.Sleep(time.Second)
		return watch.Look() == 0
	})
}

func TestAHeadlessBrowserAndAVirtualDisplayAreLeaks(t *testing.T) {
	w := newWorld(t)
	w.bareScreen() // Chromium connects to a display even when it is headless.
	w.tray()
	chromium := "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking " +
		"--disable-component-update --disable-sync --remote-debugging-port=9333 --user-data-dir=$HOME/profile"
	if os.Geteuid() == 0 {
		chromium += " --no-sandbox" // It does not start as root otherwise.
	}
	session := w.leave(detached(chromium+" about:blank"), detached("Xvfb :77 -nolock -nolisten unix -listen tcp"))

	for name, port := range map[string]int{"chromium": 9333, "Xvfb": 6077} {
		if row := w.awaitPort(port, "leaked", "true"); row.Get("session").Str != session || row.Get("likely").Bool() {
			t.Errorf("got %s, want a certain leak of %s", row, session)
		}
		if leak := w.awaitLeak(name); leak.Doubt != "" || w.click(leak).Next != nil {
			t.Errorf("got %+v, want it ended at the first click", leak)
		}
	}
	eventually(t, "no leak to be left", func() bool { return len(w.ownLeaks(w.json("system").Get("leaks")).Array()) == 0 })
}

func TestHelpersAndWindowsThatASessionLeftAreNoLeaks(t *testing.T) {
	w := newWorld(t)
	w.bareScreen()
	w.leave(
		`printf 'protocol=https\nhost=example.com\nusername=made\npassword=up\n\n' | git credential-cache store`,
		`mkdir -m 700 ~/.gnupg; dirmngr --daemon >/dev/null 2>&1`,
		detached("xmessage hello"),
		detached(nodeServer(4411, "")),
	)
	w.awaitPort(4411, "leaked", "true")
	for name, want := range map[string]string{"git": "it is no leak", "dirmngr": "it is no leak", "xmessage": "It has a window or a terminal"} {
		pid := w.pidOf(name)
		eventually(t, "the question about "+name+" to say: "+want, func() bool {
			question, _, _ := w.try("pitwall", "kill", strconv.Itoa(pid))
			return strings.Contains(question, want)
		})
		if system.StartToken(pid) == "" {
			t.Errorf("%s ended with no answer to the question, want it to run", name)
		}
	}
	if leaks := w.ownLeaks(w.json("system").Get("leaks")); len(leaks.Array()) != 1 {
		t.Errorf("got the leaks %s, want only the server on :4411", leaks)
	}
}

func TestADevServerUnderNpmIsEndedAtTheFirstClick(t *testing.T) {
	w := newWorld(t)
	w.write("package.json", `{"scripts": {"dev": "node server.js"}}`)
	w.write("server.js", "require('net').createServer().listen(4413)")
	w.tray()
	w.leave(detached("npm run --no-update-notifier dev"))
	w.awaitPort(4413, "leaked", "true")
	leak := w.awaitLeak("node")
	if result := w.click(leak); !result.Done || len(leak.Processes) < 2 {
		t.Errorf("a click on %+v gave %+v, want npm and its server ended", leak, result)
	}
}

func TestAServerInADetachedMultiplexerIsALeakUntilATerminalIsAttached(t *testing.T) {
	w := newWorld(t)
	w.write("server.js", "require('net').createServer().listen(+process.argv[2])")
	must(t, os.Mkdir(w.path("~/screens"), 0o700))
	w.env = append(w.env, "SCREENDIR="+w.path("~/screens"))
	w.run("tmux", "-L", "users", "new", "-d", "node server.js 4420")
	time.Sleep(2 * time.Second) // The user's own pane started during no command.
	session := w.leave(
		`tmux -L own new -d -s a 'node server.js 4421'`,
		`tmux -L own new -d -s b bash && tmux -L own send-keys -t b 'node server.js 4422' Enter`,
		`tmux -L users new -d -s c 'node server.js 4423'`, // It gets none of the session's variables.
		`screen -dmS d node server.js 4424`,
	)
	for _, port := range []int{4421, 4422, 4423, 4424} {
		if row := w.awaitPort(port, "leaked", "true"); row.Get("session").Str != session {
			t.Errorf("got %s, want a leak of %s", row, session)
		}
	}
	w.tray()
	w.awaitLeak("node")
	if leaks := w.leaks(); len(leaks) != 4 || slices.ContainsFunc(leaks, func(leak state.Leak) bool { return leak.Doubt == "" }) {
		t.Errorf("the tray has %+v, want the four, each ended only after a question", leaks)
	}

	w.run("tmux", "-L", "terminal", "new", "-d", "TMUX= tmux -L own attach -t a", ";", "new", "-d", "screen -r d")
	eventually(t, "the tray to see the two terminals", func() bool { return len(w.leaks()) == 2 })
	for port, want := range map[int]string{4420: "false", 4421: "false", 4422: "true", 4423: "true", 4424: "false"} {
		w.awaitPort(port, "leaked", want)
	}
	wantAll(t, "the kill", w.pitwall("kill", ":4422", "--yes"), "It runs in a detached terminal", ":4422 is free.")
}

func TestTheThreadsGuardsPortIsLabelledAndNotOffered(t *testing.T) {
	w := newWorld(t)
	w.pitwall("connect")
	unguarded := w.connected()
	unguarded.turn("hello")
	if row := w.json("ports").Get(fmt.Sprintf("#(pid==%d)", unguarded.pid)); row.Exists() {
		t.Errorf("with the guard off the session has %s, want no port", row)
	}
	w.pitwall("guard", "threads", "on")
	term := w.connected()
	var row gjson.Result
	eventually(t, "the session to listen", func() bool {
		row = w.json("ports").Get(fmt.Sprintf("#(pid==%d)", term.pid))
		return row.Exists()
	})
	if row.Get("killable").Bool() || row.Get("refusal").Str != words.RefusedSessionPort || row.Get("addresses.0").Str != "127.0.0.1" {
		t.Errorf("got %s, want a loopback port that is refused with %q", row, words.RefusedSessionPort)
	}
	_, refusal, err := w.try("pitwall", "kill", ":"+row.Get("port").String(), "--yes", "--force")
	if err == nil || !strings.Contains(refusal, words.RefusedSessionPort) || system.StartToken(term.pid) == "" {
		t.Errorf("kill gave %v, %q; want it refused, and the session alive", err, refusal)
	}
	wantAll(t, "ports", w.pitwall("ports"), "the session's own port")
}

const doubtLikely = "It started in an ended session's folder during one of its commands, but may be your own."
