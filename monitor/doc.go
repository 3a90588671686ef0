// Package monitor wires the sources together: it says which there are, in what order they run, and
// what each is given. All else is in the packages under it.
//
//	Claude Code, Codex ─► client ─► Records ─► session ─► review, audit ─┐
//	                                       └─► ledger ──► limits ────────┤             ┌─ tray, alerts
//	git, GitHub, processes, memory ──────────────────────────────────────┼─► Snapshot ─┼─ command line, metrics
//	other machines ──────────────────────────────────────────────────────┘             └─ window
//
// The monitor publishes a Snapshot, which holds all that is shown without asking and never changes. A surface asks
// for anything else with an Op, a typed query or action. Both are plain types of package state, and a surface
// reaches them through state.Backend, which is the monitor itself or the tray's socket.
//
// There are two programs, because Fyne's run loop never rests. pitwall is the tray, the monitor and the command
// line, and links no GL. pitwall-window lives only while it is open. With no tray, a command starts a monitor that
// neither watches nor alerts, and reads only what its Op needs.
//
// # Where to start reading
//
//   - engine: the goroutine that owns all state, with its Jobs, Ops and file watcher.
//   - client: what every coding agent gives. claude and codex under it alone know their own formats, and what sets
//     one apart is in state.Traits, so that nothing decides by a client's name.
//   - session: the one fold of Records into turns, calls and agents. The tray folds a live session once, from the
//     start of its files, and only the ledger reads them again, from offsets of its own.
//   - ledger: the history. alert: pure rules, and the dispatcher that sends each alert once.
//   - glance and words: what the icon and the menu say, and the phrases that surfaces share.
//   - ui/cli, ui/tray and ui/window draw. assets/mod is the mod, and e2e holds the tests with real clients.
//
// `make lint` holds the borders. The monitor imports neither ui nor Fyne, the window uses only state, words, clock
// and ipc, and no source imports one that runs after it.
//
// # Adding a source
//
//  1. Make a package with a Needs struct for what it is given, a NewSource that makes its Jobs and handles its Ops,
//     and a Step. Package settings is a short example.
//  2. Add one call of engine.Add to [Start], after the sources that it needs.
//  3. Declare what it shows in package state, and pass outside text through redact first. If it is costly, run it
//     fast only while the Host is Showing its topic.
//
// # Adding an alert
//
//  1. Write a rule in package alert that lists the alerts that hold, and add it to the rules there. Give each alert
//     a Key that names that one occurrence, and set Happened if it is news of an event.
//  2. Add its switch to a section of package config. A field with a label tag appears in Settings by itself, and in
//     the manual after `go test ./monitor/config -update`.
package monitor
