// Package doctor checks all that Pitwall depends on, and says what to do about each fault.
package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/semver"
	"golang.org/x/sync/errgroup"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/github"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// findings are the doctor's results so far.
type findings []state.Diagnosis

func (f *findings) add(health state.Health, check, text, remedy string) {
	*f = append(*f, state.Diagnosis{Check: check, Health: health, Text: redact.Line(text, 600), Remedy: remedy})
}

func (f *findings) ok(check, text string)            { f.add(state.Healthy, check, text, "") }
func (f *findings) note(check, text, remedy string)  { f.add(state.HealthNote, check, text, remedy) }
func (f *findings) fault(check, text, remedy string) { f.add(state.HealthFault, check, text, remedy) }

// Needs is what the doctor is given.
type Needs struct {
	Settings *settings.Source
	Sessions *session.Source
	History  *ledger.Source
	Paths    config.Paths
	Home     string
	// Places are where the tray is found, and Scope is what it says if it watches the same folders.
	Places []ipc.Place
	Scope  string
	Demo   bool
}

type doctor struct {
	Needs
	host *engine.Host
}

// NewSource answers the Ops that check things.
func NewSource(host *engine.Host, needs Needs) engine.OnlyOps {
	engine.Handle(host, state.Doctor, doctor{Needs: needs, host: host}.diagnose)
	engine.Handle(host, state.CheckFolder, func(_ context.Context, dir string) (state.None, error) {
		return state.None{}, (&claude.Client{Home: needs.Home}).CheckFolder(config.Expand(dir, needs.Home))
	})
	return engine.OnlyOps{}
}

func (d doctor) diagnose(ctx context.Context, _ state.None) ([]state.Diagnosis, error) {
	var gitHub findings
	var asking errgroup.Group
	asking.Go(func() error {
		return panics.Catch(ctx, func() error {
			gitHub = d.checkGitHub(ctx)
			return nil
		})
	})
	health, ledgerErr := d.History.Health(ctx)
	snap, err := d.host.Current(ctx)
	if err != nil {
		return nil, err
	}

	var f findings
	f.folders(snap)
	f.claudeVersion(d.newestVersion(ctx))
	f.connections(snap)
	d.checkTray(ctx, &f)
	f.desktop(desktop.Probe(ctx))
	if err := asking.Wait(); err != nil {
		return nil, err
	}
	f = append(f, gitHub...)
	if ledgerErr != nil {
		f.fault("ledger", ledgerErr.Error(), "See that "+words.Path(d.Paths.Data)+" is writable, and that its disk has room.")
	} else {
		f.ledger(health)
	}
	for _, problem := range snap.Problems {
		if !slices.ContainsFunc(f, func(one state.Diagnosis) bool { return one.Check == problem.Source && one.Health == state.HealthFault }) {
			f.fault(problem.Source, problem.Text, problem.Remedy)
		}
	}
	d.checkLog(&f)
	return f, nil
}

func (f *findings) folders(snap *state.Snapshot) {
	if len(snap.Accounts) == 0 {
		f.fault("config folders", "none found in "+shownPaths(snap.Searched),
			"Run Claude Code once, or add its folder in Settings or under general.folders in config.toml.")
	}
	for _, account := range snap.Accounts {
		if config.IsDir(account.Dir) { // Any other is among the Problems.
			f.ok("config folders", words.Path(account.Dir))
		}
	}
	for _, one := range snap.Copies {
		f.ok("config folders", words.Path(one.Dir)+" is a copy of "+words.Path(one.Of)+", so only its history counts")
	}
	for _, one := range snap.AppFolders {
		f.ok("config folders", words.Path(one.Dir)+" belongs to "+one.App+", so only its history counts")
	}
}

// newestVersion is that of the client which wrote the newest transcript that names one.
func (d doctor) newestVersion(ctx context.Context) string {
	files, _ := d.Sessions.Transcripts(ctx) // The history names what cannot be listed.
	for _, file := range files {
		if version := file.Client.ReadHead(ctx, file.Path).Version; version != "" {
			return redact.Line(version, 40)
		}
	}
	return ""
}

func (f *findings) claudeVersion(version string) {
	const check = "Claude Code"
	switch {
	case version == "":
		f.note(check, "its version is unknown until it has written a transcript", "Send Claude Code a prompt.")
	case semver.Compare("v"+version, "v"+claude.Newest) > 0:
		f.note(check, version+" is newer than "+claude.Newest+", the last that Pitwall was tested with", "If figures go missing, update Pitwall.")
	default:
		f.ok(check, version)
	}
}

func (f *findings) connections(snap *state.Snapshot) {
	const check = "connection"
	for _, account := range snap.Accounts {
		where := words.Path(account.Dir)
		switch c := account.Connection; {
		case c.Trouble != "":
			f.fault(check, where+" is connected, but that does not work", c.Trouble)
		case c.Level == state.NotConnected:
			f.note(check, where+" is not connected, so plan limits and buttons such as Compact are missing", "Run `pitwall connect`, or `pitwall connect --light` for limits alone.")
		case c.Level == state.ConnectLight:
			f.ok(check, where+" is connected through the status line, for plan limits only")
		default:
			f.ok(check, where+" is connected through "+words.Mod)
		}
	}
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; s.Link.NeedsReload {
			f.note(check, words.SessionName(s)+" has not loaded "+words.Mod, "Type /reload-plugins in that session.")
		}
	}
}

func (d doctor) checkTray(ctx context.Context, f *findings) {
	const check = "Pitwall"
	version := pitwall.App().Version
	switch hello, err := ipc.Locate(ctx, d.Places).Hello(ctx); {
	case err != nil:
		f.note(check, version+", with no tray running, so no alerts are sent", "Run `pitwall`.")
	case hello.Version != version:
		f.fault(check, "this is "+version+", but the running tray is "+hello.Version, "Run `pitwall` to replace it.")
	case hello.Scope != d.Scope:
		f.note(check, "the running tray watches other config folders than this shell", "Start both with the same "+claude.ConfigDirVariable+", or list the folders under general.folders.")
	default:
		f.ok(check, fmt.Sprintf("%s, with the tray running as process %d", version, hello.PID))
	}
	if desktop.Autostarts(d.Home) {
		f.ok("autostart", "on")
	} else {
		f.note("autostart", "off", "Run `pitwall autostart on` to start Pitwall at login.")
	}
}

func (f *findings) desktop(services desktop.Services) {
	service := func(there bool, missing state.Problem) {
		switch {
		case there:
			f.ok(missing.Source, "available")
		case services.Display:
			f.fault(missing.Source, missing.Text, missing.Remedy)
		default:
			f.note(missing.Source, "there is no desktop here", "Run the doctor from a terminal on your desktop.")
		}
	}
	service(services.TrayHost, words.NoTrayHost)
	service(services.Notifier, words.NoNotifier)
	switch program, err := desktop.WindowProgram(); {
	case err == nil:
		f.ok("window", words.Path(program))
	case services.Display:
		f.fault("window", words.NoWindowProgram.Text, words.NoWindowProgram.Remedy)
	default:
		f.note("window", words.NoWindowProgram.Text, words.NoWindowProgram.Remedy)
	}
}

func (d doctor) checkGitHub(ctx context.Context) (f findings) {
	if d.Demo {
		return nil
	}
	if loggedIn, text := github.Login(ctx, d.Settings.Config().CI.GH); loggedIn {
		f.ok("GitHub", text)
	} else {
		f.note("GitHub", "pull requests and checks cannot be read", text)
	}
	return f
}

func (f *findings) ledger(h ledger.Health) {
	f.ok("ledger", words.Plural(h.Usage.Total.Requests, "request")+" of history in "+words.Path(h.Path))
	f.safety(h)
	for _, reason := range h.Unreadable {
		f.fault("transcripts", reason, "Give your user read access; until then its usage is missing.")
	}
	if h.Usage.SkippedLines > 0 {
		f.note("skipped lines", words.Plural(h.Usage.SkippedLines, "line")+" of transcripts could not be read",
			"A crash of Claude Code leaves a few. If the number keeps growing, update Pitwall.")
	} else {
		f.ok("skipped lines", "none")
	}
	if len(h.Usage.Unpriced) > 0 {
		f.note("prices", "costs leave out "+words.Plural(len(h.Usage.Unpriced), "model"), words.Unpriced(h.Usage.Unpriced))
	} else {
		f.ok("prices", "every model is priced")
	}
}

// safety reports on the backup and on past damage. It lets a damaged file go only when the ledger
// and its backup both hold all that the file did.
func (f *findings) safety(h ledger.Health) {
	if h.BackupErr != nil {
		f.fault("backup", h.BackupErr.Error(), "See that "+words.Path(h.Backup)+" can be written, and that its disk has room for a second copy.")
	} else {
		f.ok("backup", "checked, in "+words.Path(h.Backup))
	}
	if h.Usage.Loss != nil {
		f.note("ledger", words.Lost(*h.Usage.Loss)+". "+words.LossCause(*h.Usage.Loss),
			"If you have an earlier copy of "+words.Path(h.Backup)+", put it in that place and Pitwall will merge it in.")
	}
	if len(h.SetAside) == 0 {
		return
	}
	remedy := "Every request in it was restored and backed up, so you can delete it."
	if !h.Restored || h.BackupErr != nil {
		remedy = "Keep it: it may hold history that is nowhere else."
	}
	f.note("ledger", "a damaged file was set aside: "+shownPaths(h.SetAside), remedy)
}

func (d doctor) checkLog(f *findings) {
	crash := d.Paths.File(desktop.CrashFile)
	if info, err := os.Stat(crash); err == nil && info.Size() > 0 {
		f.note("log", "the tray last crashed "+words.Ago(info.ModTime(), d.host.Now()), "The details are in "+words.Path(crash)+". Delete it to clear this note.")
	}
	f.ok("log", words.Path(d.Paths.File(desktop.LogFile)))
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
