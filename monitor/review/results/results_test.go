package results

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func describe(output string, isTest bool) string {
	switch sum := Sum(Read(output, isTest).Results...); {
	case sum.Red():
		return fmt.Sprintf("red %d/%d", sum.Passed, sum.Failed)
	case sum.Green():
		return fmt.Sprintf("green %d", sum.Passed)
	default:
		return "unknown"
	}
}

func recordings(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) < 60 {
		t.Fatalf("only %d recordings, want at least 60", len(paths))
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(filepath.Base(path), ".txt")] = string(text)
	}
	return texts
}

// Each recording is a real run of three tests, of which one fails in the red ones.
func TestRecordedRuns(t *testing.T) {
	exceptions := map[string]string{
		"go-green": "green 0", "go-red": "red 0/1", "gradle-green": "green 0",
		"go-none": "unknown", "pytest-none": "unknown",
		"go-build-red": "red 0/0", "cargo-build-red": "red 0/0", "pytest-collect-red": "red 0/1",
		"jest-suite-red": "red 3/0", "vitest-suite-red": "red 3/0",
	}
	for name, text := range recordings(t) {
		want := "green 3"
		if strings.HasSuffix(name, "-red") {
			want = "red 2/1"
		}
		if exception, ok := exceptions[name]; ok {
			want = exception
		}
		for form, output := range map[string]string{
			"as recorded":      text,
			"with CRLF":        strings.ReplaceAll(text, "\n", "\r\n"),
			"behind Turborepo": "web:test: " + strings.ReplaceAll(text, "\n", "\nweb:test: "),
		} {
			if got := describe(output, true); got != want && (form != "behind Turborepo" || !strings.HasPrefix(name, "go-json")) {
				t.Errorf("%s %s: got %s, want %s", name, form, got, want)
			}
		}
	}
}

func TestTheEndOfAFailedRunIsNeverGreen(t *testing.T) {
	for name, text := range recordings(t) {
		if !strings.HasSuffix(name, "-red") {
			continue
		}
		lines := strings.SplitAfter(text, "\n")
		for i := range lines {
			if read := Read(strings.Join(lines[i:], ""), true); Sum(read.Results...).Green() && !read.Beheaded {
				t.Errorf("%s from line %d: got %+v, want a failure or a summary that is known to be cut", name, i+1, read)
			}
		}
	}
}

func TestAWholeRunIsNotTakenForACutOne(t *testing.T) {
	for name, text := range recordings(t) {
		if read := Read(text, true); strings.HasSuffix(name, "-green") && (read.Beheaded || read.TaskFailed) {
			t.Errorf("%s: got %+v, want a whole summary and no failed task", name, read)
		}
	}
}

func TestFailuresAreNamed(t *testing.T) {
	texts := recordings(t)
	for name, want := range map[string]string{"go-red": "TestTax", "go-verbose-red": "TestTax", "pytest-red": "test_tax", "go-green": ""} {
		if got := strings.Join(Failures(texts[name]), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestWrittenOutputs(t *testing.T) {
	for _, c := range []struct{ output, want string }{
		{"Go test: 20 passed, 2 failed in 3 packages\n--- FAIL: TestX (0.0s)", "red 20/2"},
		{"✓ Go test: 20 passed in 3 packages", "green 20"},
		{"Go test: No tests found", "unknown"},
		{"cargo test: 15 passed, 1 ignored (2 suites, 0.10s)", "green 15"},
		{"Pytest: 5 passed, 1 failed", "red 5/1"},
		{"PASS (10) FAIL (2)", "red 10/2"},
		{"12 passed, 0 failed", "green 12"},
		{"Passed!  - Failed:     0, Passed:     4, Skipped:     1, Total:     5, Duration: 9 ms - Shop.dll (net8.0)", "green 4"},
		{"Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 9 ms - Shop.dll (net8.0)", "red 2/1"},
		{"Test summary: total: 7, failed: 2, succeeded: 5, skipped: 0, duration: 2.5s", "red 5/2"},
		{"Test Run Failed.\nTotal tests: 8\n     Passed: 5\n     Failed: 3\n Total time: 1.3 Seconds", "red 5/3"},
		{"Test run summary: Passed!\n  total: 4\n  failed: 0\n  succeeded: 3\n  skipped: 1", "green 3"},
		{"> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s", "unknown"},
		{"14 doctests, 297 tests, 11 failures", "red 300/11"},
		{"0 examples, 0 failures, 1 error occurred outside of examples", "red 0/1"},
		{"Ran 3 tests in 0.1s\n\nOK (expected failures=1)", "green 2"},
		{"Ran 0 tests in 0.000s\n\nOK", "unknown"},
		{"=== 2 skipped in 0.01s ===", "unknown"},
		{"==== 1 passed, 2 warnings in 65.20s (0:01:05) ====", "green 1"},
		{"Tests:       2 skipped, 2 total", "unknown"},
		{" Tests  3 passed (3)\n Errors  1 error", "red 3/0"},
		{"    41\t1 failed, 1 passed in 0.01s", "red 1/1"},
		{"packages/a test: Tests: 2 passed, 2 total\npackages/b test: Tests: 1 failed, 1 total", "red 2/1"},
		{"[test:ci] ok  \tshop\t0.1s", "green 0"},
		{"100% tests passed, 0 tests failed out of 3", "green 0"},
		{"67% tests passed, 1 tests failed out of 3", "red 0/0"},
		{"[  PASSED  ] 2 tests.", "green 0"},
		{"[  PASSED  ] 2 tests.\n[  FAILED  ] 1 test, listed below:", "red 0/0"},
		{"Executed 3 tests, with 0 failures (0 unexpected) in 0.1 (0.1) seconds", "green 0"},
		{"Executed 3 tests, with 1 failure (0 unexpected) in 0.1 (0.1) seconds", "red 0/0"},
		{"00:01 +3: All tests passed!", "green 0"},
		{"00:01 +2 -1: Some tests failed.", "red 0/0"},
		{"3 specs, 1 failure", "red 2/1"},
		{"2 tests passed\n1 test failed", "red 2/1"},
		{"Executed 1 out of 2 tests: 2 tests pass.", "green 0"},
		{"Executed 2 out of 2 tests: 1 test passes and 1 fails locally.", "red 0/0"},
		{"", "unknown"},
		{"OK", "unknown"},
		{"All tests passed!\nDone.", "unknown"},
		{"sh: 1: jest: not found", "unknown"},
		{`print("2 passed in 0.01s")`, "unknown"},
	} {
		if got := describe(c.output, true); got != c.want {
			t.Errorf("%q: got %s, want %s", c.output, got, c.want)
		}
	}
}

func TestABuildIsNoRunUnlessItRanTests(t *testing.T) {
	for output, want := range map[string]string{
		"BUILD SUCCESSFUL in 4s":                   "unknown",
		"error: could not compile `shop` (lib)":    "unknown",
		"> Task :app:test\nBUILD SUCCESSFUL in 4s": "green 0",
	} {
		if got := describe(output, false); got != want {
			t.Errorf("%q: got %s, want %s", output, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range recordings(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, output string) {
		if sum := Sum(Read(output, true).Results...); sum.Passed < 0 || sum.Failed < 0 {
			t.Errorf("counts of %+v, want none negative", sum)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	output := strings.Repeat(recordings(b)["jest-colour-red"], 20)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		Read(output, true)
	}
}
