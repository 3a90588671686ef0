package bridge

import (
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Why a connection that is installed does not work, and what to do.
const (
	hooksDisabled = "disableAllHooks in Claude Code's settings.json switches off plugins and status lines. Remove it to connect."
	modDisabled   = words.Mod + " is switched off. Run `claude plugin enable pitwall@skills-dir`."
	modElsewhere  = words.Mod + " reports to another Pitwall folder. Run `pitwall connect` to point it here."
	modSilent     = "No open session has loaded " + words.Mod + ". --bare, --safe-mode, an organisation's policy or an old Claude Code can prevent that; try `pitwall connect --light`."
	displaced     = "Something else has replaced Pitwall's status line. Run `pitwall connect --light` to have both."
	programMoved  = "The status line calls a Pitwall that has been moved. Run `pitwall connect --light` again."
)

// modFollowsOthers is the trouble of a mod that was connected with another config.toml, which may be unknown.
func modFollowsOthers(file string) string {
	whose := "other settings"
	if file != "" {
		whose = words.Path(file)
	}
	return words.Mod + " takes its settings from " + whose + ". Run `pitwall connect` to have it follow the settings in use here."
}

// guardSwitched reports on `pitwall guard`. updated lists the config folders whose mod has taken the change.
func guardSwitched(change state.GuardChange, updated []string, snap *state.Snapshot) string {
	guard := "The " + change.Name + " guard is "
	var lines []string
	switch {
	case !change.On:
		lines = []string{guard + "off."}
	case len(updated) == 0:
		lines = []string{guard + "on, but does nothing until you run `pitwall connect`."}
	case change.Name == "band" || change.Name == "threads":
		lines = []string{guard + "on in " + words.PathList(updated) + ". A session that is at work gets it when its turn ends."}
	default:
		lines = append([]string{guard + "on in " + words.PathList(updated) + "."}, words.UnprotectedSessions(snap)...)
	}
	for _, account := range snap.Accounts {
		if account.Connection.Level == state.ConnectMod && !slices.Contains(updated, account.Dir) {
			lines = append(lines, words.Path(account.Dir)+" has not changed. "+account.Connection.Trouble)
		}
	}
	return strings.Join(lines, "\n")
}

// connectedReport reports on `pitwall connect`, and names the open sessions that have yet to load the mod.
func connectedReport(level state.ConnectLevel, accounts []string, snap *state.Snapshot) string {
	var lines, reload []string
	for _, account := range snap.Accounts {
		if slices.Contains(accounts, account.Dir) && account.Connection.Trouble != "" {
			lines = append(lines, account.Connection.Trouble)
		}
	}
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; s.Link.NeedsReload && level == state.ConnectMod && slices.Contains(accounts, s.Account) {
			reload = append(reload, "  "+words.Join(words.SessionName(s), words.ShortID(s.ID)))
		}
	}
	if len(reload) > 0 {
		lines = append(append(lines, "Run /reload-plugins in the sessions that are already open:"), reload...)
	}
	how := map[state.ConnectLevel]string{state.ConnectMod: words.Mod, state.ConnectLight: "the status line"}[level]
	return strings.Join(slices.Concat(
		[]string{"Connected " + words.PathList(accounts) + " through " + how + "."}, lines, []string{"Plan limits arrive with the next reply."},
	), "\n")
}

// statusLineText is "● cache warm 41m │ ctx 109k │ rewrite ≈ $0.87 │ 5h 10% (+3%) · wk 59% │ session $1.01".
func statusLineText(s *state.Session, limits []state.Limit, now time.Time) string {
	parts := []string{words.CacheMark(s.Cache) + " " + words.CachePhase(s.Cache, now)}
	if s.ContextTokens != nil {
		parts = append(parts, "ctx "+words.Tokens(*s.ContextTokens))
	}
	var windows []string
	for _, l := range limits {
		window := strings.Replace(words.PlanWindowShort(l.Window), "7d", "wk", 1) + " " + words.Percent(l.UsedPercent)
		switch turn := l.LastTurn; {
		case turn == nil || turn.Percent <= 0:
		case turn.Shared:
			window += " (+" + words.Percent(turn.Percent) + " all sessions)"
		default:
			window += " (+" + words.Percent(turn.Percent) + ")"
		}
		windows = append(windows, window)
	}
	parts = append(parts, words.Rewrite(s.Cache), words.Join(windows...))
	if s.OwnCostUSD != nil {
		parts = append(parts, "session "+words.USD(*s.OwnCostUSD))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " │ ")
}
