package doctor

import (
	"io/fs"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestTheDoctorComparesVersionsAsNumbers(t *testing.T) {
	for version, want := range map[string]state.Health{"2.1.99": state.Healthy, claude.Newest: state.Healthy, "2.1.1000": state.HealthNote, "": state.HealthNote} {
		var f findings
		if f.claudeVersion(version); f[0].health != want {
			t.Errorf("%q: got %+v, want %s", version, f, want)
		}
	}
}

func TestTheDoctorPassesOnWhyAConnectionIsBroken(t *testing.T) {
	var f findings
	checkConnections(t.Context(), &state.Snapshot{Accounts: []state.Account{{Connection: state.Connection{Level: state.ConnectLight, Trouble: "Another tool took the status line."}}}}, &f)
	if len(f) != 1 || f[0].health != state.HealthFault || !strings.Contains(f[0].remedy, "Another tool") {
		t.Errorf("got %+v, want one fault whose remedy is the trouble", f)
	}
}

func TestOnlyNumbersAndWhatIsMarkedReachAReport(t *testing.T) {
	failure := &fs.PathError{Op: "open", Path: "/home/ada/shop", Err: syscall.Errno(2)}
	got := say("%s, %s, %s, %d, %s: %s", "a title", version("2.1.3"), version("2.1.3 of ada"), 7, public("ours"), failure)
	if want := "…, 2.1.3, …, 7, ours: … (" + failure.Err.Error() + ")"; got.public != want {
		t.Errorf("got %q, want %q", got.public, want)
	}
	if want := "a title, 2.1.3, 2.1.3 of ada, 7, ours: " + failure.Error(); got.full != want {
		t.Errorf("got %q, want %q", got.full, want)
	}
}

func TestATraceKeepsItsCallsAndLosesItsFolders(t *testing.T) {
	trace := "panic: bad line in /home/ada/x.y(z) /home/ada/plan.go:1\n\n" + string(debug.Stack())
	for name, text := range map[string]string{"a crash": trace, "the log": redact.Line(trace, 2000)} {
		got := strings.Join(frames(text), "\n")
		if !strings.Contains(got, "doctor."+t.Name()+" doctor_test.go:") || strings.Contains(got, "/") || strings.Contains(got, "plan.go") {
			t.Errorf("from %s got\n%s\nwant this test among the calls, and no folder or panic's value", name, got)
		}
	}
}
