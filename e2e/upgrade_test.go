//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// releasedHome is what version 0.1.0 stored in a home: its mod, its status line, its settings and its
// ledger. The file "home" in it says where that home was, and "usage.json" what 0.1.0 reported.
const releasedHome = "testdata/home-0.1.0.tar.gz"

const (
	ownStatusLine = `{"statusLine": {"type": "command", "command": "echo mine"}}`
	ownSettings   = "# Mine.\n[general]\ndaily_budget_usd = 25\n\n[cache]\nlead_1h = \"10m\"\n"
)

// useReleased has that build of version 0.1.0 connect, index and save settings, and keeps all that as releasedHome.
func (w *world) useReleased(program string) {
	installed := w.path("~/bin/pitwall")
	w.run("install", "-D", program, installed)
	w.write("~/.claude/settings.json", ownStatusLine)
	w.write(w.paths.Config, ownSettings)
	for _, line := range []string{"connect", "connect --light", "guard secrets on", "guard dashes on"} {
		w.run(installed, strings.Fields(line)...)
	}
	w.start(installed, "tray")
	w.plan(20)
	term := w.terminal()
	term.turn("first")
	term.turn("second")
	w.print("from a script")
	eventually(w.t, "a reading of the limits", func() bool {
		return gjson.Get(w.run(installed, "status", "--json"), "limits.#").Int() == 2
	})
	term.kill()
	w.write("~/usage.json", w.run(installed, "usage", "--by", "session", "--json"))
	w.run(installed, "quit")
	must(w.t, os.RemoveAll(w.path("~/.claude/projects")))

	w.write("~/home", w.home)
	fixture, err := filepath.Abs(releasedHome)
	must(w.t, err)
	w.run("tar", "-czf", fixture, "-C", w.home, "--owner=0", "--group=0", "--exclude=*.sock", "--exclude=*.log", "--exclude=types",
		"home", "usage.json", ".claude/settings.json", ".claude/skills", ".config/pitwall", ".local/share/pitwall")
}

// unpackReleased lays releasedHome out, with this home's path in its files of text.
func (w *world) unpackReleased() {
	fixture, err := filepath.Abs(releasedHome)
	must(w.t, err)
	w.run("tar", "-xzf", fixture, "-C", w.home, "--no-same-owner")
	former := w.read("~/home")
	for path := range strings.FieldsSeq(w.run("grep", "-rlIF", former, w.home)) {
		w.write(path, strings.ReplaceAll(w.read(path), former, w.home))
	}
}

// With E2E_RELEASED set to a build of version 0.1.0, that program makes the home, and the fixture anew.
func TestWhatTheFirstReleaseStoredOpensWholeAndItsModIsUpdated(t *testing.T) {
	w := newWorld(t)
	program := os.Getenv("E2E_RELEASED")
	if program != "" {
		w.useReleased(program)
	} else {
		w.unpackReleased()
	}
	settings, formerMod := w.read(w.paths.Config), w.read("~/.claude/skills/pitwall/hooks/register.ts")
	term := w.terminal()
	eventually(t, "the former mod to report", func() bool { return w.read(w.paths.File("bridge/reports/"+term.id()+".json")) != "" })

	w.run("sh", "-c", `install -D "$(command -v pitwall)" ~/bin/pitwall`)
	upgraded := func(line string) string { return w.run(w.path("~/bin/pitwall"), strings.Fields(line)...) }
	const figures = "rows.#.[key,requests,input,output,cache_read,cache_write_5m,cache_write_1h,cost_usd]"
	got, want := gjson.Get(upgraded("usage --by session --json"), figures), gjson.Get(w.read("~/usage.json"), figures)
	if got.Raw != want.Raw || len(want.Array()) != 2 {
		t.Errorf("got the history %s, want these two sessions: %s", got, want)
	}
	status := gjson.Parse(upgraded("status --json"))
	if budget := status.Get("today.budget_usd").Num; budget != 25 || status.Get("problems.#").Int() > 0 || w.read(w.paths.Config) != settings {
		t.Errorf("got a budget of %v, the problems %s and\n%s\nwant 25, none and the settings as they were", budget, status.Get("problems"), w.read(w.paths.Config))
	}
	if used := status.Get(`limits.#(window=="five_hour").used_percent`).Num; program != "" && used != 20 { // The fixture's window has ended.
		t.Errorf("got %v%% of the limit used, want the 20%% that was recorded", used)
	}
	if w.read("~/.claude/skills/pitwall/hooks/register.ts") == formerMod {
		t.Fatal("got the former mod, want it updated")
	}

	// Only the new mod says that it follows the guards, and only it knows this vendor's keys.
	eventually(t, "the open session to load the new mod", func() bool {
		return strings.Contains(w.read(w.paths.File("bridge/reports/"+term.id()+".json")), "follows_guards")
	})
	w.api.On("read it", fakeapi.Use(fakeapi.Read(w.write("notes.txt", withSecrets("hugging face h¦f_…")))))
	if sent := term.turn("read it").Body; strings.Contains(sent, tracer) || !strings.Contains(sent, "[masked-by-pitwall]") {
		t.Error("got the key sent to the API, want it masked by the guard that 0.1.0 had on")
	}

	upgraded("disconnect")
	if left := w.run("find", w.path("~/.claude"), "-iname", "*pitwall*"); left != "" || w.read("~/.claude/settings.json") != ownStatusLine {
		t.Errorf("disconnect left %q and the settings %s, want nothing and %s", left, w.read("~/.claude/settings.json"), ownStatusLine)
	}
}
