// Package answers lets the user answer a session's prompts from Pitwall.
//
// For each prompt the mod runs `pitwall bridge ask`, which passes the request over the tray's socket,
// waits there, and prints the reply. So an answer reaches only the hook that waits on that very call,
// and reaches it once. Neither the request nor the answer is ever in a file, which Claude could write.
//
// The tray takes an answer only from its own menu and notifications, and from the window that it started. It asks
// the system which process is calling, and refuses where the system does not say. The mod tells nothing to a
// listener that is not the program which installed it, and builds the decision itself, so an answer cannot widen
// the call. Any of the user's processes can make a prompt appear, but its answer goes to that process alone.
//
// # Limits
//
//   - Claude Code opens a subagent's dialog only after all hooks have returned, so waiting for Pitwall would keep
//     it off the terminal. Such a prompt has no answers.
//   - The mod learns that the terminal has answered from a telemetry event inside Claude Code, of which it reads
//     only the call's id. Where an organisation keeps that event from mods, a prompt that has another behind it
//     stays until its call ends.
//   - On Linux, a process of the user's can click the menu or a notification over D-Bus.
package answers
