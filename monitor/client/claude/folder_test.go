package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

func plant(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAFolderOfClaudeCodesCanBeAdded(t *testing.T) {
	home := resolved(t.TempDir())
	for _, file := range []string{
		".claude.json", "projects/shop/main.go", "used/projects/-shop/a.jsonl", "cleaned/history.jsonl", "cleaned/notes.txt",
		"new/.DS_Store", "backup/.claude/projects/-shop/a.jsonl", "backup/.claude.json", "code/projects/shop/main.go", "code/notes.txt",
	} {
		plant(t, filepath.Join(home, file), "")
	}
	for name, want := range map[string]string{
		"used": "", "cleaned": "", "new": "",
		".":             "the home folder is not a config folder",
		"backup":        filepath.Join("backup", ".claude") + " is",
		"code":          "holds none of Claude Code's settings or transcripts",
		"used/projects": "holds none of Claude Code's settings or transcripts",
		"missing":       "is not a folder",
	} {
		dir := filepath.Join(home, name)
		accounts := (&Client{Home: home}).FindAccounts(t.Context(), []string{dir})
		var got string
		for _, problem := range accounts.Problems {
			got += problem.Text
		}
		isTaken := slices.Contains(client.Dirs(accounts.Found), dir)
		if !strings.Contains(got, want) || isTaken != (want == "") || isTaken != (got == "") {
			t.Errorf("%s: got %q and taken %v, want %q", name, got, isTaken, want)
		}
	}
}

func TestAgentsBesideASessionAreFoundAsTheyAppear(t *testing.T) {
	dir := t.TempDir()
	c := new(Client)
	main := client.File{Client: c, Path: filepath.Join(dir, "one.jsonl"), Session: "one"}
	record := func(session string) string { return `{"sessionId":"` + session + `","version":"2.0.76"}` + "\n" }
	expect := func(want string) {
		t.Helper()
		var got []string
		for _, file := range c.AgentFiles(t.Context(), main) {
			got = append(got, file.Agent)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got the agents %q, want %q", got, want)
		}
	}
	plant(t, filepath.Join(dir, "agent-a.jsonl"), record("one"))
	plant(t, filepath.Join(dir, "agent-other.jsonl"), record("two"))
	plant(t, main.Path, `{"type":"summary","summary":"`+strings.Repeat("long ", 1000)+`"}`+"\n")
	expect("")
	plant(t, main.Path, `{"type":"summary","summary":"`+strings.Repeat("long ", 1000)+`"}`+"\n"+record("one"))
	expect("a")

	// A file that is still empty is filled, which leaves the folder's time as it was.
	plant(t, filepath.Join(dir, "agent-b.jsonl"), "")
	if err := os.Chtimes(dir, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	expect("a")
	plant(t, filepath.Join(dir, "agent-b.jsonl"), record("one"))
	expect("a b")
	plant(t, filepath.Join(dir, "agent-c.jsonl"), record("one"))
	if err := os.Remove(filepath.Join(dir, "agent-a.jsonl")); err != nil {
		t.Fatal(err)
	}
	expect("b c")
}
