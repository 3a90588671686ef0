package bridge

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// How long files are kept after their last change.
const (
	keepUsed   = time.Hour
	keepUnread = 8 * 24 * time.Hour // No reading outlives its week.
	keepRecaps = 30 * 24 * time.Hour
)

// maxReports is how many reports of sessions that are over are kept, however young they are.
const maxReports = 200

// Sweep deletes what is of no more use. The ledger has the readings from the reports of these
// accounts, so only the reports of the wanted sessions are still needed. The reports of any other
// account are left for the Pitwall that watches it.
func (f Folder) Sweep(now time.Time, reports Reports, accounts []string, wanted map[string]bool) {
	f.sweepReports(now, reports, accounts, wanted)
	removeOlder := func(age time.Duration, parts ...string) {
		for _, file := range f.list(parts...) {
			if now.Sub(file.ModTime()) > age {
				_ = os.Remove(filepath.Join(f.path(parts...), file.Name())) // A folder that is in use stays.
			}
		}
	}
	for _, session := range f.list("inbox") {
		if !f.hasLiveOrder(session.Name()) {
			removeOlder(keepUsed, "inbox", session.Name())
		}
	}
	removeOlder(keepUsed, "inbox")
	removeOlder(keepUnread, "newest")
	removeOlder(keepUnread, "upkeep")
	removeOlder(keepRecaps, "recaps")
	f.sweepOrphans(now, "recaps")
	f.sweepOrphans(now, "summaries")
}

// hasLiveOrder reports whether a session may yet take an order. Orders expire by the real clock, which
// a sweep's own may be far ahead of.
func (f Folder) hasLiveOrder(session string) bool {
	return slices.ContainsFunc(f.list("inbox", session), func(file fs.FileInfo) bool {
		var order Order
		isOrder := filepath.Ext(file.Name()) == ".order" && readJSON(f.path("inbox", session, file.Name()), &order) == nil
		return isOrder && time.Now().Before(order.ExpiresAt)
	})
}

func (f Folder) sweepReports(now time.Time, reports Reports, accounts []string, wanted map[string]bool) {
	files := f.list("reports")
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	over := 0
	for _, file := range files {
		report := reports[file.Name()]
		taken := report != nil && report.WrittenAt.Equal(file.ModTime()) && slices.Contains(accounts, report.Account)
		if report != nil && wanted[report.Session] {
			continue
		}
		keep := keepUnread
		if taken {
			keep = keepUsed
		}
		ended := report != nil && report.Ended
		isOver := taken || ended
		if isOver {
			over++
		}
		tooOld := now.Sub(file.ModTime()) > keep
		tooMany := isOver && over > maxReports
		if tooOld || tooMany {
			_ = os.Remove(f.path("reports", file.Name())) // If it stays, the next sweep tries again.
		}
	}
}

// sweepUnread deletes the reports that are too old to tell anything. It is for the status line,
// which may be the only part of Pitwall that ever runs.
func (f Folder) sweepUnread(now time.Time) { f.sweepReports(now, nil, nil, nil) }
