package words

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ClientName is "Claude Code" or "Codex". One that only a newer Pitwall knows goes by its own name.
func ClientName(name state.ClientName) string {
	if name == state.ClaudeCode || name == "" {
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

// PlanName is AccountName for the Account of a limit. A plan that only another machine uses goes by that
// machine, with the client or the folder if it needs them.
func PlanName(snap *state.Snapshot, account string) string {
	machine, dir := state.SplitMachine(account)
	own := snap.OtherAccount(account)
	if own == nil {
		return cmp.Or(machine, AccountName(snap, account))
	}
	hasTwin := slices.ContainsFunc(snap.OtherAccounts, func(other state.OtherAccount) bool {
		return other.Dir != account && other.Client == own.Client && strings.HasPrefix(other.Dir, machine+":")
	})
	switch {
	case hasTwin:
		return On(Project(dir), machine)
	case own.Client != state.ClaudeCode:
		return On(ClientName(own.Client), machine)
	default:
		return machine
	}
}
