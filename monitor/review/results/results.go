package results

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

const (
	// maxOutput is how much of the end of an output is read.
	maxOutput = 256 << 10
	// maxLine is longer than any line of a summary.
	maxLine = 400
	// maxHeading is how far above a summary its heading is looked for.
	maxHeading = 4 << 10
)

// Result is one summary, such as that of a package. The zero Result says nothing.
type Result struct {
	Passed, Failed int
	// green and red are verdicts that come with no count.
	green, red bool
	// total and skipped give Passed for the runners that do not.
	total, skipped int
}

// Red reports whether something failed, be it only the build.
func (r Result) Red() bool { return r.red || r.Failed > 0 }

// Green reports whether something passed and nothing failed.
func (r Result) Green() bool { return !r.Red() && (r.green || r.Passed > 0) }

// Sum adds up the summaries of one run.
func Sum(results ...Result) (sum Result) {
	for _, r := range results {
		sum.Passed += r.Passed
		sum.Failed += r.Failed
		sum.total += r.total
		sum.skipped += r.skipped
		sum.green = sum.green || r.green
		sum.red = sum.red || r.red
	}
	return sum
}

// Output is all that a command printed, read.
type Output struct {
	Results []Result
	// Piecemeal is set when no line sums the run up, as with go test, so that a part of the output
	// can look green while the whole is not.
	Piecemeal bool
	// Beheaded is set when a summary lacks the lines above it that could tell of a failure, and
	// Unfinished when such a line could still follow the last.
	Beheaded, Unfinished bool
	// Begun is set when single tests have reported, whether or not a summary follows.
	Begun bool
	// TaskFailed is set when a task runner says that its task failed.
	TaskFailed bool
}

// Read finds the summaries in a command's output. isTest says that the command is known to run
// tests, so that a build which fails is a run that fails.
func Read(output string, isTest bool) (read Output) {
	output = output[max(len(output)-maxOutput, 0):]
	if strings.Contains(output, "\x1b") {
		output = ansi.Strip(output)
	}
	var leading, build Result
	wrapped := 0 // The first of the results that a wrapper's totals would repeat.
	end := 0
	for line := range strings.Lines(output) {
		above := output[:end]
		end += len(line)
		f, result := match(line)
		if f == nil {
			continue
		}
		switch last := len(read.Results) - 1; {
		case f.role == leads:
			leading = Sum(leading, result)
			read.Begun = read.Begun || result.Passed > 0
		case f.role == builds:
			build = Sum(build, result)
		case f.role == trails && last >= 0:
			read.Results[last] = Sum(read.Results[last], result)
			read.Unfinished = false
		case f.role == totals:
			read.Results = append(read.Results[:wrapped], result)
			read.Piecemeal = false
			read.Beheaded = false
			read.Unfinished = false
			leading = Result{}
			wrapped = len(read.Results)
		default:
			read.Results = append(read.Results, Sum(leading, result))
			leading = Result{}
			read.Piecemeal = f.bare || strings.Contains(line, "filtered out")
			read.Beheaded = read.Beheaded || isBeheaded(f, above[max(len(above)-maxHeading, 0):])
			read.Unfinished = f.continues
		}
	}
	read.TaskFailed = len(read.Results) > 0 && containsAny(output, taskFailures)

	leadingFailed := leading.Red() && (leading.Failed > 0 || isTest)
	if leadingFailed && !Sum(read.Results...).Red() {
		read.Results = append(read.Results, leading)
	}
	if build != (Result{}) && (isTest || gradleTest().MatchString(output)) {
		idle := slices.ContainsFunc([]string{":test NO-SOURCE", ":test SKIPPED", "No tests to run", "Tests are skipped"},
			func(sign string) bool { return strings.Contains(output, sign) }) && !gradleTest().MatchString(output)
		onlyFailure := build.red && !Sum(read.Results...).Red()
		onlyVerdict := len(read.Results) == 0 && !idle
		if onlyFailure || onlyVerdict {
			read.Results = append(read.Results, build)
		}
	}
	for i := range read.Results {
		if r := &read.Results[i]; r.Passed == 0 {
			r.Passed = max(r.total-r.Failed-r.skipped, 0)
		}
	}
	return read
}

func match(line string) (*format, Result) {
	if !containsAny(line, verdictWords) {
		return nil, Result{}
	}
	line = strings.TrimSpace(line)
	line = line[strings.LastIndexByte(line, '\r')+1:]
	if _, event, isJSON := strings.Cut(line, `"Output":"`); isJSON && line[0] == '{' { // go test -json
		event, _, _ = strings.Cut(event, `\n"`)
		line = strings.ReplaceAll(event, `\t`, "\t")
	}
	for line != "" && len(line) < maxLine {
		for i := range formats() {
			if f := &formats()[i]; f.line.MatchString(line) {
				if f.bare {
					return f, f.fixed
				}
				return f, counts(line)
			}
		}
		lead := prefix().FindString(line)
		if lead == "" {
			break
		}
		line = line[len(lead):]
	}
	return nil, Result{}
}

func counts(line string) (r Result) {
	found := false
	for _, m := range countFirst().FindAllStringSubmatch(line, -1) {
		found = r.add(m[2]+m[3], m[1]) || found
	}
	if !found {
		for _, m := range labelFirst().FindAllStringSubmatch(line, -1) {
			r.add(strings.ToLower(m[1]), m[2])
		}
	}
	if strings.Contains(line, " passed") {
		r.total = 0 // A runner that counts passes has said all that there are.
	}
	r.red = strings.Contains(line, "FAILED")
	return r
}

// add takes a count, and reports whether it knows the label.
func (r *Result) add(label, digits string) bool {
	n, _ := strconv.Atoi(digits) // The patterns match nine digits at most.
	switch label {
	case "passed", "passing", "pass", "succeeded", "flaky":
		r.Passed += n
	case "failed", "failing", "fail", "failure", "failures", "error", "errors", "invalid", "cancelled", "interrupted", "timed out", "unexpected successes":
		r.Failed += n
	case "skipped", "skips", "pending", "todo", "excluded", "incomplete", "expected failures":
		r.skipped += n
	case "test", "tests", "tests run", "total", "total tests", "example", "examples", "spec", "specs", "runs", "doctest", "doctests", "property", "properties":
		r.total += n
	default:
		return false
	}
	return true
}
