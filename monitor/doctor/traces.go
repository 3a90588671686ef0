package doctor

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

const (
	mostFailures = 10
	mostFrames   = 12
)

var (
	// failureLine takes the time and the message of a warning or an error. Messages are constants, and
	// all that varies is in the attributes after them. Libraries write free text, but at level INFO.
	failureLine = lazy.Regexp(`(?m)^time=([\d-]+T[\d:]+)\S* level=(?:WARN|ERROR) msg="([A-Za-z', ]+)"(.*)$`)
	// frame takes a function, and its file's name and line, from a trace. In the log a trace is on one line.
	frame = lazy.Regexp(`(?:^|\s)(?:[\w.~-]+/)*(\w+\.[\w.()*\[\]]+)\([\w{}?., ]*\)\s+[^\n]*?/(\w+\.go:\d+)`)
)

// loggedFailures lists the last failures in the log, and under a panic where it happened.
func loggedFailures(log string) (lines []string) {
	failures := failureLine().FindAllStringSubmatch(log, -1)
	for _, failure := range failures[max(0, len(failures)-mostFailures):] {
		when, message, attributes := failure[1], failure[2], failure[3]
		lines = append(lines, when+"  "+message+systemError(strings.TrimSuffix(attributes, `"`)))
		for _, call := range frames(attributes) {
			lines = append(lines, "  "+call)
		}
	}
	return lines
}

// frames lists the innermost calls of the first goroutine in a trace. The panic's value comes before
// that and may quote anything, and a file's folder is a path of whoever built the program.
func frames(trace string) (calls []string) {
	_, stack, _ := strings.Cut(trace, " [running")
	stack, _, _ = strings.Cut(stack, "\n\n")
	for _, call := range frame().FindAllStringSubmatch(stack, mostFrames) {
		calls = append(calls, call[1]+" "+call[2])
	}
	return calls
}
