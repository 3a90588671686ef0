package words

import (
	"cmp"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Speaker is "Claude" or "Codex", as the one who answers in a session.
func Speaker(name state.ClientName) string { return Capital(string(cmp.Or(name, state.ClaudeCode))) }

// OtherClient names a session's client, unless that is Claude Code, which goes without saying.
func OtherClient(s *state.Session) string {
	return When(Speaker(s.Client) != Speaker(state.ClaudeCode), ClientName(s.Client))
}

// SessionAccount is AccountName for a session. One of another client always goes by that.
func SessionAccount(snap *state.Snapshot, s *state.Session) string {
	switch {
	case OtherClient(s) != "":
		return OtherClient(s)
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
	if OtherClient(s) == "" {
		return "claude -p"
	}
	return "run by a script"
}
