package words

import "github.com/pitwall-tray/pitwall/monitor/state"

// ClientName is "Claude Code" or "Codex". One that only a newer Pitwall knows goes by its own name.
func ClientName(name state.ClientName) string {
	if name == state.ClaudeCode {
		return "Claude Code"
	}
	return Capital(string(name))
}

// MachineName is "This machine", or the name that the user gave to another.
func MachineName(name string) string {
	if name == "" || name == state.LocalMachine {
		return "This machine"
	}
	return name
}

// On is "shop on box", or just "shop" for what is on this machine.
func On(what, machine string) string { return what + When(machine != "", " on "+machine) }
