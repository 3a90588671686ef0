package review

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/review/results"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxSeen bounds the names of test files that a session is remembered to have.
const maxSeen = 2000

// A run is one command's tests.
type run struct {
	results.Result
	command string
	at      time.Time
	// unsure is set when a green output may not be the whole story.
	unsure bool
	// exited is set when the output says nothing, but the runner's own exit status is a failure.
	exited bool
	// begun is set when single tests have reported, and unbuilt when it failed for a missing name or signature.
	begun, unbuilt bool
	// failures are the names of the tests that failed, for the runners whose tests are functions.
	failures []string
	// replaces is the same run as it looked before its output was read.
	replaces *run
}

func (t *thread) newRun(command string, found []results.Result) *run {
	return &run{Result: results.Sum(found...), command: redact.Line(command, 120), at: t.Now}
}

func (r *run) failed() bool { return r.Red() || r.exited }
func (r *run) passed() bool { return r.Green() && !r.unsure }

// silent reports whether the output gave no verdict.
func (r *run) silent() bool { return !r.Red() && !r.Green() }

// covers reports whether a green run is likely to include the tests of a red one.
func (r *run) covers(red *run) bool {
	return r.command == red.command || r.Passed == 0 || r.Passed >= red.Passed+red.Failed
}

func (r *run) state() *state.TestRun {
	if r == nil {
		return nil
	}
	out := &state.TestRun{Command: r.command, At: r.at}
	if r.failed() || r.passed() {
		out.OK = new(r.passed())
	}
	if r.Passed > 0 {
		out.Passed = new(r.Passed)
	}
	if r.Failed > 0 || r.passed() {
		out.Failed = new(r.Failed)
	}
	return out
}

// testHistory is what a session knows of its tests, across turns.
type testHistory struct {
	last *run
	// red is the failure that has yet to be made good, and eased whether a narrower run has passed since.
	red   *run
	eased bool
	// changedSource is set once the session has changed code that is no test.
	changedSource bool
	// seen holds the base names of test files that are known to exist.
	seen map[string]bool
}

func (h *testHistory) newTurn() {
	if h.eased {
		h.red = nil
	}
}

func (h *testHistory) see(names ...string) {
	if h.seen == nil {
		h.seen = map[string]bool{}
	}
	for _, name := range names[:min(len(names), maxSeen-len(h.seen))] {
		h.seen[name] = true
	}
}

// take returns, for a run that turns the tests green, the failure that it makes good.
func (h *testHistory) take(r *run) (mended *run) {
	h.last = r
	switch {
	case r.Red():
		h.red = r
		h.eased = false
	case r.passed() && h.red != nil:
		covers := r.covers(h.red)
		if covers || !h.eased {
			mended = h.red
		}
		h.eased = true
		if covers {
			h.red = nil
		}
	}
	return mended
}
