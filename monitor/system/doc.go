// Package system reads the machine's processes, ports and memory, and ends processes on request.
//
// A leftover needs proof that its session has ended: the process in CLAUDE_PID is gone, or the session belongs to a
// watched folder and no running client had its id before a /clear. So a session that was cleared or resumed keeps
// its children, and one in a folder that is not watched is not taken for ended. At rest only the pids are listed,
// and a scan follows when an orphan appears or a leftover gains or loses a client. The check at the moment of a
// kill is always fresh.
//
// # What each system shows
//
//   - Linux: clients over TCP and Unix sockets, windows by their connection to X11 or Wayland, and of another
//     user's listener only the port.
//   - macOS: clients from lsof, and windows by the app bundle. Another user's listeners are hidden, and a size is
//     the resident set and not Activity Monitor's footprint.
//   - Windows: clients over TCP only, so the menu's Kill always asks.
//
// On macOS and Windows, a client that comes or goes can take five minutes to reach the menu. A session's RAM counts
// shared pages once for each process. A WSL distribution that stops between two looks can be started again by a
// read. Claude Code records nothing that tells apart two Macs which share a home.
package system
