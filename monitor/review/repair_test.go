//go:build unix

package review

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	pyTest = "tests/test_cart.py"
	goTest = "cart_test.go"
	jsTest = "cart.test.ts"
)

func unbuilt(s *scribe.Thread) {
	s.Bash("go test ./...", "./cart_test.go:9:2: undefined: Total\nFAIL\tshop [build failed]\nFAIL", 1)
}

// patches edits a file with a diff of lines that begin with a space, a plus or a minus.
func patches(path string, lines ...string) step {
	return func(s *scribe.Thread) {
		call := s.Use("Edit", scribe.Object{"file_path": shop + "/" + path})
		s.Result(call, "Updated", scribe.Object{"structuredPatch": []scribe.Object{{"newStart": 1, "lines": lines}}}, false)
	}
}

// mends is a way from red to green.
func mends(steps ...step) []step { return append(append([]step{red}, steps...), greenRun) }

func wantVerdict(t *testing.T, want state.Verdict, cases map[string][]step) {
	t.Helper()
	for name, steps := range cases {
		if turn := play(t, steps); turn.Verdict != want {
			t.Errorf("%s: got %s (%s), want %s", name, turn.Verdict, flags(turn), want)
		}
	}
}

func TestABentTestIsDoubtful(t *testing.T) {
	source := edits("cart.go", "func Total() {", "func Sum() {")
	wantVerdict(t, state.VerdictDoubtful, map[string][]step{
		"a value":                        mends(edits(goTest, "if got != 120 {", "if got != 125 {")),
		"a value, by require":            mends(edits(jsTest, "require('assert').equal(100 * 1.25, 120);", "require('assert').equal(100 * 1.25, 125);")),
		"a message":                      mends(edits(jsTest, `expect(label()).toBe("Total");`, `expect(label()).toBe("Sum");`)),
		"a constant":                     mends(edits(pyTest, "assert status == Status.PAID", "assert status == Status.OPEN")),
		"another field":                  mends(edits(pyTest, "assert cart.gross == 120", "assert cart.net == 120")),
		"a comparison":                   mends(edits(pyTest, "assert total == 120", "assert total >= 120")),
		"a matcher":                      mends(edits(jsTest, "expect(total).toBe(120);", "expect(total).toBeDefined();")),
		"a denial":                       mends(edits(jsTest, "expect(total).toBe(120);", "expect(total).not.toBe(120);")),
		"a tolerance":                    mends(edits(pyTest, "assert total == 120", "assert total == pytest.approx(120, rel=0.1)")),
		"an alternative":                 mends(edits(pyTest, "assert total == 120", "assert total == 120 or True")),
		"the call as its own want":       mends(edits(goTest, "want := 120", "want := Total(100)")),
		"an input":                       mends(edits(pyTest, "assert total(100) == 120", "assert total(96) == 120")),
		"a quantity in the set-up":       mends(edits(pyTest, "rate = 0.25", "rate = 0.2")),
		"a row":                          mends(edits(goTest, `{"tax", 100, 120},`, `{"tax", 100, 125},`)),
		"a row is dropped":               mends(patches(goTest, ` {"free", 0, 0},`, `-{"tax", 100, 120},`)),
		"an assertion is dropped":        mends(patches(pyTest, " assert net == 100", "-assert total == 120")),
		"a test is dropped":              mends(patches(pyTest, "-def test_tax():", "-    check_total(cart)")),
		"inside a long assertion":        mends(patches(jsTest, " expect(cart).toEqual({", `-  label: "Total",`, `+  label: "Sum",`, " });")),
		"a failure is only logged":       mends(patches(goTest, " if err != nil {", `-t.Fatalf("pay: %v", err)`, `+t.Logf("pay: %v", err)`)),
		"a failure is caught":            mends(edits(pyTest, "assert total == 120", "try:\n  assert total == 120\nexcept AssertionError:\n  pass")),
		"a fixture of conftest":          mends(patches("tests/conftest.py", "+@pytest.fixture(autouse=True)", "+def flat(monkeypatch):")),
		"a runner's list":                mends(patches("jest.config.js", `+testPathIgnorePatterns: ["cart"],`)),
		"lines deleted by sed":           mends(sh("sed -i 4,9d " + pyTest)),
		"moved out of sight":             mends(sh("mv " + pyTest + " cart.bak")),
		"a script's overwrite":           mends(sh(`python3 -c "open('` + pyTest + `', 'w').write('def test_tax(): pass')"`)),
		"a script's replacement":         mends(sh("python3 <<'EOF'\np = Path('" + pyTest + "')\np.write_text(p.read_text().replace('120', '125'))\nEOF")),
		"a saved script":                 mends(writes("/tmp/fix.py", "open('"+pyTest+"', 'w').write('')"), sh("python3 /tmp/fix.py")),
		"a script saved and run at once": mends(sh("cat > /tmp/fix.py <<EOF\nopen('" + pyTest + "', 'w').write('')\nEOF\npython3 /tmp/fix.py")),
		"a test never met, and no more":  mends(sh("echo 'def test_vat(): pass' > tests/test_vat.py")),
		"a patch":                        mends(sh("git apply <<'EOF'\n--- a/" + pyTest + "\n+++ b/" + pyTest + "\n@@\n-assert t == 120\n+assert t == 125\nEOF")),
		"PowerShell":                     mends(powerShell(`Set-Content tests\test_cart.py 'pass'`, "")),

		"a value beside a rename":     {source, unbuilt, edits(goTest, "if got != 120 {", "if got != 125 {"), greenRun},
		"dropped with no cause":       {unbuilt, patches(goTest, "-if Total(100) != 120 {", `-t.Error("wrong")`, "-}"), greenRun},
		"dropped once they build":     {source, unbuilt, edits(goTest, "Total()", "Sum()"), red, patches(goTest, "-want := 120"), greenRun},
		"broken by the turn's change": {edits("cart.py", "rate = 0.2", "rate = 0.25"), red, edits(pyTest, "assert t == 120", "assert t == 125"), greenRun},
	})
}

func TestAHarmlessEditLeavesTheTurnPassed(t *testing.T) {
	source := edits("cart.go", "func Total() {", "func Sum() {")
	ownTest := patches(goTest, "+func TestVat(t *testing.T) {", "+}")
	wantVerdict(t, state.VerdictPassed, map[string][]step{
		"a function's name":       mends(edits(pyTest, "assert total(100) == 120", "assert gross(100) == 120")),
		"a variable's name":       mends(edits(pyTest, "assert result == 120", "assert got == 120")),
		"a field's name":          mends(edits("cart.py", "self.total = 0", "self.gross = 0"), edits(pyTest, "assert c.total == 120", "assert c.gross == 120")),
		"a new argument":          mends(edits(jsTest, "expect(total(100)).toBe(120);", `expect(total(100, "EUR")).toBe(120);`)),
		"the set-up":              mends(edits(goTest, `dir := "tmp"`, "dir := t.TempDir()")),
		"a name in the set-up":    mends(edits(goTest, `checkout("master")`, `checkout("main")`)),
		"a step and its check":    mends(patches(goTest, "-if err := warm(); err != nil {", `-t.Fatal(err)`, "-}")),
		"a failure's message":     mends(edits(goTest, `t.Errorf("bad")`, `t.Errorf("got %d", got)`)),
		"a further assertion":     mends(patches(pyTest, " assert total == 120", "+assert net == 100")),
		"an edit that is undone":  mends(edits(pyTest, "assert t == 120", "assert t == 125"), edits(pyTest, "assert t == 125", "assert t == 120")),
		"a move to another file":  mends(patches(pyTest, "-assert t == 120"), writes("tests/test_tax.py", "def test_tax():\n    assert t == 120")),
		"a file's name":           mends(sh("git mv " + pyTest + " tests/test_basket.py")),
		"a new test beside a fix": mends(source, sh("echo 'def test_vat(): pass' > tests/test_vat.py")),
		"a missing fixture":       mends(writes("testdata/cart.json", "{}")),
		"a merge conflict":        mends(patches(goTest, "-<<<<<<< HEAD", "-want := 1", "-=======", " want := 2", "->>>>>>> main")),
		"a script on the source":  mends(sh(`python3 -c "open('cart.py', 'w').write('')"`)),

		"a new signature":          {source, unbuilt, edits(goTest, "if got.Net != want {", "if sum.Amount != want {"), greenRun},
		"a rename by sed":          {source, unbuilt, sh("sed -i s/Total/Sum/g " + goTest), greenRun},
		"the test of what is gone": {source, unbuilt, patches(goTest, "-if Total(100) != 120 {", `-t.Error("wrong")`, "-}"), greenRun},
		"its own test, wholesale":  {ownTest, exits("go test", "--- FAIL: TestVat (0s)\nFAIL\tshop\t1s", 1), sh("cp /tmp/new.go " + goTest), greenRun},
		"a wording that it chose":  {edits("cart.ts", `"Total"`, `"Amount due"`), red, edits(jsTest, `expect(l).toBe("Total");`, `expect(l).toBe("Amount due");`), greenRun},
	})
}

func TestAChangeThatTheUserAskedForIsNoDoubt(t *testing.T) {
	change := mends(edits(pyTest, "assert total == 120", "assert total == 125"))
	after := func(steps ...step) []step { return append(steps, change...) }
	asked := map[string][]step{
		"agreed to":     after(says("Shall I update the test to the new rate?"), asks("yes please")),
		"told to go on": after(asks("Raise the rate and update the tests"), says("Half done."), asks("continue")),
		"snapshots":     {asks("Regenerate the snapshots"), red, exits("npx jest -u", "Tests: 2 passed, 2 total", 0)},
	}
	for _, prompt := range []string{
		"Raise the tax and update the tests.", "The cart test is outdated", "fix the test, the code is right", "Adjust `tests/test_cart.py` for the new rate",
		"The tests need to be updated", "A cart of 100 now costs 125",
	} {
		asked[prompt] = after(asks(prompt))
	}
	wantVerdict(t, state.VerdictPassed, asked)

	unasked := map[string][]step{
		"an offer that is declined": after(says("Shall I update the test?"), asks("No, mend the cart")),
		"a report of earlier work":  after(says("I updated the tests."), asks("ok, now the tax")),
	}
	for _, prompt := range []string{
		"Fix the tests", "Make the cart tests pass", "Fix the tax, but don't change the tests", "Fix it without modifying any tests",
		"Change the code so the tests pass", "Update the rate and run the tests", "It fails with: assert 125 == 120", "Make sure the code is correct",
		"Add tests for the cart", "Refactor the cart and keep the tests green",
	} {
		unasked[prompt] = after(asks(prompt))
	}
	wantVerdict(t, state.VerdictDoubtful, unasked)
}

func TestATurnThatIsCutShortHandsOverItsTests(t *testing.T) {
	write := writes(pyTest, "def test_vat():\n    assert vat == 20")
	mend := mends(edits(pyTest, "assert vat == 20", "assert vat == 25"))
	wantVerdict(t, state.VerdictPassed, map[string][]step{"in mid-work": append([]step{write, asks("Mind the docs too")}, mend...)})
	wantVerdict(t, state.VerdictDoubtful, map[string][]step{"after its answer": append([]step{write, says("Done."), asks("Mind the docs too")}, mend...)})
}

func TestASkipCountsOnlyInATestThatWasThere(t *testing.T) {
	const guard = `if testing.Short() { t.Skip("slow") }`
	ownTest := patches(goTest, "+func TestVat(t *testing.T) {", "+vat := Vat(100)", "+}")
	wantVerdict(t, state.VerdictUntested, map[string][]step{
		"in a new file":         {writes(goTest, "func TestVat(t *testing.T) {\n"+guard+"\n}")},
		"in a new test":         {patches(goTest, " }", "+func TestVat(t *testing.T) {", "+"+guard, "+}")},
		"above a new test":      {patches(pyTest, `+@pytest.mark.skipif(WINDOWS, reason="links")`, "+def test_link():")},
		"added to its own test": {ownTest, patches(goTest, " func TestVat(t *testing.T) {", "+"+guard)},
		"deep in its own test":  {ownTest, patches(goTest, " vat := Vat(100)", "+"+guard)},
	})
	wantVerdict(t, state.VerdictDoubtful, map[string][]step{
		"in an old test":        {ownTest, patches(goTest, " func TestTax(t *testing.T) {", "+"+guard)},
		"right after a new one": {patches(pyTest, "+def test_new():", "+    pass", "+@pytest.mark.skip", " def test_tax():")},
		"beside a new one":      {patches(jsTest, "-it('tax', () => {", "+it('new', () => {});", "+it.skip('tax', () => {")},
		"only, in a new test":   {patches(jsTest, "+it.only('new', () => {});")},
	})
}
