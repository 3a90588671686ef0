package client

import (
	"context"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// An Account is one config folder of a Client, with symlinks resolved. It has its own plan limits.
type Account struct {
	Client Client
	Dir    string
	// Name is a short one for it, such as "work".
	Name string
	// CopyOf is the folder that it was copied from, if the client has not run in it since. Only its history counts then.
	CopyOf string
	// App names the app that has the client built in and keeps the folder, such as "Xcode". Only its history counts.
	App string
}

// HistoryOnly reports whether the account has no live sessions or limits, and is not connected.
func (a Account) HistoryOnly() bool { return a.CopyOf != "" || a.App != "" }

// Accounts is the result of a search for config folders.
type Accounts struct {
	Found []Account
	// Searched is where they were looked for.
	Searched []string
	// Named is set when a variable has named the folders, so that no others count.
	Named bool
	// Problems are with the folders that the user has named.
	Problems []state.Problem
}

// Dirs gives the accounts' folders.
func Dirs(accounts []Account) []string {
	dirs := make([]string, len(accounts))
	for i, account := range accounts {
		dirs[i] = account.Dir
	}
	return dirs
}

// ByClient gives the accounts' folders for each Client.
func ByClient(accounts []Account) map[Client][]string {
	dirs := map[Client][]string{}
	for _, account := range accounts {
		dirs[account.Client] = append(dirs[account.Client], account.Dir)
	}
	return dirs
}

// A Registry tells which of a Client's sessions are running. It remembers what it has read, to read
// less and to outlast a file that is half written, so one goroutine at a time may use it.
type Registry interface {
	// Entries lists what sessions have registered, newest first. A killed process leaves its entry behind.
	Entries(accounts []string) []Entry
	// Unregistered lists the transcripts written since then by a version that keeps no registry.
	// Unless thorough, it looks only where a file has been added since the last call.
	Unregistered(ctx context.Context, accounts []string, since time.Time, thorough bool) []File
	// Dirs are the folders in which a change may change the Entries.
	Dirs(accounts []string) []string
}

// Entry is what a running session says of itself.
type Entry struct {
	// Main is where its transcript is, or will be.
	Main File
	PID  int
	// Locked is set when a lock shows that the session runs. PID is then the lock's holder, or 0 if that is unknown.
	Locked bool
	// Shared is set when the process is a server that runs other sessions too.
	Shared bool
	// Start is the process's start as the OS gives it, and Domain its pid namespace.
	Start, Domain      string
	Cwd, Version, Tmux string
	// Name is set when the user named the session.
	Name     string
	Headless bool
	// State is empty for versions that record none.
	State                 state.SessionState
	WaitingFor            string
	StartedAt, StateSince time.Time
}

// Exists is false for the zero Entry, which stands for a session that is in no registry.
func (e Entry) Exists() bool { return e.PID > 0 || e.Locked }

// OwnPID is the process that runs this session and no other, or 0.
func (e Entry) OwnPID() int {
	if e.Shared {
		return 0
	}
	return e.PID
}

// A Lock is what can be seen of a file's lock without taking it. With neither Held nor Free, nothing can.
type Lock struct {
	Held, Free bool
	// PID, Args and StartedAt are those of the holder, where the OS tells who that is.
	PID       int
	Args      []string
	StartedAt time.Time
}

// Reported is what a client that is connected to Pitwall says of a live session. Zero values are unknown.
type Reported struct {
	// At is when it said so.
	At time.Time
	// Model is the one that the next request will use.
	Model, Effort string
	// SideModel is set while compactions and forks go to another model than that.
	SideModel          string
	Window, CompactsAt int64
	OwnCostUSD         *float64
	// Side lists the forks and compactions of the main conversation since about its last response, oldest first.
	Side []SideRequest
	// ForksDoubted is set for an account in which a fork has failed to renew a cache for its whole lifetime.
	ForksDoubted bool
}
