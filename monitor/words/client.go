package words

import (
	"cmp"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Speaker is "Claude" or "Codex", as the one who answers in a session.
func Speaker(name state.ClientName) string { return Capital(string(cmp.Or(name, state.ClaudeCode))) }

// SessionAccount is AccountName for a session. Claude Code goes without saying, and another client is always named.
func SessionAccount(snap *state.Snapshot, s *state.Session) string {
	switch {
	case Speaker(s.Client) != Speaker(state.ClaudeCode):
		return ClientName(s.Client)
	case isClientsOnly(snap, snap.Account(s.Account)):
		return ""
	default:
		return AccountName(snap, s.Account)
	}
}

func isClientsOnly(snap *state.Snapshot, account state.Account) bool {
	return !slices.ContainsFunc(snap.Accounts, func(other state.Account) bool { return other.Client == account.Client && other.Dir != account.Dir })
}

// Scripted says how a session was started that nobody watches.
func Scripted(s *state.Session) string {
	if Speaker(s.Client) == Speaker(state.ClaudeCode) {
		return "claude -p"
	}
	return "run by a script"
}
