package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

const wiring = `package monitor
import ("` + module + `monitor/early"; "` + module + `monitor/late")
func Start() {
	first := engine.Add(e, "early", early.NewSource, early.Needs{})
	engine.Add(e, "late", late.NewSource, late.Needs{First: first})
}`

func TestBreaches(t *testing.T) {
	for _, c := range []struct{ file, code, want string }{
		{"monitor/late/a.go", `import "` + module + `monitor/early"`, ""},
		{"monitor/early/a.go", `import "` + module + `monitor/late"`, "monitor/late runs after monitor/early"},
		{"monitor/early/a_windows.go", `var tools = []string{"Bash"}`, `"Bash" is Claude Code's`},
		{"monitor/early/a.go", `var done = reason == "end_turn"`, `"end_turn" is Claude Code's`},
		{"monitor/early/a_test.go", `var tools = []string{"Bash"}`, ""},
		{"ui/cli/a.go", `var dir = os.Getenv("CLAUDE_CONFIG_DIR")`, `"CLAUDE_CONFIG_DIR" is Claude Code's`},
		{"ui/window/a.go", `var isShell = tool == "Bash"`, `"Bash" is Claude Code's`},
		{"ui/window/a.go", `var heading = Text("Agent")`, ""},
		{"monitor/early/a.go", `var path = id + ".jsonl"`, `".jsonl" is Claude Code's`},
		{"monitor/early/a.go", `var advice = "Save it in .claude/skills."`, ""},
		{"monitor/client/claude/bridge/a.go", `var dir = ".claude"`, ""},
		{"monitor/client/claude/a.go", `var dir = ".codex"`, `".codex" is Codex's`},
		{"monitor/client/codex/a.go", `var path = id + ".jsonl"`, ""},
		{"monitor/client/codex/a.go", `var dir = ".claude"`, `".claude" is Claude Code's`},
		{"ui/cli/a.go", `var dir = os.Getenv("CODEX_HOME")`, `"CODEX_HOME" is Codex's`},
	} {
		breaches, err := check(fstest.MapFS{wiringFile: {Data: []byte(wiring)}, c.file: {Data: []byte("package a\n" + c.code)}})
		got := strings.Join(breaches, "\n")
		if err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s in %s: got %q, %v; want %q", c.code, c.file, got, err, c.want)
		}
	}
}
