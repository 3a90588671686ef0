//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// requestsWith counts the requests that held the text.
func (w *world) requestsWith(text string) int {
	return w.count(func(r fakeapi.Request) bool { return strings.Contains(r.Body, text) })
}

// midTurn starts a turn, calls change while the API holds its first reply back, and waits for its end.
func (term *terminal) midTurn(prompt string, change func(), steps ...fakeapi.Reply) {
	w := term.w
	w.t.Helper()
	release := make(chan struct{})
	steps[0].Hold = release
	w.api.On(prompt, append(steps, fakeapi.Say("That was "+prompt+"."))...)
	term.send(prompt)
	eventually(w.t, "the turn to begin", func() bool { return w.requestsWith(prompt) > 0 })
	change()
	close(release)
	term.await("That was " + prompt + ".")
}

func TestGuardsHoldFromTheNextCallOfATurn(t *testing.T) {
	w := newWorld(t)
	key := w.write("key.txt", madeUpKey+"\n")
	w.pitwall("connect")
	term := w.connected()
	switchOn := func() {
		for _, guard := range []string{"secrets", "dashes", "agents"} {
			if said := w.pitwall("guard", guard, "on"); strings.Contains(said, "unprotected") {
				t.Errorf("the command says %q, want no session named", said)
			}
		}
	}
	term.midTurn("one long turn", switchOn,
		fakeapi.Use(fakeapi.Bash("cat key.txt"), fakeapi.Bash("cat key.txt; exit 3"), fakeapi.Read(key)),
		fakeapi.Use(fakeapi.Write(key, "[masked-by-pitwall]\n"), fakeapi.Write(w.path("a.md"), "a — b")),
		fakeapi.Use(fakeapi.Agent("general-purpose", "a dear task", "opus")),
	)
	if leaked, masked := w.requestsWith(madeUpKey), w.requestsWith("[masked-by-pitwall]"); leaked > 0 || masked == 0 {
		t.Errorf("the key is in %d requests and its mask in %d, want none and some", leaked, masked)
	}
	if got, want := w.read(key)+w.read("a.md"), madeUpKey+"\na, b"; got != want {
		t.Errorf("the files hold %q, want %q", got, want)
	}
	if w.requestsWith("refuses subagents on opus") == 0 {
		t.Error("the subagent was not refused")
	}
}

func TestAMaskIsNeverWrittenBackEvenWithTheGuardOff(t *testing.T) {
	w := newWorld(t)
	key := w.write("key.txt", madeUpKey)
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	w.pitwall("guard", "secrets", "off")
	w.api.On("write it back", fakeapi.Use(fakeapi.Bash("echo '[masked-by-pitwall]' > key.txt")), fakeapi.Use(fakeapi.Bash("cat key.txt")))
	w.env = append(w.env, "IS_SANDBOX=1") // Root may skip permissions only in a sandbox.
	w.run("claude", "-p", "write it back", "--dangerously-skip-permissions")
	if got := w.read(key); got != madeUpKey || w.requestsWith(madeUpKey) == 0 {
		t.Errorf("the file holds %q and %d requests have the key, want it kept and shown", got, w.requestsWith(madeUpKey))
	}
}

func TestSecretsGuardCoversInstructionFiles(t *testing.T) {
	w := newWorld(t)
	w.write("CLAUDE.md", "Deploy with "+madeUpKey+" and see @notes.md\n")
	w.run("git", "init", "-q")
	w.run("git", "commit", "-q", "--allow-empty", "-m", "Rotate "+madeUpKey)
	w.write("notes.md", "Imported notes: "+madeUpKey+"\n")
	w.write("sub/CLAUDE.md", "Nested notes: "+madeUpKey+"\n")
	w.write(".claude/skills/ship/SKILL.md", "---\ndescription: Ships\n---\nSkill notes: "+madeUpKey+"\n")
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	w.api.On("go", fakeapi.Use(fakeapi.Read(w.write("sub/a.txt", "a"))), fakeapi.Use(fakeapi.Tool{Name: "Skill", Input: fakeapi.Input{"skill": "ship"}}))
	w.print("go", "--allowedTools", "Skill")
	for _, text := range []string{"Rotate", "Deploy with", "Imported notes", "Nested notes", "Skill notes"} {
		if w.requestsWith(text) == 0 {
			t.Errorf("no request has %q", text)
		}
	}
	if leaked := w.requestsWith(madeUpKey); leaked > 0 {
		t.Errorf("the key is in %d requests, want none", leaked)
	}
}

func TestAnEditOfTheSettingsHoldsWithNoTray(t *testing.T) {
	w := newWorld(t)
	w.write("key.txt", madeUpKey)
	w.pitwall("connect")
	usual := w.env
	w.env = append(slices.Clone(usual), "XDG_CONFIG_HOME="+w.path("~/other"), "XDG_DATA_HOME="+w.path("~/other"))
	term := w.terminal() // The session's own variables point elsewhere.
	w.env = usual
	term.awaitLink("level", "mod")
	edit := func() { w.write(w.paths.Config, "[guards]\nsecrets = true\n") }
	term.midTurn("one long turn", edit, fakeapi.Use(fakeapi.Bash("cat key.txt")))
	if leaked, masked := w.requestsWith(madeUpKey), w.requestsWith("[masked-by-pitwall]"); leaked > 0 || masked == 0 {
		t.Errorf("the key is in %d requests and its mask in %d, want none and some", leaked, masked)
	}
}

func TestASessionWithoutTheModIsNamedAsUnprotected(t *testing.T) {
	w := newWorld(t)
	early := w.terminal()
	w.pitwall("connect")
	wantAll(t, "what the command says", w.pitwall("guard", "secrets", "on"), early.id()[:8], "unprotected until you run /reload-plugins")
	early.send("/reload-plugins")
	early.awaitLink("unprotected", "")
}
