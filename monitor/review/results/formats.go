package results

import (
	"regexp"
	"sync"
)

// A role is the part that a line has in a runner's summary.
type role uint8

const (
	// closes is a summary, with the lines that lead to it.
	closes role = iota
	// leads belongs to the next summary, and trails to the last.
	leads
	trails
	// totals is a summary that repeats those of the runner that it wraps.
	totals
	// builds is a build tool's verdict. It counts only for a command that is known to run tests.
	builds
)

// A format is one kind of line. Its counts are read by their labels, and then added to fixed.
type format struct {
	line  *regexp.Regexp
	role  role
	fixed Result
	// bare is set when the line holds names, whose numbers are no counts.
	bare bool
	// heading is what stands above the line in a whole summary.
	heading heading
	// continues is set when failures are counted on a later line.
	continues bool
}

// A heading is a part of a summary, above its last line, without which that line can look green.
type heading uint8

const (
	fileCounts heading = iota + 1
	emptyLine
)

func (f format) under(h heading) format {
	f.heading = h
	return f
}

func (f format) continued() format {
	f.continues = true
	return f
}

var formats = sync.OnceValue(func() []format {
	counted := func(role role, pattern string) format {
		return format{line: regexp.MustCompile("^(?:" + pattern + ")"), role: role}
	}
	saying := func(fixed Result, role role, pattern string) format {
		f := counted(role, pattern)
		f.fixed = fixed
		f.bare = true
		return f
	}
	green, red := Result{green: true}, Result{red: true}
	return []format{
		// pytest
		counted(closes, `=* ?(\d+ (subtests? )?(failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun),? )+in [\d.]+ ?s`),
		// unittest
		counted(leads, `Ran \d+ tests? in [\d.]+s$`),
		counted(closes, `OK$|(OK|FAILED) \([a-z ]+=\d+.*\)$`),
		// Jest, Pest, Vitest
		saying(red, leads, `Test (Suites:|Files) +[1-9]\d* failed`),
		counted(closes, `Tests:? +\d+ (failed|passed|skipped|todo|total)\b`).under(fileCounts),
		saying(red, trails, `Errors +[1-9]\d* errors?$`),
		// Mocha
		counted(closes, `\d+ passing( \(\w+\))?$`).continued(),
		counted(trails, `\d+ failing$`),
		// node --test
		counted(closes, `[#ℹ] pass \d+$`).continued(),
		counted(trails, `[#ℹ] (fail|cancelled) \d+$`),
		// Playwright
		counted(leads, `\d+ (failed|interrupted|flaky)$`),
		counted(closes, `\d+ passed \([\d.]+\w+\)$`).under(emptyLine),
		// Bun
		counted(closes, `\d+ pass$`).continued(),
		counted(trails, `\d+ fail$`),
		// Deno
		counted(closes, `(ok|FAILED) \| \d+ passed`),
		// go test, gotestsum
		saying(Result{Passed: 1}, leads, `--- PASS: [^/\s]+ `),
		saying(Result{Failed: 1}, leads, `--- FAIL: [^/\s]+ `),
		saying(Result{}, closes, `ok\s+\S+\s.*\[no tests to run\]`),
		saying(green, closes, `ok\s+\S+\s+([\d.]+s|\(cached\))`),
		saying(red, closes, `FAIL\s+\S+\s+([\d.]+s|\[\w+ failed\])`),
		saying(red, leads, `FAIL$`),
		counted(totals, `DONE (\d+ runs, )?\d+ tests?\b`),
		// cargo test, nextest
		counted(closes, `test result: (ok|FAILED)\. \d+ passed`),
		counted(totals, `Summary \[.*\] [\d/]+ tests? run: `),
		saying(red, builds, `error: (could not compile|test failed|test run failed)`),
		// Maven, Gradle
		counted(closes, `(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(, Flakes: \d+)?$`),
		counted(closes, `\d+ tests? completed, \d+ failed`),
		saying(red, builds, `(\[\w+\] )?(BUILD FAIL(ED|URE)|COMPILATION ERROR|Failed to execute goal)`),
		saying(green, builds, `(\[\w+\] )?BUILD SUCCESS`),
		// dotnet test
		counted(closes, `(Passed|Failed)! +- Failed: +\d+|Test summary: total: \d+|Total tests: \d+\. Passed`),
		counted(closes, `Total tests: \d+$|total: \d+$`),
		counted(trails, `(Failed|failed|Skipped|skipped): \d+$`),
		saying(red, builds, `Test Run (Failed|Aborted)\.|Build (FAILED|failed with)`),
		// RSpec, Minitest, ExUnit, Jasmine, Bats
		counted(closes, `(\d+ (examples?|specs?|runs|assertions|doctests?|propert(y|ies)|tests?), )+\d+ failures?\b`),
		// PHPUnit
		counted(closes, `OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+`),
		// CTest, GoogleTest, XCTest, Dart, AVA, Bazel
		saying(green, closes, `100% tests passed, 0 tests failed out of [1-9]`),
		saying(red, closes, `\d+% tests passed, [1-9]\d* tests? failed`),
		saying(green, closes, `\[  PASSED  \] [1-9]\d* tests?\.`).continued(),
		saying(red, trails, `\[  FAILED  \] \d+ tests?, listed`),
		saying(green, closes, `Executed [1-9]\d* tests?, with (\d+ tests? skipped and )?0 failures`),
		saying(red, closes, `Executed \d+ tests?, with (\d+ tests? skipped and )?[1-9]\d* failures?`),
		saying(green, closes, `\d+:\d+ \+\d+( ~\d+)?: All tests passed!`),
		saying(red, closes, `\d+:\d+ \+\d+( ~\d+)? -\d+: Some tests failed`),
		counted(closes, `\d+ tests? (passed|failed)$`),
		saying(green, closes, `Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.$`),
		saying(red, closes, `Executed \d+ out of \d+ tests?: .*\bfails?\b`),
		// Wrappers that print a line of their own, such as "Go test: 20 passed, 2 failed".
		counted(totals, `([✓✗] )?(?i:go test|cargo (test|nextest)|pytest|jest|vitest|rspec|dotnet test): \d+ (tests? )?(passed|failed)`),
		counted(closes, `([\w ]{1,20}: )?\d+ (passed|failed)([,;] \d+ (passed|failed|skipped))+\.?$`),
		counted(closes, `PASS \(\d+\) FAIL \(\d+\)`),
	}
})

// Counts come as "3 passed" or as "Passed: 3", "failures=1", "pass 3" and "PASS (3)".
var (
	countFirst = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|[^\d.])(\d{1,9}) (?:tests? (passed|failed)|(timed out|[a-z]+))`)
	})
	labelFirst = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)((?:expected |unexpected |total |tests )?[a-z]+)(?:: +|=| \(| )(\d{1,9})(?:[,.)]|$| -)`)
	})
	// prefix is what Turborepo, pnpm, mise, Compose and the Read tool put before each line.
	prefix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\S+:\S+:|\S+ test\S*:|[\w.-]+ +\||\[[\w:./@-]+\]|\d+[\t→:])\s*`)
	})
	// gradleTest is a test task that had something to do.
	gradleTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(> Task )?(:[\w-]+)*:test( FAILED| UP-TO-DATE| FROM-CACHE)?\r?$`)
	})
)
