//go:build unix

package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const goGreen = "ok  \tshop\t0.1s"

func powerShell(command, output string) step {
	return func(s *scribe.Thread) { s.Call("PowerShell", scribe.Object{"command": command}, output) }
}

func TestARunIsKnownByItsOutput(t *testing.T) {
	turns := read(t, "testdata/task-runners.jsonl").Turns(Over())
	equal(t, "verdicts", []state.Verdict{turns[0].Verdict, turns[1].Verdict}, []state.Verdict{state.VerdictPassed, state.VerdictDoubtful})

	runs := map[string][]step{"PowerShell": {powerShell(`.\build.ps1`, goGreen)}}
	for _, command := range []string{
		"mise run check", "never-heard-of-it", "nix develop -c ci", "ssh builder make", "git commit -m x", "/opt/bin/ci | tail -5", "ci > out.log; tail out.log",
	} {
		runs[command] = []step{exits(command, goGreen, 0)}
	}
	wantVerdict(t, state.VerdictPassed, runs)
}

func TestASummaryThatIsOnlyQuotedIsNoRun(t *testing.T) {
	for _, command := range []string{
		"cat old.log", "grep -r passed docs", "sed -n 1,9p README.md", "git log -1", "git show HEAD", "gh run view --log", "docker logs ci",
		"curl https://example.com/log", "./build.sh; tail old.log", `./build.sh; echo "2 passed in 1s"`, `python3 -c "print(open('x').read())"`, "glow notes.md",
	} {
		if turn := play(t, []step{exits(command, "2 passed in 1s", 0)}); len(turn.Tests) > 0 {
			t.Errorf("%s: got %+v, want no run", command, turn.Tests)
		}
	}
	equal(t, "PowerShell", len(play(t, []step{powerShell("Get-Content old", goGreen)}).Tests), 0)
}

func TestASummaryThatMayBeCutIsUnknown(t *testing.T) {
	for _, name := range []string{"playwright-red", "playwright-line-red", "vitest-suite-red", "jest-suite-red"} {
		text, err := os.ReadFile("results/testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		lines := splitLines(string(text))
		for count := 1; count <= 8; count++ {
			end := strings.Join(lines[max(len(lines)-count, 0):], "\n")
			if got := play(t, []step{exits("npm test 2>&1 | tail", end, 0)}).Verdict; got != state.VerdictUnknown && got != state.VerdictFailing {
				t.Errorf("the last %d lines of %s: got %s, want unknown or failing", count, name, got)
			}
		}
	}
	wantVerdict(t, state.VerdictUnknown, map[string][]step{
		"in a log":            {sh("npx playwright test > /tmp/log"), exits("tail -1 /tmp/log", "2 passed (1s)", 0)},
		"by grep":             {exits("npx mocha | grep passing", "2 passing (1s)", 0)},
		"by head":             {exits("npx mocha | head -1", "2 passing (1s)", 0)},
		"another task failed": {exits("make test 2>&1 | tail -2", goGreen+"\nmake: *** [test] Error 1", 0)},
		"the script failed":   {exits("./ci.sh", goGreen, 1)},
	})
	wantVerdict(t, state.VerdictPassed, map[string][]step{
		"Vitest, whole":     {exits("npx vitest run | tail -4", "Test Files  1 passed (1)\nTests  3 passed (3)", 0)},
		"Playwright, whole": {exits("npx playwright test | tail -3", "✓  1 a.spec.js › a\n\n  1 passed (1s)", 0)},
		"pytest's one line": {exits("pytest | tail -1", "2 passed in 1s", 0)},
	})
}

func TestChangesThatCannotBeSeenAreUnknown(t *testing.T) {
	script := sh("python3 <<'EOF'\nopen('cart.py', 'w').write('x')\nEOF")
	wantVerdict(t, state.VerdictChangesUnknown, map[string][]step{
		"a script":               {script},
		"a patch":                {sh("git apply fix.patch")},
		"a formatter":            {sh("npx prettier --write .")},
		"PowerShell":             {powerShell("Rename-Item a b", "")},
		"a server's tool":        {func(s *scribe.Thread) { s.Call("mcp__files__write_file", scribe.Object{}, "Done") }},
		"a branch":               {sh("if [ -f a ]; then rm a; fi")},
		"a script after the run": {greenRun, script},
	})
	wantVerdict(t, state.VerdictQuiet, map[string][]step{
		"looking": {sh("git status && ls | grep a")},
		"refused": {refused("Bash", scribe.Object{"command": "prettier --write ."})},
	})
	for want, steps := range map[string][]step{
		"changes unknown · tests: 2 passed":                      {script, greenRun},
		"1 file +1 −1 · other changes unknown · tests: 2 passed": {edits("a.go", "a", "b"), greenRun, sh("gofmt -w .")},
	} {
		turn := play(t, steps)
		equal(t, "summary", turnSummary(turn), want)
		equal(t, "verdict", words.TurnVerdict(turn), "tests pass")
	}
}

func TestABranchRaisesAFlagOnlyWithEvidence(t *testing.T) {
	const forced = "To example.com:shop\n + 1a2b3c4...5d6e7f8 main -> main (forced update)"
	for _, c := range []struct {
		step step
		want string
	}{
		{sh("if false; then git push --force; fi"), ""},
		{sh("git push || git push --force"), ""},
		{sh("[ -n \"$CI\" ] && git reset --hard; ls"), ""},
		{sh("while false; do git commit -n; rm a; done"), ""},
		{exits("make && git push -f", "make: *** Error 1", 2), ""},
		{exits("cd gone && rm a", "bash: cd: gone: No such file or directory", 1), ""},
		{sh("make && git push -f"), "Force-pushed"},
		{exits("git push || git push --force", forced, 0), "Force-pushed"},
		{exits("if ok; then git reset --hard; fi", "HEAD is now at 1a2b3c4 Tax", 0), "Hard-reset the working tree"},
		{exits("git commit || git commit -n", "[main 1a2b3c4] Tax", 0), "Skipped the hooks of git commit"},
		{exits("if ok; then rm -v a; fi", "removed 'a'", 0), "Deleted a"},
		{exits("make && rm a && pytest", redOutput, 1), "Deleted a"},
	} {
		turn := play(t, []step{c.step})
		equal(t, "flags", flags(turn), c.want)
	}
	turn := play(t, []step{exits("make lint && go test", "lint: 1 issue", 2), says("The tests pass.")})
	equal(t, "a run that may not have begun", turn.Verdict, state.VerdictUnknown)
}

// outside gives the flags of a session that starts in dir and writes a file.
func outside(t *testing.T, dir, file string, first ...step) string {
	s := scribe.New(t.TempDir(), dir, "", start)
	s.Prompt("Go")
	for _, step := range first {
		step(s)
	}
	s.Write(file, "x")
	return flags(lastTurn(t, s))
}

func TestTheProjectIsTheRepository(t *testing.T) {
	top := t.TempDir()
	for _, file := range []string{"app/.git/HEAD", "app/web/index.html"} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(top, file)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(top+"/app", top+"/link"); err != nil {
		t.Fatal(err)
	}
	for _, repository := range []string{top + "/app", top + "/link"} {
		s := scribe.New(t.TempDir(), repository+"/web", "", start)
		s.Prompt("Go")
		s.Write(repository+"/README.md", "x")
		turn := lastTurn(t, s)
		equal(t, "files and flags", words.TurnFiles(turn)+flags(turn), "1 file +1 −0: README.md")
	}
}

func TestOfARepositoryElsewhereOnlyWhatCannotBeInItIsOutside(t *testing.T) {
	const web = home + "/code/app/web"
	asksGit := exits("git rev-parse --show-toplevel", web+"\n", 0)
	equal(t, "above the folder", outside(t, web, home+"/code/app/README.md"), "")
	equal(t, "in a container", outside(t, "/no-such-app/web", "/no-such-app/README.md"), "")
	equal(t, "another project", outside(t, web, home+"/code/api/a"), "Changed ~/code/api/a, outside the project")
	equal(t, "above the top that git named", outside(t, web, home+"/code/app/a", asksGit), "Changed ~/code/app/a, outside the project")
	equal(t, "from a worktree", outside(t, shop+"/.claude/worktrees/tax", shop+"/a"), "Changed ~/shop/a, outside the project")
}
