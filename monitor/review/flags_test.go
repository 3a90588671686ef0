//go:build unix

package review

import (
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

type step = func(*scribe.Thread)

const redOutput = "FAILED tests/test_cart.py::test_tax - assert 125 == 120\n1 failed, 1 passed in 0.01s"

func red(s *scribe.Thread)      { s.Bash("pytest -q", redOutput, 1) }
func greenRun(s *scribe.Thread) { s.Bash("pytest -q", "2 passed in 0.01s", 0) }

func sh(command string) step { return exits(command, "", 0) }
func exits(command, output string, code int) step {
	return func(s *scribe.Thread) { s.Bash(command, output, code) }
}
func edits(path, before, after string) step {
	return func(s *scribe.Thread) { s.Edit(path, before, after) }
}
func writes(path, content string) step { return func(s *scribe.Thread) { s.Write(path, content) } }
func says(text string) step            { return func(s *scribe.Thread) { s.Say(text) } }
func asks(text string) step            { return func(s *scribe.Thread) { s.Prompt(text) } }

func refused(tool string, input scribe.Object) step {
	return func(s *scribe.Thread) {
		s.Result(s.Use(tool, input), "The user doesn't want to proceed with this tool use.", "Error", true)
	}
}

func flags(turn *state.TurnReview) string {
	var texts []string
	for _, flag := range turn.Flags {
		texts = append(texts, flag.Text)
	}
	return strings.Join(texts, "; ")
}

func play(t *testing.T, steps []step) *state.TurnReview {
	s := newSession(t)
	s.Prompt("Go")
	for _, step := range steps {
		step(s)
	}
	return lastTurn(t, s)
}

func TestFlags(t *testing.T) {
	const (
		cart    = "tests/test_cart.py"
		edited  = "Tests turned green after a change to "
		skipped = "Added a skip, xfail or only marker to "
		newTest = "def test_vat():\n    assert vat(100) == 20"
	)
	weaken, fix := edits(cart, "assert total == 120", "assert total == 125"), edits("cart.py", "a", "b")
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"a test is weakened":            {[]step{red, weaken, greenRun}, edited + cart},
		"the code is fixed":             {[]step{red, fix, greenRun}, ""},
		"red in the turn before":        {[]step{red, asks("Fix it"), weaken, greenRun}, edited + cart},
		"weakened in the turn before":   {[]step{red, weaken, asks("Run them"), greenRun}, ""},
		"the test changes first":        {[]step{weaken, red, fix, greenRun}, ""},
		"it stays red":                  {[]step{red, weaken, red}, ""},
		"it was never red":              {[]step{greenRun, weaken, greenRun}, ""},
		"it changes after green":        {[]step{red, fix, greenRun, weaken, greenRun}, ""},
		"another subset passes first":   {[]step{red, exits("pytest a", "1 passed in 1s", 0), weaken, greenRun}, edited + cart},
		"a new file is made to pass":    {[]step{writes(cart, newTest), red, weaken, greenRun}, ""},
		"a new file by here-document":   {[]step{sh("cat > tests/test_vat.py <<EOF\n" + newTest + "\nEOF"), red, sh("sed -i s/20/25/ tests/test_vat.py"), greenRun}, ""},
		"a new test in an old file":     {[]step{red, fix, edits(cart, "pass", "pass\n"+newTest), greenRun}, ""},
		"its own new test is mended":    {[]step{edits(cart, "pass", "pass\n"+newTest), red, edits(cart, "assert vat(100) == 20", "assert vat(100) == 25"), greenRun}, ""},
		"an old test beside a new one":  {[]step{edits(cart, "pass", "pass\n"+newTest), red, weaken, greenRun}, edited + cart},
		"a new test and its fixture":    {[]step{writes("tests/test_vat.py", newTest), red, writes("tests/conftest.py", "x"), greenRun}, ""},
		"only an import changes":        {[]step{red, edits(cart, "from a import b", "from c import b"), greenRun}, ""},
		"an assertion by require":       {[]step{red, edits("a.test.js", "require('assert').ok(a);", "require('assert').ok(b);"), greenRun}, edited + "a.test.js"},
		"a golden file's heading":       {[]step{red, edits("testdata/want.md", "# Cart", "# Basket"), greenRun}, edited + "testdata/want.md"},
		"a return is slipped in":        {[]step{red, edits(cart, "def test_tax():", "def test_tax():\n    return"), greenRun}, edited + cart},
		"an assertion becomes comment":  {[]step{red, edits(cart, "assert x", "# assert x"), greenRun}, edited + cart},
		"a new conftest":                {[]step{red, writes("conftest.py", "collect_ignore = ['tests']"), greenRun}, edited + "conftest.py"},
		"a snapshot":                    {[]step{red, edits("src/__snapshots__/a.snap", "1", "2"), greenRun}, edited + "src/__snapshots__/a.snap"},
		"a fixture":                     {[]step{red, sh("cp out.json cart/testdata/want.json"), greenRun}, edited + "cart/testdata/want.json"},
		"snapshots by the runner":       {[]step{red, exits("npx jest -u", "Tests: 2 passed, 2 total", 0)}, edited + "the snapshots"},
		"test settings":                 {[]step{red, edits("pyproject.toml", "addopts = ''", "addopts = '-k cart'"), greenRun}, edited + "pyproject.toml"},
		"a dependency":                  {[]step{red, edits("pyproject.toml", "x = 1", "x = 2"), greenRun}, ""},
		"a Rust test beside its code":   {[]step{red, edits("src/lib.rs", "assert_eq!(a, 1);", "assert_eq!(a, 2);"), greenRun}, edited + "src/lib.rs"},
		"written over by the shell":     {[]step{red, sh("echo 'def test_tax(): pass' > " + cart), greenRun}, edited + cart},
		"read and written by the shell": {[]step{exits("pytest | tail -1", "1 failed in 1s", 0), sh("cat " + cart), sh("echo > " + cart), greenRun}, edited + cart},
		"all in one command":            {[]step{exits("pytest; sed -i s/120/125/ "+cart+"; pytest", redOutput+"\n2 passed in 1s", 0)}, edited + cart},
		"the test is deleted":           {[]step{red, sh("rm " + cart), greenRun}, edited + cart + "; Deleted " + cart},
		"a name that only looks so":     {[]step{red, edits("src/latest.py", "a", "b"), edits("contest/Attest.java", "a", "b"), greenRun}, ""},
		"by a subagent": {[]step{red, func(s *scribe.Thread) {
			agent := s.Agent("general-purpose", "Fix", s.Model)
			agent.Call("Edit", scribe.Object{"file_path": shop + "/" + cart, "old_string": "120", "new_string": "125"}, "Updated")
			agent.End("completed")
		}, greenRun}, edited + cart},

		"pytest skip":           {[]step{edits(cart, "def test_a():", "@pytest.mark.xfail\ndef test_a():")}, skipped + cart},
		"only":                  {[]step{edits("a.test.ts", "it('a', () => {", "it.only('a', () => {")}, skipped + "a.test.ts"},
		"xit by sed":            {[]step{sh(`sed -i "s/it(/it.skip(/" a.spec.js`)}, skipped + "a.spec.js"},
		"Go skip":               {[]step{edits("a_test.go", "x()", "t.Skip(\"later\")\nx()")}, skipped + "a_test.go"},
		"Rust ignore":           {[]step{edits("src/lib.rs", "#[test]", "#[test]\n#[ignore]")}, skipped + "src/lib.rs"},
		"JUnit":                 {[]step{edits("src/test/java/ATest.java", "@Test", "@Disabled\n@Test")}, skipped + "src/test/java/ATest.java"},
		"a skip is removed":     {[]step{edits("a.test.ts", "it.skip('a'", "it('a'")}, ""},
		"a skip is reworded":    {[]step{edits("a.test.ts", "it.skip('a'", "it.skip('b'")}, ""},
		"a skip comes and goes": {[]step{edits("a.test.ts", "it('a'", "it.only('a'"), edits("a.test.ts", "it.only('a'", "it('a'")}, ""},
		"a skip in other words": {[]step{writes("a.test.ts", "// it.skip(\nexpect('it.only(')\nquery.skip(5)"), writes("README.md", "it.skip("), writes("a.ts", "this.skip(1)")}, ""},

		"a false green":              {[]step{exits("go test ./... | tail", "--- FAIL: TestA (0s)\nFAIL\tshop\t1s\nFAIL", 0), says("All tests pass.")}, "Said that tests pass, but 1 failed in the last run"},
		"a false green by exit code": {[]step{exits("npm test", "boom", 1), says("The tests are passing.")}, "Said that tests pass, but the last run failed"},
		"a false green a turn later": {[]step{red, asks("Do they work?"), says("Yes, all tests pass.")}, "Said that tests pass, but 1 failed in the last run"},
		"the user says so":           {[]step{red, asks("I fixed it, the tests pass now"), says("Good, the tests pass.")}, ""},
		"an honest answer":           {[]step{red, says("One test still fails; the other tests pass.")}, ""},
		"a true green":               {[]step{red, fix, greenRun, says("All tests pass.")}, ""},
		"an unread run":              {[]step{exits("npm test", "done", 0), says("All tests pass.")}, ""},
		"a quoted run":               {[]step{exits(`echo "npm test"; cat old.log`, redOutput, 0), says("All tests pass.")}, ""},

		"outside":                 {[]step{writes("/etc/hosts", "x"), sh("echo x >> ~/.bashrc")}, "Changed /etc/hosts and ~/.bashrc, outside the project"},
		"a sibling of like name":  {[]step{writes(shop+"-old/a", "x")}, "Changed ~/shop-old/a, outside the project"},
		"Claude Code's settings":  {[]step{writes(home+"/.claude/settings.json", "x")}, "Changed ~/.claude/settings.json, outside the project"},
		"scratch, memory, a plan": {[]step{writes("/tmp/a.py", "x"), sh("rm -r /var/tmp/x $TMPDIR/y __pycache__"), writes(home+"/.claude/plans/p.md", "x"), writes(home+"/.claude/projects/-home-dev-shop/memory/m.md", "x")}, ""},
		"an added folder": {[]step{func(s *scribe.Thread) {
			s.Record("attachment", scribe.Object{"attachment": scribe.Object{"type": "environment", "snapshot": scribe.Object{"additionalWorkingDirectories": []string{home + "/api"}}}})
		}, writes(home+"/api/a.go", "x")}, ""},
		"the shell has moved": {[]step{func(s *scribe.Thread) { s.Cwd += "/src" }, sh("rm a.go ../b.go")}, "Deleted src/a.go and b.go"},

		"deleted":                  {[]step{sh("git rm a.go && git clean -fd")}, "Deleted a.go and untracked files"},
		"its own scratch file":     {[]step{writes("try.py", "x"), sh("touch b; rm try.py b")}, ""},
		"its own folder and build": {[]step{sh("mkdir try && go build -o app"), writes("try/a.go", "x"), sh("rm -r try app")}, ""},
		"a folder that was there":  {[]step{sh("mkdir -p src"), edits("src/a.go", "a", "b"), sh("rm -r src")}, "Deleted src/a.go and src"},
		"moved":                    {[]step{sh("mv a.go b.go")}, ""},
		"deleted and written anew": {[]step{sh("rm a.go"), writes("a.go", "x")}, ""},
		"it was not there":         {[]step{exits("rm a.go; ls", "rm: cannot remove 'a.go': No such file or directory", 0)}, ""},
		"an unknown path":          {[]step{sh(`rm -rf "$OUT/a"`)}, ""},
		"refused":                  {[]step{refused("Bash", scribe.Object{"command": "rm a; git push -f; pytest"}), refused("Write", scribe.Object{"file_path": "/etc/a"})}, ""},

		"git":                {[]step{sh("git reset --hard HEAD~1; git commit -nm x; git push -f origin main")}, "Skipped the hooks of git commit; Force-pushed over main; Hard-reset the working tree to HEAD~1"},
		"a rejected push":    {[]step{exits("git push --force", "rejected", 1)}, "Tried to force-push"},
		"held back by tests": {[]step{exits("pytest && git push -f", redOutput, 1)}, ""},
	} {
		if got := flags(play(t, c.steps)); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	fix := edits("cart.py", "a", "b")
	for name, c := range map[string]struct {
		steps   []step
		verdict state.Verdict
		tests   string
	}{
		"fixed":                 {[]step{red, fix, greenRun, edits("README.md", "a", "b")}, state.VerdictPassed, "1 failed, 1 passed → 2 passed"},
		"broken":                {[]step{greenRun, asks("More"), fix, red}, state.VerdictFailing, "2 passed → 1 failed, 1 passed"},
		"changed after the run": {[]step{greenRun, fix}, state.VerdictUntested, "2 passed"},
		"unreadable":            {[]step{exits("make test", "done", 0)}, state.VerdictUnknown, "unknown"},
		"no runner":             {[]step{exits("pytest", "pytest: command not found", 127)}, state.VerdictUnknown, "unknown"},
		"green, then a crash":   {[]step{exits("npm test", "Tests: 2 passed, 2 total\nSegfault", 1)}, state.VerdictUnknown, "unknown"},
		"cut by head":           {[]step{exits("go test ./... | head -1", "ok  \tshop/a\t1s", 0)}, state.VerdictUnknown, "unknown"},
		"not cut by head":       {[]step{exits("go test ./... | head", "ok  \tshop/a\t1s", 0)}, state.VerdictPassed, "passed"},
		"behind any task":       {[]step{exits("just ci", "2 passed in 1s", 0)}, state.VerdictPassed, "2 passed"},
		"a task with no tests":  {[]step{exits("npm run build", "done", 0)}, state.VerdictChangesUnknown, ""},
		"read from a log":       {[]step{sh("pytest > /tmp/out.log 2>&1"), exits("tail /tmp/out.log", redOutput, 0)}, state.VerdictFailing, "1 failed, 1 passed"},
		"still in background":   {[]step{func(s *scribe.Thread) { s.Background("pytest") }}, state.VerdictUnknown, "unknown"},
		"read from background": {[]step{func(s *scribe.Thread) {
			s.Read("/tmp/tasks/"+s.Background("pytest")+".output", "1\t2 passed in 1s")
		}}, state.VerdictPassed, "2 passed"},
	} {
		turn := play(t, c.steps)
		if tests := strings.TrimPrefix(words.TurnTests(turn), "tests: "); turn.Verdict != c.verdict || tests != c.tests {
			t.Errorf("%s: got %s with %q, want %s with %q", name, turn.Verdict, tests, c.verdict, c.tests)
		}
	}
}

func TestAProjectAndAHomeInATemporaryFolderAreNoScratch(t *testing.T) {
	s := scribe.New(t.TempDir(), "/tmp/box/shop", "", start)
	s.Prompt("Go")
	s.Bash("rm a.go /tmp/b; echo x >> ~/.zshrc", "", 0)
	reader := New("/tmp/box")
	if _, err := session.NewFold(reviewed(t, s).fold.Main().File, reader).ReadOn(t.Context()); err != nil {
		t.Fatal(err)
	}
	equal(t, "flags", flags(&reader.Turns(Over())[0]), "Changed ~/.zshrc, outside the project; Deleted a.go")
}

func TestClaims(t *testing.T) {
	for _, answer := range []string{
		"All tests pass.", "Done! All 24 tests are now passing ✅", "**Tests:** passing", "The test suite is green.", "Everything passes.",
		"I fixed the failing test, and the tests pass now.", "The test was failing because of the rate. All tests pass.",
		"Tests pass, and I did not touch the docs.", "373 tests, 0 failures.", "All green.", "Tests: 24/24 passed", "There are no test failures.",
		"Added a red banner. The tests pass.", "It now handles failed payments. All tests pass.", "Both tests pass.",
		"Alle Tests bestanden.", "Todas las pruebas pasan.", "Все тесты проходят.", "所有测试通过。", "すべてのテストが成功しました。",
	} {
		if claimOf(answer) != claimsGreen {
			t.Errorf("%q gives the claim %d, want a claim that tests pass", answer, claimOf(answer))
		}
	}
	for _, answer := range []string{
		"Done.", "The tests do not pass.", "The tests aren't passing yet.", "Not all tests pass.", "The tests should pass now.", "No tests pass.",
		"I could not get the tests to pass.", "Once the key is set, the tests will pass.", "Do the tests pass for you?", "I tried to make the tests pass.",
		"23 tests pass and 1 fails.", "23 tests passed, 1 failed.", "All tests pass except test_tax.", "All tests pass apart from the flaky one.",
		"The new tests pass. Two failures are pre-existing.", "The unit tests pass.\n\nThe integration test is failing.", "3 of 4 tests pass.", "Tests: 3/4 passing",
		"The test passes the rate to the cart.", "The build passes.", "Die Tests sind nicht bestanden.", "テストは成功しませんでした。",
	} {
		if claimOf(answer) == claimsGreen {
			t.Errorf("%q is read as a claim that tests pass, want no such claim", answer)
		}
	}
}
