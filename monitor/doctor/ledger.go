package doctor

import (
	"context"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (d doctor) checkLedger(ctx context.Context, _ *state.Snapshot, f *findings) {
	h, err := d.History.Health(ctx)
	if err != nil {
		f.fault("ledger", say("%s", err), "See that "+words.Path(d.Paths.Data)+" is writable, and that its disk has room.")
		return
	}
	f.ok("ledger", say("%s of history in %s", public(words.Plural(h.Usage.Total.Requests, "request")), words.Path(h.Path)))
	f.safety(h)
	for _, reason := range h.Unreadable {
		f.fault("transcripts", say("%s", reason), "Give your user read access; until then its usage is missing.")
	}
	if h.Usage.SkippedLines > 0 {
		f.note("skipped lines", say("%s of transcripts could not be read", public(words.Plural(h.Usage.SkippedLines, "line"))),
			"A crash of Claude Code leaves a few. If the number keeps growing, update Pitwall.")
	} else {
		f.ok("skipped lines", say("none"))
	}
	if len(h.Usage.Unpriced) > 0 {
		f.note("prices", say("costs leave out %s", public(words.Plural(len(h.Usage.Unpriced), "model"))), words.Unpriced(h.Usage.Unpriced))
	} else {
		f.ok("prices", say("every model is priced"))
	}
}

// safety reports on the backup and on past damage. It lets a damaged file go only when the ledger
// and its backup both hold all that the file did.
func (f *findings) safety(h ledger.Health) {
	if h.BackupErr != nil {
		f.fault("backup", say("%s", h.BackupErr), "See that "+words.Path(h.Backup)+" can be written, and that its disk has room for a second copy.")
	} else {
		f.ok("backup", say("checked, in %s", words.Path(h.Backup)))
	}
	if h.Usage.Loss != nil {
		f.note("ledger", say("%s. %s", public(words.Lost(*h.Usage.Loss)), public(words.LossCause(*h.Usage.Loss))),
			"If you have an earlier copy of "+words.Path(h.Backup)+", put it in that place and Pitwall will merge it in.")
	}
	if len(h.SetAside) == 0 {
		return
	}
	remedy := "Every request in it was restored and backed up, so you can delete it."
	if !h.Restored || h.BackupErr != nil {
		remedy = "Keep it: it may hold history that is nowhere else."
	}
	f.note("ledger", say("a damaged file was set aside: %s", shownPaths(h.SetAside)), remedy)
}
