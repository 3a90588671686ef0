// Package bridge installs the mod and the status line, and talks to them through files:
//
//	reports/SESSION.json        what the mod knows of a session; SESSION.light.json is the status line's
//	spent/ID.json               a billed request that no transcript records
//	inbox/SESSION/ID.order      an action; the mod adds ID.taken before it acts, and ID.result after
//	inbox/SESSION/*.claim       a cache deadline that Pitwall has acted on, or tried to
//	trust/ACCOUNT.json          whether a renewal of a cache has failed to hold
//	inbox/SESSION/view.json     the band and the facts
//	recaps/SESSION.json         the last Explain
//	summaries/SESSION.json      the last summary for a Handoff
//	newest/ACCOUNT.json         the latest limits that any status line saw
//	upkeep/MOD.json             when a mod last had Pitwall apply the settings and sweep
//	light/ACCOUNT               marks a config folder whose status line was connected
//
// The mod writes in place and cannot delete, so a file that does not parse is tried again later.
//
// An action expires after 8 seconds, and is marked as taken before it runs, so it runs at most once, even across a
// reload. The guards' hooks are always registered, so that a guard can begin within a turn. The mod follows the
// config.toml that connected it, so a command under another XDG_CONFIG_HOME leaves it alone. A session in a
// container cannot reach these files. Behind a gateway that leaves the prompt's counts out of a response's last
// event, compactions and forks are counted by their output alone.
package bridge
