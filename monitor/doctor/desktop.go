package doctor

import (
	"context"
	"os"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (d doctor) checkTray(ctx context.Context, _ *state.Snapshot, f *findings) {
	const check = "Pitwall"
	ours := pitwall.App().Version
	switch hello, err := ipc.Locate(ctx, d.Places).Hello(ctx); {
	case err != nil:
		f.note(check, say("%s, with no tray running, so no alerts are sent", public(ours)), "Run `pitwall`.")
	case hello.Version != ours:
		f.fault(check, say("this is %s, but the running tray is %s", public(ours), version(hello.Version)), "Run `pitwall` to replace it.")
	case hello.Scope != d.Scope:
		f.note(check, say("the running tray watches other config folders than this shell"),
			"Start both with the same "+claude.ConfigDirVariable+", or list the folders under general.folders.")
	default:
		f.ok(check, say("%s, with the tray running as process %d", public(ours), hello.PID))
	}
	if desktop.Autostarts(d.Home) {
		f.ok("autostart", say("on"))
	} else {
		f.note("autostart", say("off"), "Run `pitwall autostart on` to start Pitwall at login.")
	}
}

func (d doctor) checkDesktop(ctx context.Context, _ *state.Snapshot, f *findings) {
	found := desktop.Examine(ctx, d.Tray)
	f.desktop(words.NoTrayHost.Source, found.TrayHost)
	f.desktop(words.NoNotifier.Source, found.Notifications)
	f.desktop(words.NoWindowProgram.Source, found.Window)
}

func (f *findings) desktop(check string, found desktop.Finding) {
	what := say("%s", public(found.Text))
	if found.Detail != "" {
		what = say("%s: %s", public(found.Text), found.Detail)
	}
	f.add(found.Health, check, what, found.Remedy)
}

func (d doctor) checkLog(_ context.Context, _ *state.Snapshot, f *findings) {
	crash := d.Paths.File(desktop.CrashFile)
	if info, err := os.Stat(crash); err == nil && info.Size() > 0 {
		f.note("log", say("the tray last crashed %s", public(words.Ago(info.ModTime(), d.host.Now()))),
			"The details are in "+words.Path(crash)+". Delete it to clear this note.")
	}
	f.ok("log", say("%s", words.Path(d.Paths.File(desktop.LogFile))))
}
