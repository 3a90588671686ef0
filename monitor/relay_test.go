//go:build unix

package monitor

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A phone stands for ntfy, and keeps all that it is sent.
type phone struct {
	mu     sync.Mutex
	status int
	got    []string
}

func (p *pit) phone() *phone {
	f := &phone{status: http.StatusOK}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		f.got = append(f.got, r.Header.Get("Title")+" | "+string(body))
		w.WriteHeader(f.status)
		fmt.Fprint(w, `{"event":"message"}`)
	}))
	p.t.Cleanup(server.Close)
	p.set("alerts.ntfy_url", server.URL+"/hush-topic")
	return f
}

func (f *phone) received() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return strings.Join(f.got, "\n")
}

func (f *phone) answer(status int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.status = status
}

// asking starts a session that waits for permission, and lets its alert go out.
func (p *pit) asking(project string) *racer {
	r := p.racer(project)
	r.Prompt("ship the private plans")
	r.Use("Bash", scribe.Object{"command": "git push $(touch pwned)"})
	r.is("waiting")
	p.status()
	p.pass(10 * time.Second)
	return r
}

func (p *pit) eventually(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if p.status(); time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestOnlyAnUnansweredAlertReachesThePhoneAndOnlyOnce(t *testing.T) {
	p := newPit(t)
	f := p.phone()
	answered, muted := p.asking("answered"), p.asking("muted")
	p.asking("shop")
	answered.is("busy")
	_, err := state.Mute.Call(t.Context(), p, state.Muting{Session: muted.Session, Muted: true})
	p.must(err)
	p.restart()
	p.pass(119 * time.Second)
	if got := f.received(); got != "" {
		t.Fatalf("before two minutes: got %q, want nothing", got)
	}

	p.pass(time.Second)
	p.eventually("the phone to ring", func() bool { return f.received() != "" })
	p.eventually("the note", func() bool {
		_, err := os.Stat(p.Paths.File("relayed.json"))
		return err == nil
	})
	p.restart()
	// One more shows that the new tray has had its turn.
	p.asking("last")
	p.pass(2 * time.Minute)
	p.eventually("the last alert", func() bool { return strings.Contains(f.received(), "last") })
	const want = "Pitwall: shop | A session asks permission\nPitwall: last | A session asks permission"
	if got := f.received(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFailedRelayIsRetriedAndShownWithoutItsTopic(t *testing.T) {
	p := newPit(t)
	f := p.phone()
	f.answer(http.StatusBadGateway)
	p.asking("shop")
	p.pass(2 * time.Minute)
	p.eventually("the first try", func() bool { return f.received() != "" })
	f.answer(http.StatusForbidden)
	p.eventually("the problem", func() bool { return len(p.status().Problems) > 0 })
	problem := p.status().Problems[0].Text
	if tries := strings.Count(f.received(), "|"); tries != 2 || !strings.Contains(problem, "403") || strings.Contains(problem, "hush") {
		t.Errorf("got %d tries and the problem %q, want 2 and the refusal with no topic", tries, problem)
	}

	f.answer(http.StatusOK)
	_, err := state.TestRelay.Call(t.Context(), p, "alerts.ntfy_url")
	p.must(err)
	if problems := p.status().Problems; len(problems) > 0 {
		t.Errorf("after a good test: got %v, want no problem", problems)
	}
}

func TestTheCommandIsGivenEachAlertAsJSONWithNoShell(t *testing.T) {
	p := newPit(t)
	heard := filepath.Join(p.home, "heard $(id); x")
	p.must(os.MkdirAll(filepath.Dir(p.Paths.Config), 0o700))
	p.must(os.WriteFile(p.Paths.Config, fmt.Appendf(nil, "[alerts]\ncommand = [\"tee\", \"-a\", %q]\n", heard), 0o600))
	p.restart()
	r := p.asking("shop")
	var text []byte
	p.eventually("the command to run", func() bool {
		text, _ = os.ReadFile(heard)
		return len(text) > 0
	})
	got := gjson.GetBytes(text, "[kind,urgent,session,project,body]").Raw
	if want := fmt.Sprintf(`["waiting",true,%q,"shop","Allow this? Bash: git push $(touch pwned)"]`, r.Session); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestACommandThatHangsHoldsUpNothing(t *testing.T) {
	p := newPit(t)
	f := p.phone()
	p.set("alerts.command", "sleep 600")
	p.asking("shop")
	p.heard("needs you")
	p.pass(2 * time.Minute)
	p.eventually("the phone to ring", func() bool { return f.received() != "" })
}

func TestTheTestButtonSaysWhatIsWrong(t *testing.T) {
	p := newPit(t)
	for command, want := range map[string]string{
		"":                            "fill it in",
		"no-such-program-of-ours":     "not found",
		`sh -c "echo oh >&2; exit 3"`: "exit status 3: oh",
	} {
		p.set("alerts.command", command)
		if _, err := state.TestRelay.Call(t.Context(), p, "alerts.command"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", command, err, want)
		}
	}
	for _, bad := range []state.Change{
		{Key: "alerts.command", Value: "jq . | mail me"}, {Key: "alerts.command", Value: "echo $(id)"},
		{Key: "alerts.ntfy_url", Value: "ntfy.sh/hush"}, {Key: "alerts.ntfy_url", Value: "https://ntfy.sh/"},
	} {
		if _, err := state.Set.Call(t.Context(), p, bad); err == nil {
			t.Errorf("%+v: got no error, want it refused", bad)
		}
	}
}
