package state

import (
	"slices"
	"strconv"
	"strings"
)

// ClientName names a coding agent.
type ClientName string

// The clients.
const (
	ClaudeCode ClientName = "claude"
	Codex      ClientName = "codex"
)

// Traits are the ways in which a client differs from Claude Code. Surfaces go by them, and never by its name.
type Traits struct {
	// NoMod is set when Pitwall can only watch it: there is no connection, and no guard, action or audit.
	NoMod bool `json:"no_mod"`
	// UntimedCache is set when the lifetime of its prompt cache is unknown, so that there is no countdown.
	UntimedCache bool `json:"untimed_cache"`
}

// Counted takes apart a window that is named by its length, such as "30_day" or "1_hour_spark". The
// count is 0 for any other.
func (w PlanWindow) Counted() (count int, unit, scope string) {
	number, rest, _ := strings.Cut(string(w), "_")
	count, _ = strconv.Atoi(number)
	unit, scope, _ = strings.Cut(rest, "_")
	if count <= 0 || unit == "" {
		return 0, "", ""
	}
	return count, unit, scope
}

// Connectable lists the accounts that can have the mod.
func (s *Snapshot) Connectable() []Account {
	return slices.DeleteFunc(slices.Clone(s.Accounts), func(account Account) bool { return account.Traits.NoMod })
}

// ConnectableSessions counts the live sessions that could load the mod.
func (s *Snapshot) ConnectableSessions() (count int) {
	for i := range s.Sessions {
		if !s.Sessions[i].Traits.NoMod {
			count++
		}
	}
	return count
}
