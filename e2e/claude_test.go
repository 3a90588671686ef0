//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

var permissions = []string{"--permission-mode", "manual", "--allowedTools", "Bash,Read,Write,Edit,Agent,TaskStop"}

// print runs one turn of `claude -p`, and gives its result: session_id, result, total_cost_usd.
func (w *world) print(prompt string, flags ...string) gjson.Result {
	w.t.Helper()
	return gjson.Parse(w.run(w.claude, slices.Concat([]string{"-p", prompt, "--output-format", "json"}, permissions, flags)...))
}

// A terminal is an interactive session in tmux.
type terminal struct {
	w *world
	// name is the tmux session, and pid is Claude Code.
	name string
	pid  int
}

// terminal starts a session in the project, and waits for its prompt box.
func (w *world) terminal(flags ...string) *terminal {
	w.t.Helper()
	term := &terminal{w: w, name: rand.Text()[:8]}
	args := []string{"new-session", "-d", "-P", "-F", "#{pane_pid}", "-s", term.name, "-x", "170", "-y", "60", "-c", w.dir}
	for _, variable := range w.env { // A server that already runs has the variables of its first session.
		args = append(args, "-e", variable)
	}
	var err error
	term.pid, err = strconv.Atoi(strings.TrimSpace(w.run("tmux", slices.Concat(args, []string{w.claude}, permissions, flags)...)))
	must(w.t, err)
	w.t.Cleanup(func() {
		if w.t.Failed() {
			w.t.Logf("the terminal showed:\n%s", strings.TrimSpace(term.screen()))
		}
		term.kill()
	})
	term.await("❯")
	eventually(w.t, "the session to register", func() bool { return term.id() != "" })
	return term
}

// entry reads a field of the session's entry in Claude Code's registry.
func (term *terminal) entry(field string) gjson.Result {
	return gjson.Get(term.w.read(fmt.Sprintf("~/.claude/sessions/%d.json", term.pid)), field)
}

func (term *terminal) id() string { return term.entry("sessionId").Str }

func (term *terminal) screen() string {
	screen, _, _ := term.w.try("tmux", "capture-pane", "-p", "-J", "-t", term.name)
	return screen
}

// await waits for text to show.
func (term *terminal) await(text string) {
	term.w.t.Helper()
	eventually(term.w.t, fmt.Sprintf("%q on the screen", text), func() bool { return strings.Contains(term.screen(), text) })
}

// keys presses keys by their tmux names, such as Escape or C-u.
func (term *terminal) keys(keys ...string) {
	term.w.t.Helper()
	term.w.run("tmux", append([]string{"send-keys", "-t", term.name}, keys...)...)
}

// draft types one line into the prompt box.
func (term *terminal) draft(text string) {
	term.w.t.Helper()
	shown := strings.Count(term.screen(), text)
	term.keys("-l", "--", text)
	eventually(term.w.t, fmt.Sprintf("%q in the prompt box", text), func() bool { return strings.Count(term.screen(), text) > shown })
}

// send submits a prompt or a slash command.
func (term *terminal) send(text string) {
	term.w.t.Helper()
	term.draft(text)
	time.Sleep(200 * time.Millisecond) // An Enter right behind the text would count as part of a paste.
	term.keys("Enter")
}

// turn sends a prompt and waits until the session rests. It gives the turn's last request.
func (term *terminal) turn(prompt string) fakeapi.Request {
	term.w.t.Helper()
	sent := time.Now()
	term.send(prompt)
	eventually(term.w.t, fmt.Sprintf("the turn %q to end", prompt), func() bool {
		request, found := term.w.api.Last(prompt)
		// A very short turn never shows as busy.
		over := term.entry("statusUpdatedAt").Int() >= request.At.UnixMilli() || time.Since(request.At) > 3*time.Second
		return found && request.At.After(sent) && over && slices.Contains([]string{"idle", "shell"}, term.entry("status").Str)
	})
	request, _ := term.w.api.Last(prompt)
	return request
}

// kill ends the session as a crash would, leaving its children and its registry entry behind.
func (term *terminal) kill() {
	switch {
	case term.pid == 0:
	case term.w.through != nil: // Its pid means another process here.
		_, _, _ = term.w.try("kill", "-KILL", strconv.Itoa(term.pid))
	default:
		_ = syscall.Kill(term.pid, syscall.SIGKILL)
	}
	term.pid = 0
}

// The other tests lean on the fake API billing what Claude Code believes it was billed.
func TestClientFollowsTheScript(t *testing.T) {
	w := newWorld(t)
	w.api.On("make a file", fakeapi.Use(fakeapi.Bash("echo made > made.txt"), fakeapi.Agent("Explore", "look around", "")), fakeapi.Say("All made."))
	w.api.On("look around", fakeapi.Use(fakeapi.Bash("ls")))

	result := w.print("make a file")
	var output int64
	for _, n := range result.Get("modelUsage.@values.#.outputTokens").Array() {
		output += n.Int()
	}
	if billed := w.api.Billed(nil).Output; w.read("made.txt") != "made\n" || output != billed {
		t.Errorf("made %q, billed %d output tokens, and the client says %s", w.read("made.txt"), billed, result)
	}

	term := w.terminal()
	if request := term.turn("make a file"); request.Session != term.id() {
		t.Errorf("the request came from session %q, not %q", request.Session, term.id())
	}
	term.await("All made.")
}
