package transcript

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// runSlack allows for a daemon that forks just after its command has returned, and for the
// difference between the kernel's times and the transcript's.
const runSlack = time.Second

// WrittenSince lists the transcripts that were written to at or after t, of the sessions that
// started in dir or in a folder above it. Their subagents' transcripts are included.
func WrittenSince(ctx context.Context, accounts []string, dir string, t time.Time) (files []File) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, account := range accounts {
			for _, main := range Mains(ctx, account, ProjectDir(account, dir)) {
				// An agent in the background goes on writing while its session is silent.
				if main.Modified.After(t.Add(-24 * time.Hour)) {
					files = append(files, main)
					files = append(files, AgentFiles(ctx, main)...)
				}
			}
		}
	}
	return slices.DeleteFunc(files, func(file File) bool { return file.Modified.Before(t.Add(-runSlack)) })
}

// RunningAt lists the calls of a transcript that were under way at t and can start processes:
// shell commands and calls to MCP servers. A background command lasts until its task ends. A call
// with no recorded end lasts until the file was last written.
func RunningAt(ctx context.Context, file File, t time.Time) []ToolUse {
	// open holds the calls that have not ended, by the id of the call or of its background task.
	open := map[string]ToolUse{}
	var dated, passed bool
	follower := Records(func(r *Record) {
		dated = dated || !r.At.IsZero()
		if r.At.After(t.Add(runSlack)) {
			passed = true
			return
		}
		for _, use := range r.Uses {
			if use.startsProcesses() {
				open[use.ID] = use
			}
		}
		if r.At.Before(t.Add(-runSlack)) {
			closeCalls(open, r)
		}
	})
	follower.Full = func() bool { return passed }
	follower.Wants = func(text []byte) bool {
		if passed || !dated { // The first date rules out a session that began later.
			return !passed
		}
		markers := slices.AppendSeq([]string{`"Bash"`, `"PowerShell"`, `"mcp__`}, maps.Keys(open))
		return slices.ContainsFunc(markers, func(marker string) bool { return bytes.Contains(text, []byte(marker)) })
	}
	if _, err := follower.Follow(ctx, file.Path, Cursor{}); err != nil {
		return nil // What cannot be read proves nothing.
	}
	return slices.Collect(maps.Values(open))
}

// closeCalls removes the calls that a record ends, and files a command that carries on in the
// background under its task's id.
func closeCalls(open map[string]ToolUse, r *Record) {
	if r.Task != nil {
		delete(open, r.Task.ID)
	}
	for _, result := range r.Results {
		use, isOpen := open[result.UseID]
		delete(open, result.UseID)
		outcome := result.Outcome()
		delete(open, outcome.StoppedID)
		if isOpen && outcome.ShellID != "" {
			open[outcome.ShellID] = use
		}
	}
}

func (u ToolUse) startsProcesses() bool {
	_, isMCP := Server(u.Name)
	return isMCP || u.Name == "Bash" || u.Name == "PowerShell"
}

// ClearedAt is the time of the /clear that a transcript begins with, or zero if it begins otherwise.
func ClearedAt(ctx context.Context, path string) (at time.Time) {
	begun := false
	follower := Records(func(r *Record) {
		if begun || !slices.Contains([]Kind{Prompt, Command, Reply}, r.Kind) {
			return
		}
		begun = true
		if r.Kind == Command && strings.HasPrefix(r.Text, "/clear") {
			at = r.At
		}
	})
	follower.Full = func() bool { return begun }
	_, _ = follower.Follow(ctx, path, Cursor{}) // What cannot be read shows no /clear.
	return at
}
