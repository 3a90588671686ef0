// Package client is what every coding agent gives Pitwall: its accounts, its live sessions, and its
// transcripts as Records. Each agent implements Client in a package under this one, which is the only
// code that knows its files, variables and tool names.
package client

import (
	"context"
	"os"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// A Client is one coding agent. Every Account and File carries its own, so the rest of the monitor
// never asks which agent it has. Its methods only read, and any goroutine may call them.
type Client interface {
	Layout
	Decoder
	Processes

	// Name is what the ledger and the command line call it.
	Name() state.ClientName
	// Traits are what sets it apart. Each of its accounts and sessions carries them.
	Traits() state.Traits
	// FindAccounts looks for the client's config folders. added are those that the user has listed.
	FindAccounts(ctx context.Context, added []string) Accounts
	// NewRegistry gives a reader of the sessions that are running.
	NewRegistry() Registry
	// LimitFiles are where the client itself may have left an account's plan limits, and ReadLimits reads one.
	LimitFiles(account string) []string
	ReadLimits(account, path string) []state.Reading

	// CompactsAt is the size of context at which the client compacts a window of that size.
	CompactsAt(window int64) int64
	// WindowCap is the size to which the user has shrunk the window of a session in cwd, or 0.
	// variables gives those of the session's process.
	WindowCap(account, cwd string, variables func(names ...string) map[string]string) int64
	// ResumeCommand reopens an ended session from any folder, in a POSIX shell or in PowerShell.
	ResumeCommand(main File, dir string) string
	// IsOwnFile reports whether a path with forward slashes is one of the notes that the agent keeps for itself.
	IsOwnFile(path string) bool
}

// Layout finds transcripts.
type Layout interface {
	// IsAccount reports whether the client keeps transcripts in that folder.
	IsAccount(dir string) bool
	// List finds every transcript of an account, in no order, and says what it could not list.
	List(ctx context.Context, account string) (files []File, unlisted []string)
	// Sessions lists the main transcripts of an account, in no order.
	Sessions(ctx context.Context, account string) ([]File, error)
	// SessionsOf lists those of the sessions that started in dir, which has no symlinks.
	SessionsOf(ctx context.Context, account, dir string) []File
	// Find looks for a session's main transcript anywhere in an account.
	Find(account, session string) (File, bool)
	// Parts lists the files that a session's main conversation is spread over, oldest first. It is nil
	// for a client that keeps each in one.
	Parts(ctx context.Context, main File) []File
	// Predecessor finds the session whose conversation has moved to main's id. origin is the session
	// that main's first responses were copied from, or empty while main has no file.
	Predecessor(ctx context.Context, main File, origin string) (File, bool)
	// StartedIn reports whether a session started in dir, which has no symlinks.
	StartedIn(main File, dir string) bool

	// AgentFiles lists the transcripts of a session's subagents, at any depth. They appear under AgentsDir.
	AgentFiles(ctx context.Context, main File) []File
	AgentsDir(main File) string
	// NotePath is the file that describes a subagent, and ReadNote reads it. With an error, the note
	// still holds what the agent's id tells.
	NotePath(agent File) string
	ReadNote(ctx context.Context, agent File) (AgentNote, error)
}

// Decoder turns the lines of a transcript into Records. Each Follower is for one file.
type Decoder interface {
	// Records passes on every Record. take may keep it.
	Records(take func(*Record)) tail.Follower
	// Talk is Records less what tools returned, which is most of a transcript. A Reply has its Text
	// and Uses only if it may call the shell or an MCP server.
	Talk(take func(*Record)) tail.Follower
	// Bills passes on only what the ledger needs: each Request, Reply, Failure, Compaction and SignIn,
	// with no text, and while needsDir is true the records that name a folder. The Record itself is used
	// again for the next line, but its strings may be kept.
	Bills(needsDir func() bool, take func(*Record)) tail.Follower
	// Said passes on the titles, and of the lines that mayMatter accepts, at least each Prompt, Plan and
	// Command and each Reply that has text or writes a file. mayMatter is given a line's JSON, or
	// just its strings that hold those and the branch.
	Said(mayMatter func(line []byte) bool, take func(*Record)) tail.Follower

	// ReadEnd reads as little as it can of the end of a transcript.
	ReadEnd(file File) End
	// ReadHead reads as little as it can of the start of a transcript.
	ReadHead(ctx context.Context, path string) Head
	// ReadTitle gives the session's name, or else the title that the client chose, if it has either.
	ReadTitle(ctx context.Context, path string) string
}

// Processes tells a client's processes, and those that its sessions start.
type Processes interface {
	Marks() Marks
	// IsProgram reports whether a process with that title looks like the client. args reads its arguments.
	IsProgram(title string, args func() []string) bool
	// IsServer reports whether such a process runs the sessions of others, and is none itself.
	IsServer(args []string) bool
	// MayRun reports whether a session that has no Entry could be running even so.
	MayRun(main File) bool
}

// Marks name the variables in which a session gives its children its id and the pid of its process.
// PID is empty for a client that never tells it.
type Marks struct{ Session, PID string }

// Head is what the start of a transcript says. What it does not say stays empty.
type Head struct {
	Session, Cwd, Version, FirstPrompt string
	StartedAt                          time.Time
	// Agent is set for a subagent's transcript that its place does not give away.
	Agent string
	// ClearedAt is when the session took the place of another in the same process, if it did.
	ClearedAt time.Time
}

// End is what the last records of a transcript say. What they do not say stays empty.
type End struct {
	At     time.Time
	Branch string
}

// File is a transcript on disk.
type File struct {
	Client Client
	Path   string
	// Account is the config folder that holds it.
	Account string
	// Session is empty for a file whose place does not tell its session. Its Head does.
	Session string
	// Agent is empty for a session's main transcript.
	Agent    string
	Size     int64
	Modified time.Time
}

// Stat refreshes Size and Modified.
func (f *File) Stat() error {
	info, err := os.Stat(f.Path)
	if err != nil {
		return err
	}
	f.Size = info.Size()
	f.Modified = info.ModTime()
	return nil
}

// AgentNote is what a client records of a subagent, beside its transcript.
type AgentNote struct {
	Type, Task string
	// Purpose stands in for the Type of an agent that the client started for itself, as to compact.
	Purpose string
	// UseID is the call that started the agent.
	UseID    string
	Finished bool
	// Unannounced is set for an agent whose session is not told when it ends.
	Unannounced bool
	// Workflow names the run that the agent is part of, if any.
	Workflow string
}
