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

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func TestKillEndsOnlyWhatTheQuestionNamed(t *testing.T) {
	b := newBench(t)
	b.run("node neighbour & node server 127.0.0.1:0 &")
	neighbour, _ := b.started("neighbour")
	server, port := b.started("server")

	question, err := b.scan().Ask(state.KillTarget{Port: port})
	if want := fmt.Sprintf("Kill node on :%d in %s?", port, words.Path(b.dir)); err != nil || question.Text != want || !slices.Equal(question.Order.Processes, []state.ProcessID{server}) {
		t.Fatalf("asked %+v, %v; want %q about the server alone", question, err, want)
	}
	result := b.kill(false, question.Order.Processes...)
	if !result.Done || result.Text != fmt.Sprintf("Ended node. :%d is free.", port) || Runs(server) || !Runs(neighbour) {
		t.Errorf("%+v; the neighbour in its group runs: %t, want the server ended, its port free and the neighbour running", result, Runs(neighbour))
	}
	if _, err := b.scan().Ask(state.KillTarget{Port: port}); err == nil || !strings.Contains(err.Error(), "nothing listens") {
		t.Errorf("asking again: %v, want “nothing listens”", err)
	}
}

// A row that was drawn a while ago may name a pid that has been reused since.
func TestKillSparesALaterHolderOfThePID(t *testing.T) {
	b := newBench(t)
	server, _ := b.orphan("server")
	earlier := state.ProcessID{PID: server.PID, Start: server.Start - 1}
	b.must((&process{ProcessID: earlier}).signal(true))
	if result := b.kill(true, earlier); result.Text != alreadyEnded || !Runs(server) {
		t.Errorf("%+v; the server runs: %t, want it spared as already ended", result, Runs(server))
	}
}

func TestKillNeedsASecondOrderToForce(t *testing.T) {
	b := newBench(t)
	b.run("exec node server 127.0.0.1:0 ignores-term")
	server, _ := b.started("server")
	force := b.next(b.order(b.ask(state.KillTarget{PID: server.PID}).Order), state.KillStepForce)
	if !slices.Equal(force.Order.Processes, []state.ProcessID{server}) || !Runs(server) {
		t.Fatalf("after TERM it asks %+v, and the server runs: %t; want a question about the running server", force, Runs(server))
	}
	if want := "node is still running 3 s after TERM."; force.Reason != want || force.Label != "Force kill" {
		t.Errorf("got the reason %q and the label %q, want %q and Force kill", force.Reason, force.Label, want)
	}

	b.Survivors = force.Order.Processes
	if got := b.ask(state.KillTarget{Processes: b.Survivors}); got.Step != state.KillStepForce || got.Reason != force.Reason {
		t.Errorf("asking about the survivors gave %+v, want %+v", got, force)
	}
	if got := b.ask(state.KillTarget{PID: server.PID}); got.Step != state.KillStepTerm || got.Order.Force {
		t.Errorf("asking by pid gave %+v, want to begin with TERM", got)
	}

	if result := b.order(force.Order); !result.Done || !strings.HasSuffix(result.Text, "is free.") {
		t.Errorf("after KILL got %+v, want it done and the port free", result)
	}
}

func TestKillOffersTheSupervisorThatUndidIt(t *testing.T) {
	b := newBench(t)
	supervisor := b.run(`exec npm -c 'node first 127.0.0.1:0; read pid port <first; while :; do node again 127.0.0.1:$port; done'`)
	server, port := b.started("first")
	question := b.next(b.kill(false, server), state.KillStepSupervisor)
	if question.Order.Processes[0].PID != supervisor || question.Order.Force || !strings.Contains(question.Reason, "npm (pid") {
		t.Fatalf("asked %+v, want TERM for npm, pid %d", question, supervisor)
	}
	if result := b.order(question.Order); !result.Done || len(b.ports(port)) > 0 {
		t.Errorf("after the supervisor got %+v, want it done and the port free", result)
	}
}

func TestTheQuestionAboutASupervisorWaitsForThePortOfASlowServer(t *testing.T) {
	b := newBench(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	b.must(err)
	b.must(listener.Close())
	b.run(fmt.Sprintf(`exec npm -c 'while :; do node server slow %s; done'`, listener.Addr()))
	server, port := b.started("server")
	question := b.next(b.kill(false, server), state.KillStepSupervisor)
	if want := words.Ports([]int{port}); !strings.Contains(question.Text, want) {
		t.Errorf("asked %q, want it to name %s", question.Text, want)
	}
}

// Were one of them a step of the target, --yes or --force would answer it.
func TestEveryLaterQuestionAboutASupervisorIsOfItsStep(t *testing.T) {
	b := newBench(t)
	b.run("exec node supervisor ignores-term")
	supervisor, _ := b.started("supervisor")
	unaccepted := state.KillOrder{Processes: []state.ProcessID{supervisor}, Supervisor: true}
	again := b.next(b.order(unaccepted), state.KillStepSupervisor)
	force := b.next(b.order(again.Order), state.KillStepSupervisor)
	if again.Order.Force || !force.Order.Force {
		t.Errorf("got the orders %+v and %+v, want TERM and then KILL", again.Order, force.Order)
	}
}

func TestASharedPortHasARowForEachHolderAndIsNotFreeUntilAllEnd(t *testing.T) {
	b := newBench(t)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	b.must(err)
	defer listener.Close()
	file, err := listener.File()
	b.must(err)
	defer file.Close()
	worker := exec.CommandContext(t.Context(), "sleep", "300")
	worker.ExtraFiles = []*os.File{file}
	b.must(worker.Start())
	go func() { _ = worker.Wait() }()

	rows := b.ports(listener.Addr().(*net.TCPAddr).Port) //nolint:errcheck // It is TCP.
	if len(rows) != 2 {
		t.Fatalf("rows: %+v, want one for each of the two holders", rows)
	}
	question, err := b.scan().Ask(state.KillTarget{Port: rows[0].Port})
	if err != nil || len(question.Order.Processes) != 1 || question.Order.Processes[0].PID != worker.Process.Pid {
		t.Fatalf("asked %+v, %v; want a question about the worker alone", question, err)
	}
	if result := b.kill(false, question.Order.Processes...); result.Done || !strings.Contains(result.Text, fmt.Sprintf("still held by system.test (pid %d)", os.Getpid())) {
		t.Errorf("got %+v, want the port still held by this test", result)
	}
}

func TestWhatIsNeverOffered(t *testing.T) {
	b := newBench(t)
	b.run("gnome-shell shell & docker-proxy proxy &", of("gone"), byDead)
	shell, _ := b.started("shell")
	proxy, _ := b.started("proxy")
	outsider := exec.CommandContext(t.Context(), "sh", "-c", "sleep 60 >/dev/null 2>&1 & echo $!")
	out, err := outsider.Output()
	b.must(err)
	var stray int
	_, _ = fmt.Sscan(string(out), &stray)
	defer syscall.Kill(stray, syscall.SIGKILL) //nolint:errcheck // It would end by itself.

	for pid, want := range map[int]string{shell.PID: words.RefusedDesktop, proxy.PID: words.RefusedForwarder, stray: words.RefusedInDemo} {
		scan := b.scan()
		_, err := scan.Kill(state.KillOrder{Processes: []state.ProcessID{scan.byPID[pid].ProcessID}, Force: true})
		if err == nil || !strings.Contains(err.Error(), want) || StartToken(pid) == "" {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if leaks := b.leaks(); len(leaks) > 0 {
		t.Errorf("what cannot be killed is leaked: %+v, want no leaks", leaks)
	}

	// These are not the test's own, so it only asks.
	b.Demo = false
	refusals := map[int]string{os.Getppid(): words.RefusedAncestor, os.Getpid(): words.RefusedPitwall}
	refusals[1] = words.RefusedFirst
	if os.Geteuid() == 0 {
		other := exec.CommandContext(t.Context(), "sleep", "60")
		other.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		b.must(other.Start())
		go func() { _ = other.Wait() }()
		refusals[other.Process.Pid] = words.RefusedOtherUser

		contained := exec.CommandContext(t.Context(), "sleep", "60")
		contained.Env, contained.SysProcAttr = []string{of("boxed"), byDead}, &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID}
		if contained.Start() == nil { // A container may not allow it.
			go func() { _ = contained.Wait() }()
			b.Live, refusals[contained.Process.Pid] = []Session{{ID: "boxed"}}, words.RefusedElsewhere
		}
	}
	for pid, want := range refusals {
		if _, err := b.scan().Ask(state.KillTarget{PID: pid}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// Killing Docker's forwarder does not free the port, or forces Docker to restart.
func TestAForwardedPortNamesItsContainer(t *testing.T) {
	b := newBench(t)
	b.run("exec docker-proxy proxy 127.0.0.1:0")
	_, port := b.started("proxy")
	script := fmt.Sprintf("#!/bin/sh\necho 'cache 6379/tcp'; echo 'shop-db 0.0.0.0:%d->5432/tcp'\n", port)
	b.must(os.WriteFile(filepath.Join(b.dir, "docker"), []byte(script), 0o700))
	b.must(os.Symlink("docker", filepath.Join(b.dir, "podman")))
	t.Setenv("PATH", b.dir)
	if _, err := b.scan().Ask(state.KillTarget{Port: port}); err == nil || !strings.Contains(err.Error(), "`docker stop shop-db`") {
		t.Errorf("got %v, want the command that stops shop-db", err)
	}
}

func TestTheQuestionSaysWhenASessionWouldEnd(t *testing.T) {
	b := newBench(t)
	claude := b.run("exec node claude-note")
	b.Live = []Session{{ID: "now", Name: "shop", PID: claude}}
	question, err := b.scan().Ask(state.KillTarget{PID: claude})
	if err != nil || question.Warning != "This ends the live Claude session “shop”." {
		t.Errorf("asked %+v, %v; want a warning that the session shop ends", question, err)
	}
}

func TestEndTreeEndsEveryDescendantAndNothingElse(t *testing.T) {
	b := newBench(t)
	top := b.run(`sh -c 'node deep ignores-term; :' & node near; :`)
	deep, _ := b.started("deep")
	near, _ := b.started("near")
	stranger, _ := b.orphan("stranger")
	if err := EndTree(t.Context(), top); err != nil || Runs(deep) || Runs(near) {
		t.Errorf("%v; deep runs: %t, near runs: %t; want both ended", err, Runs(deep), Runs(near))
	}
	if err := EndTree(t.Context(), stranger.PID); err == nil || !Runs(stranger) {
		t.Errorf("it took on a process that is no descendant: %v, want an error and the process running", err)
	}
}

func TestTermGoesToTheRootAndOnlyThenToWhatItLeaves(t *testing.T) {
	b := newBench(t)
	root, _ := b.leave("root", "node root logs-term child=worker", of("gone"), byDead)
	worker, _ := b.started("worker")
	result := b.kill(false, worker, root)
	got, _ := os.ReadFile(filepath.Join(b.dir, "terms"))
	if want := "root got TERM\nroot ends\nworker got TERM\nworker ends\n"; string(got) != want || !result.Done {
		t.Errorf("got %+v after\n%swant it done after\n%s", result, got, want)
	}
}

func TestWorkersGetTermWhenTheirRootWaitsForThem(t *testing.T) {
	b := newBench(t)
	root, _ := b.leave("root", "node root child=worker ignores-term", of("gone"), byDead)
	worker, _ := b.started("worker")
	force := b.next(b.kill(false, root, worker), state.KillStepForce)
	if !slices.Equal(force.Order.Processes, []state.ProcessID{root}) || Runs(worker) {
		t.Errorf("asked %+v, and the worker runs: %t; want only the root to survive", force, Runs(worker))
	}
}

func TestASessionsOwnPortIsLabelledAndNotOffered(t *testing.T) {
	b := newBench(t)
	claude, port := b.orphan("session")
	b.Live = []Session{{ID: "now", Name: "shop", PID: claude.PID}}
	if rows := b.ports(port); len(rows) != 1 || rows[0].Refusal != words.RefusedSessionPort {
		t.Errorf("got %+v, want one row with %q", rows, words.RefusedSessionPort)
	}
	if _, err := b.scan().Ask(state.KillTarget{Port: port}); err == nil || !strings.Contains(err.Error(), words.RefusedSessionPort) {
		t.Errorf("asking by port gave %v, want %q", err, words.RefusedSessionPort)
	}
	if got, want := b.ask(state.KillTarget{PID: claude.PID}).Text, "Kill node in "+words.Path(b.dir)+"?"; got != want {
		t.Errorf("asking by pid gave %q, want %q", got, want)
	}
}

func TestWhatTheModRunsDoesNotShieldItsSession(t *testing.T) {
	b := newBench(t)
	shell, err := os.ReadFile("/bin/sh")
	b.must(err)
	b.must(os.WriteFile(filepath.Join(b.dir, "pitwall"), shell, 0o700))
	for command, want := range map[string]string{"bridge": "", "statusline": "", "tray": words.RefusedAncestor} {
		b.must(os.WriteFile(filepath.Join(b.dir, command), []byte(DemoMark()+" node under-"+command+"; :"), 0o600))
		parent := b.run("env -u " + varDemo + " ./pitwall " + command + "; :")
		b.started("under-" + command)
		scan := b.scan()
		if got := scan.refusal(scan.byPID[parent]); got != want {
			t.Errorf("above `pitwall %s` got the refusal %q, want %q", command, got, want)
		}
	}
}
