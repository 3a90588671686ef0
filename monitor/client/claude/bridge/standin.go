package bridge

import (
	"crypto/rand"
	"errors"
	"strings"
	"time"
)

// The mod's side of the files, for the demo's sessions, which have no Claude Code.

// Tell writes a Report as the mod would.
func (f Folder) Tell(report Report) error {
	return writeJSON(f.path("reports", fileName(report.Session)+".json"), report)
}

// Spend records a billed request of a Report's session as the mod would, apart from writing the Report.
func (f Folder) Spend(report *Report, request SideRequest) error {
	report.SideRequests = append(report.SideRequests, request)
	return writeJSON(f.path("spent", rand.Text()+".json"), spend{Session: report.Session, Transcript: report.Transcript, SideRequest: request})
}

// KeepSummary writes a Summary as the mod would.
func (f Folder) KeepSummary(session string, summary Summary) error {
	return writeJSON(f.summaryPath(session), summary)
}

// Answer gives each of a session's waiting orders the Result that perform returns.
func (f Folder) Answer(session string, perform func(Order) Result) (err error) {
	for _, file := range f.list("inbox", fileName(session)) {
		path, isOrder := strings.CutSuffix(f.path("inbox", fileName(session), file.Name()), ".order")
		var order Order
		unanswered := isOrder && !exists(path+".result")
		if unanswered && readJSON(path+".order", &order) == nil && time.Now().Before(order.ExpiresAt) {
			err = errors.Join(err, writeJSON(path+".result", perform(order)))
		}
	}
	return err
}
