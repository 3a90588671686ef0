package doctor

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/github"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func checkFolders(_ context.Context, snap *state.Snapshot, f *findings) {
	const check = "config folders"
	if len(snap.Accounts) == 0 {
		f.fault(check, say("none found in %s", shownPaths(snap.Searched)),
			"Run Claude Code once, or add its folder in Settings or under general.folders in config.toml.")
	}
	for _, account := range snap.Accounts {
		if config.IsDir(account.Dir) { // Any other is among the Problems.
			f.ok(check, say("%s", words.Path(account.Dir)))
		}
	}
	for _, one := range snap.Copies {
		f.ok(check, say("%s is a copy of %s, so only its history counts", words.Path(one.Dir), words.Path(one.Of)))
	}
	for _, one := range snap.AppFolders {
		f.ok(check, say("%s belongs to %s, so only its history counts", words.Path(one.Dir), public(one.App)))
	}
}

func (d doctor) checkClaudeVersion(ctx context.Context, _ *state.Snapshot, f *findings) {
	f.claudeVersion(d.newestVersion(ctx, state.ClaudeCode))
}

// newestVersion is the one that wrote a client's newest transcript that names any.
func (d doctor) newestVersion(ctx context.Context, of state.ClientName) string {
	files, _ := d.Sessions.Transcripts(ctx) // The history names what cannot be listed.
	for _, file := range files {
		if file.Client.Name() != of {
			continue
		}
		if version := file.Client.ReadHead(ctx, file.Path).Version; version != "" {
			return redact.Line(version, 40)
		}
	}
	return ""
}

func (f *findings) claudeVersion(number string) {
	const check = "Claude Code"
	switch {
	case number == "":
		f.note(check, say("its version is unknown until it has written a transcript"), "Send Claude Code a prompt.")
	case semver.Compare("v"+number, "v"+claude.Newest) > 0:
		f.note(check, say("%s is newer than %s, the last that Pitwall was tested with", version(number), public(claude.Newest)),
			"If figures go missing, update Pitwall.")
	default:
		f.ok(check, say("%s", version(number)))
	}
}

func checkConnections(_ context.Context, snap *state.Snapshot, f *findings) {
	const check = "connection"
	for _, account := range snap.Connectable() {
		where := words.Path(account.Dir)
		switch c := account.Connection; {
		case c.Trouble != "":
			f.fault(check, say("%s is connected, but that does not work", where), c.Trouble)
		case c.Level == state.NotConnected:
			f.note(check, say("%s is not connected, so plan limits and buttons such as Compact are missing", where),
				"Run `pitwall connect`, or `pitwall connect --light` for limits alone.")
		case c.Level == state.ConnectLight:
			f.ok(check, say("%s is connected through the status line, for plan limits only", where))
		default:
			f.ok(check, say("%s is connected through "+words.Mod, where))
		}
	}
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; s.Link.NeedsReload {
			f.note(check, say("%s has not loaded "+words.Mod, words.SessionName(s)), "Type /reload-plugins in that session.")
		}
	}
}

func (d doctor) checkGitHub(ctx context.Context, _ *state.Snapshot, f *findings) {
	if d.Demo {
		return
	}
	if loggedIn, answer := github.Login(ctx, d.Settings.Config().CI.GH); loggedIn {
		f.ok("GitHub", say("%s", answer))
	} else {
		f.note("GitHub", say("pull requests and checks cannot be read"), answer)
	}
}

// shownPaths lists the first few of some paths.
func shownPaths(paths []string) string {
	const most = 5
	var shown []string
	for _, path := range paths[:min(len(paths), most)] {
		shown = append(shown, words.Path(path))
	}
	if len(paths) > most {
		shown = append(shown, fmt.Sprint(len(paths)-most, " more"))
	}
	return strings.Join(shown, ", ")
}
