package system

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/shirou/gopsutil/v3/host"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var claudeOnly = []client.Client{new(claude.Client)}

func TestActivityMonitorsFigures(t *testing.T) {
	const page = 16384
	got := parseVMStat(1000*page, `Mach Virtual Memory Statistics: (page size of 16384 bytes)
Pages free:                               40.
Pages wired down:                        150.
Pages purgeable:                          20.
"Translation faults":              987654321.
File-backed pages:                       200.
Anonymous pages:                         420.
Pages stored in compressor:              700.
Pages occupied by compressor:            180.
`)
	want := []state.RAMPart{
		{Name: "App", Bytes: 400 * page, InUse: true}, {Name: "Wired", Bytes: 150 * page, InUse: true}, {Name: "Compressed", Bytes: 180 * page, InUse: true},
		{Name: "Cached files", Bytes: 220 * page}, {Name: "Free", Bytes: 50 * page},
	}
	if diff := cmp.Diff(want, got.Parts); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMacProcessArguments(t *testing.T) {
	program, args, environ := parseProcArgs([]byte("\x03\x00\x00\x00/bin/node\x00\x00\x00\x00node\x00\x00a=b\x00CLAUDE_PID=7\x00TMUX=/a,b,12,0\x00\x00"))
	if mark := parseMarks(environ, claudeOnly); program != "/bin/node" || !slices.Equal(args, []string{"node", "", "a=b"}) || *mark != (marks{claude: 7, tmux: 12, tmuxSocket: "/a,b", wiped: true}) {
		t.Errorf("got %q %q %+v, want /bin/node with three arguments, and the marks of Claude Code and tmux", program, args, mark)
	}
}

// The text is written from lsof's manual and its source for macOS; it is no recording.
func TestMacSocketsAreJoinedToTheirClients(t *testing.T) {
	n := joinSockets(parseLsof(strings.ReplaceAll(
		"p10 f5 tIPv6 d0xa1 n*:5432 TST=LISTEN TQR=0 f6 tunix d0xb1 n/tmp/.s.PGSQL.5432 "+
			"p11 f7 tIPv6 d0xa2 n[::1]:5432->[::1]:50001 TST=ESTABLISHED "+
			"p12 f7 tunix d0xb2 n/tmp/.s.PGSQL.5432 f8 tIPv4 d0xa4 n127.0.0.1:5432->127.0.0.1:50002 TST=CLOSE_WAIT "+
			"p13 f7 tunix d0xb5 n/tmp/.s.PGSQL.5432 "+
			"p20 f3 tIPv6 d0xa3 n[::1]:50001->[::1]:5432 TST=ESTABLISHED "+
			"p21 f3 tunix d0xb3 n->0xb2 f4 tunix d0xb4 n->(none) p22 f3 tunix d0xb3 n->0xb2 ", " ", "\n")))
	var got []string
	for _, c := range n.connections {
		got = append(got, fmt.Sprint(c.listener.pids, " through ", c.accepted.pids, " serves ", c.clients))
	}
	if want := []string{"[10] through [11] serves [20]", "[10] through [12] serves [21 22]", "[10] through [13] serves []"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSessionsElsewhereAreLabelled(t *testing.T) {
	for _, c := range [][3]string{
		{"/home/dev/.claude", "", ""},
		{"/home/dev/.claude", "linux:0123:pid:[1]", "container"},
		{`\\wsl$\Ubuntu\home\dev\.claude`, "linux:0123:pid:[1]", "WSL"},
		{`\\WSL.localhost\Ubuntu\home\dev\.claude`, "", "WSL"},
	} {
		if got := Elsewhere(client.Entry{Main: client.File{Account: c[0]}, Domain: c[1]}); got != c[2] {
			t.Errorf("%q: got %q, want %q", c, got, c[2])
		}
	}
	var list []byte
	for _, letter := range []byte("Ubuntu-24.04\r\ndocker-desktop\r\nDebian\r\n") {
		list = append(list, letter, 0)
	}
	if got := distributions(list); !slices.Equal(got, []string{"Ubuntu-24.04", "Debian"}) {
		t.Errorf("distributions: %q, want Ubuntu-24.04 and Debian", got)
	}
}

func TestContainerOfAPort(t *testing.T) {
	const list = "dns 0.0.0.0:53->53/udp\ninner 80/tcp\nweb 0.0.0.0:8080->80/tcp, [::]:9000-9002->9000-9002/tcp\n"
	for port, want := range map[int]string{53: "", 80: "", 8080: "web", 9001: "web", 9003: ""} {
		if got := containerOn(list, port); got != want {
			t.Errorf(":%d is %q's, want %q's", port, got, want)
		}
	}
}

func TestTemperatureIsTheProcessorsOrElseTheHottest(t *testing.T) {
	sensors := []host.TemperatureStat{
		{SensorKey: "unplugged", Temperature: 127}, {SensorKey: "acpitz", Temperature: 40}, {SensorKey: "nvme_composite", Temperature: 70},
		{SensorKey: "coretemp_core_0", Temperature: 51}, {SensorKey: "coretemp_core_1", Temperature: 54},
	}
	if hottest(sensors[:1]) != nil || *hottest(sensors[:3]) != 70 || *hottest(sensors) != 54 {
		t.Errorf("got %v, %v, %v; want nil, 70 and 54", hottest(sensors[:1]), *hottest(sensors[:3]), *hottest(sensors))
	}
}

func TestTheSessionsWindowAmongATerminalsMany(t *testing.T) {
	chain := []*process{{ProcessID: state.ProcessID{PID: 9}, marks: &marks{}}, {ProcessID: state.ProcessID{PID: 5}}, {ProcessID: state.ProcessID{PID: 2}}}
	windows := []window{{1, 2, "the editor that opened the terminal"}, {2, 5, "~/blog"}, {3, 5, "✳ cart tax fix"}, {4, 7, "shop"}}
	for _, c := range []struct {
		title, project string
		named          uint32
		want           uintptr
	}{{"cart tax…", "shop", 0, 3}, {"", "blog", 0, 2}, {"cart tax fix", "shop", 2, 2}, {"other", "shop", 1, 0}} {
		chain[0].marks.window = c.named
		if got, _ := pickWindow(windows, chain, &state.Session{Title: c.title, Project: c.project}); got != c.want {
			t.Errorf("%+v: picked %d, want %d", c, got, c.want)
		}
	}
}
