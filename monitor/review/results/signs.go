package results

import (
	"slices"
	"strings"
)

// unbuiltSigns are what compilers and interpreters say when code uses a name or a signature that is not there.
var unbuiltSigns = []string{
	"[build failed]", "[setup failed]", ": undefined: ", "could not compile", "error[E0", "COMPILATION ERROR", "Compilation failed", "cannot find symbol",
	"Unresolved reference", "error CS", "error TS", "CompileError", "UndefinedFunctionError", "ImportError", "ModuleNotFoundError", "NameError",
	"has no attribute", "positional argument", "unexpected keyword argument", "Cannot find module", "is not a function", "is not a constructor",
	"ReferenceError", "does not provide an export", "Failed to resolve import", "NoMethodError", "wrong number of arguments", "Call to undefined",
}

// Unbuilt reports whether a failing run tells of a name or a signature that does not exist, as after a rename.
func Unbuilt(output string) bool {
	return containsAny(output[max(len(output)-maxOutput, 0):], unbuiltSigns)
}

// maxFailures bounds the names that Failures gives.
const maxFailures = 20

// Failures names the test functions that go test or pytest reports as failed.
func Failures(output string) (names []string) {
	for line := range strings.Lines(output[max(len(output)-maxOutput, 0):]) {
		_, name, found := strings.Cut(line, "--- FAIL: ")
		if !found && strings.HasPrefix(line, "FAILED ") {
			id, _, _ := strings.Cut(line, " - ")
			name = id[strings.LastIndexByte(id, ':')+1:]
		}
		name = name[:strings.IndexAny(name+" ", " /[\r\n")]
		if name != "" && len(names) < maxFailures && !slices.Contains(names, name) {
			names = append(names, strings.Clone(name))
		}
	}
	return names
}

// taskFailures are what make, npm and other task runners say of a task that failed.
var taskFailures = []string{
	"make: *** ", "npm ERR! ", "npm error ", "ELIFECYCLE", "error Command failed", "ERROR task failed", "error: Recipe ", "Failed to run task", "run failed: command",
}

// verdictWords holds a word of every format. Few other lines have one, so most never meet the patterns.
var verdictWords = []string{"ass", "ail", "ASS", "AIL", "ok", "OK", "est", "rror", "kipped", "otal", "BUILD", "ERROR", "flaky", "interrupted", "cancelled", " in "}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isBeheaded reports whether a summary lacks the lines above it in which its runner tells of failures.
// Jest and Vitest count the files that did not load there, and Playwright lists its failures there,
// below an empty line.
func isBeheaded(f *format, above string) bool {
	switch f.heading {
	case fileCounts:
		return !containsAny(above, []string{"Test Suites:", "Test Files"})
	case emptyLine:
		above = strings.ReplaceAll(strings.TrimLeft(above, " \r\n"), "\r", "")
		isProgress := func(line string) bool { return strings.HasPrefix(line, "[") && strings.Contains(line, "] ") }
		return !strings.Contains(above, "\n\n") && !slices.ContainsFunc(strings.Split(above, "\n"), isProgress)
	default:
		return false
	}
}
