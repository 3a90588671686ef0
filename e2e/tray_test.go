//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

func TestASessionIsInTheMenuWithinASecond(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	s.row("No Claude Code session")

	// A loaded machine can hold any one try up.
	var lags []time.Duration
	for len(lags) < 5 && !slices.ContainsFunc(lags, func(lag time.Duration) bool { return lag < time.Second }) {
		lag := make(chan time.Duration, 1)
		go func() {
			var registered time.Time
			for ; t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
				if entries, _ := filepath.Glob(w.path("~/.claude/sessions/*.json")); registered.IsZero() && len(entries) > len(lags) {
					registered = time.Now()
				}
				if !registered.IsZero() && s.menu().find(" shop") >= 0 {
					lag <- time.Since(registered)
					return
				}
			}
		}()
		term := w.terminal()
		s.row(" shop")
		lags = append(lags, <-lag)
		term.kill()
		s.row("No Claude Code session")
	}
	if t.Logf("from the registry to the menu: %v", lags); slices.Min(lags) >= time.Second {
		t.Error("no session showed within a second")
	}
}

// warnOfColdAfter sets the warning so far ahead that it is due soon after the prompt "read it all".
func (w *world) warnOfColdAfter(wait time.Duration) {
	w.write(w.paths.Config, fmt.Sprintf("[cache]\nlead_5m = %q\n", 5*time.Minute-wait))
	w.env = append(w.env, "FORCE_PROMPT_CACHING_5M=1")
	w.api.On("read it all", fakeapi.Reply{Text: "Read.", Context: 450_000})
}

func TestTheColdCacheNotificationComesOnceAndOnTime(t *testing.T) {
	const warnAfter = 8 * time.Second
	w := newWorld(t)
	w.warnOfColdAfter(warnAfter)
	s := w.screen()
	w.tray()
	term := w.terminal()
	plain := s.icon("IconPixmap")

	request := term.turn("read it all")
	alert := s.notified("cold")
	// The clock starts when the client writes the prompt down, a moment before the API hears of it.
	if late := alert.At.Sub(request.At) - warnAfter; late < -3*time.Second || late > 3*time.Second {
		t.Errorf("it came %v after its time", late)
	} else {
		t.Logf("it came %v after its time: %s: %s %q", late, alert.Title, alert.Body, alert.Buttons)
	}
	if !strings.Contains(alert.Body, "$") || !slices.Contains(alert.Buttons, "Handoff") {
		t.Errorf("it lacks the cost or a remedy: %+v", alert)
	}
	if row := s.row("cache cold in"); !strings.HasSuffix(row, "— cache cold in 4m") {
		t.Errorf("the row is %q", row)
	}
	if s.icon("IconPixmap") == plain || !strings.Contains(s.icon("ToolTip"), "Cache expiring") {
		t.Errorf("the icon did not follow; its tooltip is %s", s.icon("ToolTip"))
	}
	s.hover("shop", "Compact")
	s.shoot("cold-cache")
	s.keys("Escape", "Escape")

	s.press("Compact")
	s.notified("pitwall connect")

	// Carrying on withdraws it, and the next pause is news again.
	term.turn("read it all")
	eventually(t, "the next alert", func() bool { return len(s.notifications("cold")) == 2 })
	second := s.notifications("cold")[1]
	w.api.On("start afresh", fakeapi.Reply{Text: "Small.", Context: 1000})
	term.turn("start afresh")
	eventually(t, "the alert to be withdrawn", func() bool { return s.notifications("cold")[1].Withdrawn })
	if second.Replaces != 0 || len(s.notifications("cold")) != 2 {
		t.Errorf("sent %+v", s.notifications("cold"))
	}
}

func TestAnAlertIsNotSentAgainAfterARestart(t *testing.T) {
	w := newWorld(t)
	w.write(w.paths.Config, "[alerts]\nwaiting_after = \"1s\"\n")
	w.api.On("fetch it", fakeapi.Use(fakeapi.Tool{Name: "Write", Input: fakeapi.Input{"file_path": w.path(".claude/settings.json"), "content": "{}"}}))
	s := w.screen()
	tray := w.tray()
	term := w.terminal()
	term.send("fetch it")
	s.notified("needs you")
	s.row("● shop")

	s.stop(tray, fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", tray.Pid))
	w.tray()
	s.row("● shop")
	s.pick("shop", "Compact") // Its answer comes after any alert that the new tray had to send.
	s.notified("pitwall connect")
	if sent := s.notifications("needs you"); len(sent) != 1 {
		t.Errorf("sent %+v", sent)
	}
}

func TestAClickOnANotificationOpensTheWindow(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	w.warnOfColdAfter(time.Second)
	s := w.screen()
	w.tray()
	w.terminal().turn("read it all")
	s.notified("cold")
	s.clickNotification()
	s.window()
	s.pick("shop", "Handoff")
	s.shoot("handoff")
	if open := s.pitwallWindows(); len(open) != 1 || len(s.notifications("")) != 1 {
		t.Errorf("%v are open, after %+v", open, s.notifications(""))
	}
}

func TestMuteAndPauseFromTheMenu(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	w.terminal()

	s.pick("shop", "Mute alerts")
	s.row("muted")
	s.pick("Pause alerts", "For an hour")
	s.row("Alerts paused until")
	if status := w.json("status"); !status.Get("sessions.0.muted").Bool() || time.Until(status.Get("paused_until").Time()).Round(10*time.Minute) != time.Hour {
		t.Errorf("the status is %s", status)
	}
	s.pick("Alerts paused", "Resume")
	s.row("Pause alerts")
	s.pick("Quit")
	eventually(t, "the icon to go", func() bool { return s.item("") == nil })
	if sent := s.notifications(""); len(sent) > 0 {
		t.Errorf("sent %+v", sent)
	}
}

// leak has a session start a server on that port, kills the session, and waits for the menu to say so.
func (s *screen) leak(port int, setUp string) {
	w := s.w
	w.t.Helper()
	w.freeOnFailure(port)
	prompt := fmt.Sprint("serve on ", port)
	w.write("server.js", fmt.Sprintf("%s; require('http').createServer().listen(%d)", setUp, port))
	w.api.On(prompt, fakeapi.Use(fakeapi.Bash("nohup node server.js >/dev/null 2>&1 &")))
	term := w.terminal()
	term.turn(prompt)
	eventually(w.t, "the server to listen", func() bool { return listening(port) })
	if listener := w.json("ports").Get(fmt.Sprintf("#(port==%d)", port)); !listener.Exists() || listener.Get("leaked").Bool() {
		w.t.Fatalf("while its session runs, the server is listed as %s", listener)
	}
	term.kill()
	s.row(fmt.Sprintf("on :%d", port))
}

func listening(port int) bool {
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	return err == nil && conn.Close() == nil
}

func TestClickingKillFreesALeakedPort(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	w.tray()
	s.leak(4321, "")
	s.leak(4322, "")

	s.pick(":4322", "Keep node on :4322")
	eventually(t, "the kept server to leave the menu", func() bool { return s.menu().find(":4322") < 0 })
	s.hover("Leaked: node on :4321", "Kill node on :4321 in ~/shop")
	s.shoot("leak")
	s.pick(":4321", "Kill")
	if told := s.notified("Killed"); !strings.Contains(told.Body, "4321") || listening(4321) || !listening(4322) {
		t.Errorf("told %+v, and 4321 listens: %v, 4322: %v", told, listening(4321), listening(4322))
	}
	eventually(t, "the leak to leave the menu", func() bool { return s.menu().find("Leaked") < 0 })
	s.shoot("killed")
	w.pitwall("kill", ":4322", "--yes")
}

func TestALeakThatIgnoresKillIsNotForcedUnasked(t *testing.T) {
	w := newWorld(t)
	needWindow(t)
	s := w.screen()
	w.tray()
	s.leak(4323, "process.on('SIGTERM', () => {})")
	s.pick(":4323", "Kill")
	s.notified("Not gone yet")
	s.window()
	s.shoot("survivor")
	if !listening(4323) {
		t.Fatal("it was forced with no second question")
	}
	w.pitwall("kill", ":4323", "--yes", "--force")
}

func TestHostileTitlesStayTextInTheMenuAndInNotifications(t *testing.T) {
	w := newWorld(t)
	w.warnOfColdAfter(time.Second)
	s := w.screen()
	w.tray()
	w.terminal("--name", "a_b <b>&amp; $(id)").turn("read it all")
	s.row("a__b <b>&amp; $(id)")
	s.notified("cold")
	for _, sent := range s.notifications("") {
		if strings.Contains(sent.Body, "<") {
			t.Errorf("a body holds markup: %q", sent.Body)
		}
	}
	s.hover("shop")
	s.shoot("hostile")
}

func TestCompactFromTheNotificationReachesTheSession(t *testing.T) {
	w := newWorld(t)
	w.warnOfColdAfter(time.Second)
	w.plan(62)
	s := w.screen()
	w.pitwall("connect")
	w.tray()
	w.connected().turn("read it all")
	s.row("5h 62% · ")

	s.notified("cold")
	s.press("Compact")
	eventually(t, "the compaction to reach the API", func() bool {
		return slices.ContainsFunc(w.api.Requests(), func(r fakeapi.Request) bool { return r.Compaction })
	})
	if told := s.notified("Compact"); told.Title != "Compact" {
		t.Errorf("told %+v", told)
	}
	eventually(t, "the alert to be withdrawn", func() bool { return s.notifications("goes cold")[0].Withdrawn })
}

func TestTheMenuAsksBeforeItKillsWhatItIsNotSureOf(t *testing.T) {
	needWindow(t)
	w := newWorld(t)
	s := w.screen()
	w.tray()
	w.leave(w.redis(6395))
	s.hover("Likely leaked: redis-server on :6395 in ~/shop", "Kill redis-server on :6395 in ~/shop…")
	s.shoot("likely-leak")
	s.pick(":6395", "Kill")
	s.window()
	s.shoot("likely-leak-question")
	if !listening(6395) {
		t.Error("it was killed with no question, want it to run until that is answered")
	}
}
