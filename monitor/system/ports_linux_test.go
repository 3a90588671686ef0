package system

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestAListenerOnBothFamiliesIsOneRow(t *testing.T) {
	b := newBench(t)
	addresses, want := "127.0.0.1:0", []string{"127.0.0.1"}
	if probe, err := net.Listen("tcp", "[::1]:0"); err == nil {
		probe.Close()
		addresses, want = addresses+" '[::1]:same'", append(want, "::1")
	}
	b.run("exec node server " + addresses)
	id, port := b.started("server")
	rows := b.ports(port)
	if len(rows) != 1 || rows[0].ProcessID != id || !slices.Equal(rows[0].Addresses, want) || time.Since(rows[0].StartedAt).Abs() > time.Minute {
		t.Errorf("rows: %+v, want one, of a process that has just started, on %v", rows, want)
	}

	// Where there is no netlink the sockets come from /proc, and macOS gets them from lsof.
	b.leave("client", fmt.Sprint("node client dial=127.0.0.1:", port))
	summary := func(all []*socket) (lines []string) {
		for _, one := range all {
			if int(one.local.Port()) == port && one.listening {
				lines = append(lines, "listens on "+one.local.String())
			} else if int(one.remote.Port()) == port {
				lines = append(lines, one.local.String()+" is connected to "+one.remote.String())
			}
		}
		slices.Sort(lines)
		return lines
	}
	fromNetlink, err := socketTable(allSockets)
	b.must(err)
	fromProc, err := procSockets()
	b.must(err)
	others := map[string][]*socket{"/proc": fromProc}
	if out, err := exec.Command("lsof", "-nPw", lsofFields, fmt.Sprint("-iTCP:", port)).Output(); err == nil {
		others["lsof"] = parseLsof(string(out))
	}
	for source, all := range others {
		if got, want := summary(all), summary(fromNetlink); !slices.Equal(got, want) || len(got) != len(rows[0].Addresses)+1 {
			t.Errorf("%s has %q, want netlink's %q: each listener and the client", source, got, want)
		}
	}

	under, err := ListenersUnder(t.Context(), b.dir)
	beside, besideErr := ListenersUnder(t.Context(), b.dir[:len(b.dir)-1])
	if err != nil || besideErr != nil || len(under) != 1 || under[0].Port != port || len(beside) > 0 {
		t.Errorf("under the folder %+v, %v; beside it %+v, %v; want only the server's port under it, and nothing beside it", under, err, beside, besideErr)
	}
}

func TestAHostileNameStaysTextAndSecretsAreMasked(t *testing.T) {
	b := newBench(t)
	token := "ghp_" + strings.Repeat("aB3", 12)
	b.run(`exec ./a\)* ` + token + ` 127.0.0.1:0`)
	id, port := b.started(token)
	question, err := b.scan().Ask(state.KillTarget{Port: port})
	row := b.row(id)
	if shown := question.Text + question.Lines[0] + row.Command; err != nil || row.Name != "a) b" || strings.ContainsAny(shown, "\x1b\n") || strings.Contains(shown, token) {
		t.Errorf("named %q, asked %q, %v; want the name “a) b”, with no control characters and no token", row.Name, shown, err)
	}
}

func TestAlive(t *testing.T) {
	child := exec.Command("sleep", "300")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	defer child.Wait() //nolint:errcheck // It is killed.
	pid, now := child.Process.Pid, time.Now()
	stat, _ := os.ReadFile(procPath(pid, "stat"))
	start := strings.Fields(string(stat))[21]
	if !alive(pid, start, time.Time{}) || !alive(pid, "", now) || alive(pid, start+"0", now) || alive(pid, "", now.Add(-time.Hour)) || alive(0, "", now) {
		t.Error("a running process, or a reused pid, is misjudged; want only the running one alive")
	}
	_ = child.Process.Kill()
	newBench(t).until("a zombie to count as ended", func() bool { return !alive(pid, start, now) })
}

// An app that starts from the Finder or at login has a short PATH, and once called gh "not installed".
func TestMemoryAgreesWithTheKernel(t *testing.T) {
	info, _ := os.ReadFile("/proc/meminfo")
	var total, sum uint64
	_, _ = fmt.Sscanf(string(info), "MemTotal: %d", &total)
	memory, err := ReadRAM(t.Context())
	for _, part := range memory.Parts {
		sum += part.Bytes
	}
	if err != nil || memory.Total != total<<10 || sum != memory.Total || memory.Used == 0 || memory.Used >= memory.Total {
		t.Errorf("the kernel has %d kB, and we have %+v, %v; want the same total, parts that add up to it, and some of it used", total, memory, err)
	}
}

func FuzzProcFiles(f *testing.F) {
	f.Add("7 (a) b) S 1 7 7 0 -1 4194560 0 0 0 0 0 0 0 0 20 0 1 0 1234 5 6 7")
	f.Add("   0: 0100007F:10E1 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 4242 1")
	f.Fuzz(func(t *testing.T, text string) {
		if p, runs := parseStat([]byte(text)); runs && !strings.Contains(text, "("+p.name+")") {
			t.Errorf("named %q, want the name between the brackets", p.name)
		}
		for _, one := range parseSockets(text) {
			if !one.local.IsValid() {
				t.Errorf("got the address %v, want a valid one", one.local)
			}
		}
		joinSockets(parseLsof(text))
		attributes([]byte(text))
		parseUnixConnections(text)
		parseProcArgs([]byte(text))
		parseMarks([]string{"TMUX=" + text}, claudeOnly)
		containerOn(text, 80)
	})
}

func BenchmarkAlive(b *testing.B) {
	start := StartToken(os.Getpid())
	for b.Loop() {
		alive(os.Getpid(), start, time.Time{})
	}
}

func BenchmarkScanOf500Processes(b *testing.B) {
	bench := newBench(b)
	bench.run(`exec 3</dev/null 4<&3 5<&3 6<&3 7<&3 8<&3 9<&3; for i in $(seq 500); do sleep 300 & done; node last 127.0.0.1:0`)
	_, port := bench.started("last")
	b.Run("leaks", func(b *testing.B) {
		for b.Loop() {
			bench.leaks()
		}
	})
	b.Run("look", func(b *testing.B) {
		watch := bench.scan().Watch()
		for b.Loop() {
			watch.Look()
		}
	})
	b.Run("ports", func(b *testing.B) {
		for b.Loop() {
			bench.ports(port)
		}
	})
}

func alive(pid int, start string, startedAt time.Time) bool {
	return Alive(client.Entry{PID: pid, Start: start, StartedAt: startedAt})
}
