package doctor

import (
	"context"
	"runtime"

	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// checkCodex says nothing to someone who has no Codex.
func (d doctor) checkCodex(ctx context.Context, snap *state.Snapshot, f *findings) {
	for _, account := range snap.Accounts {
		if account.Client == state.Codex {
			f.codex(snap, account.Dir, d.newestVersion(ctx, state.Codex))
		}
	}
}

func (f *findings) codex(snap *state.Snapshot, dir, number string) {
	const check = "Codex"
	switch {
	case number == "":
		f.note(check, say("its version is unknown until it has written a transcript"), "Send Codex a prompt.")
		return
	case semver.Compare("v"+number, "v"+codex.Newest) > 0:
		f.note(check, say("%s is newer than %s, the last that Pitwall was tested with", version(number), public(codex.Newest)),
			"If figures go missing, update Pitwall.")
	case !codex.LocksThreads(number):
		f.note(check, say("%s may not show which sessions run, so each counts as live for ten minutes after it last wrote", version(number)),
			"Update Codex.")
	default:
		f.ok(check, say("%s", version(number)))
	}
	if runtime.GOOS == "windows" {
		f.note(check, say("Windows does not show which of its sessions run, so each counts as live for ten minutes after it last wrote"),
			"An idle session comes back with its next prompt.")
	}
	for _, limit := range snap.Limits {
		if limit.Account == dir {
			f.ok(check, say("its plan limits are read from %s", words.Path(dir)))
			return
		}
	}
	f.note(check, say("%s has no current plan limits", words.Path(dir)), "They arrive with Codex's next reply. An API key has none.")
}
