package system

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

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
		t.Errorf("rows: %+v", rows)
	}

	fromProc, err := procSockets()
	table, tableErr := socketTable()
	for inode, one := range table {
		if one.port == port && fromProc[inode] != one || err != nil || tableErr != nil {
			t.Errorf("netlink has %+v, %v, and /proc %+v, %v", one, tableErr, fromProc[inode], err)
		}
	}

	// macOS gets its sockets from lsof, so where that is installed it has to agree.
	if out, err := exec.Command("lsof", "-nPw", fmt.Sprint("-iTCP:", port), "-sTCP:LISTEN", "-Fptn").Output(); err == nil {
		if found := parseLsof(string(out)); len(found) != len(want) || found[0] != (socket{id.PID, port, want[0]}) {
			t.Errorf("lsof: %+v", found)
		}
	}

	under, err := ListenersUnder(t.Context(), b.dir)
	beside, besideErr := ListenersUnder(t.Context(), b.dir[:len(b.dir)-1])
	if err != nil || besideErr != nil || len(under) != 1 || under[0].Port != port || len(beside) > 0 {
		t.Errorf("under the folder %+v, %v; beside it %+v, %v", under, err, beside, besideErr)
	}
}

func TestAHostileNameStaysTextAndSecretsAreMasked(t *testing.T) {
	b := newBench(t)
	token := "ghp_" + strings.Repeat("aB3", 12)
	b.run(`exec ./a\)* ` + token + ` 127.0.0.1:0`)
	id, port := b.started(token)
	question, err := b.scan().Ask(t.Context(), state.KillTarget{Port: port})
	row := b.row(id)
	if shown := question.Text + question.Lines[0] + row.Command; err != nil || row.Name != "a) b" || strings.ContainsAny(shown, "\x1b\n") || strings.Contains(shown, token) {
		t.Errorf("named %q, asked %q, %v", row.Name, shown, err)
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
	if !Alive(pid, start, time.Time{}) || !Alive(pid, "", now) || Alive(pid, start+"0", now) || Alive(pid, "", now.Add(-time.Hour)) || Alive(0, "", now) {
		t.Error("a running process, or a reused pid, is misjudged")
	}
	_ = child.Process.Kill()
	newBench(t).until("a zombie to count as ended", func() bool { return !Alive(pid, start, now) })
}

// An app that starts from the Finder or at login has a short PATH, and once called gh "not installed".
func TestCommandFindsProgramsBeyondPathAndDropsTheSessionsMarks(t *testing.T) {
	home := t.TempDir()
	bin := filepath.Join(home, ".local", "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("/bin/sh", filepath.Join(bin, "some-tool")); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": home, "PATH": "/nowhere", varSession: "s", varClaudePID: "1", "CLAUDECODE": "1", "CLAUDE_CONFIG_DIR": "kept"} {
		t.Setenv(name, value)
	}
	out, err := Command(t.Context(), "some-tool", "-c", `some-tool -c 'echo $CLAUDECODE$CLAUDE_PID$CLAUDE_CODE_SESSION_ID$CLAUDE_CONFIG_DIR'`).Output()
	if string(out) != "kept\n" || err != nil {
		t.Errorf("printed %q, %v", out, err)
	}
	if _, err := LookPath("no-such-tool"); err == nil {
		t.Error("found a program that does not exist")
	}
}

func TestMemoryAgreesWithTheKernel(t *testing.T) {
	info, _ := os.ReadFile("/proc/meminfo")
	var total, sum uint64
	_, _ = fmt.Sscanf(string(info), "MemTotal: %d", &total)
	memory, err := Memory(t.Context())
	for _, part := range memory.Parts {
		sum += part.Bytes
	}
	if err != nil || memory.Total != total<<10 || sum != memory.Total || memory.Used == 0 || memory.Used >= memory.Total {
		t.Errorf("the kernel has %d kB, and we have %+v, %v", total, memory, err)
	}
}

func FuzzProcFiles(f *testing.F) {
	f.Add("7 (a) b) S 1 7 7 0 -1 4194560 0 0 0 0 0 0 0 0 20 0 1 0 1234 5 6 7")
	f.Add("   0: 0100007F:10E1 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 4242 1")
	f.Fuzz(func(t *testing.T, text string) {
		if p, runs := parseStat([]byte(text)); runs && !strings.Contains(text, "("+p.name+")") {
			t.Errorf("named %q", p.name)
		}
		for _, one := range parseSockets(text) {
			if net.ParseIP(one.address) == nil {
				t.Errorf("address %q", one.address)
			}
		}
		parseLsof(text)
		parseProcArgs([]byte(text))
		parseMarks([]string{"TMUX=" + text})
		containerOn(text, 80)
	})
}

func BenchmarkAlive(b *testing.B) {
	start := StartToken(os.Getpid())
	for b.Loop() {
		Alive(os.Getpid(), start, time.Time{})
	}
}

func BenchmarkScanOf500Processes(b *testing.B) {
	bench := newBench(b)
	bench.run(`exec 3</dev/null 4<&3 5<&3 6<&3 7<&3 8<&3 9<&3; for i in $(seq 500); do sleep 300 & done; node last 127.0.0.1:0`)
	_, port := bench.started("last")
	b.Run("leaks", func(b *testing.B) {
		for b.Loop() {
			bench.scan().Leaks(b.Context())
		}
	})
	b.Run("ports", func(b *testing.B) {
		for b.Loop() {
			bench.ports(port)
		}
	})
}
