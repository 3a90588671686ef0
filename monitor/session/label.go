package session

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Title names a session without folding it.
func Title(ctx context.Context, path string) (cwd, title string) {
	head := transcript.ReadHead(ctx, path)
	return head.Cwd, name(cmp.Or(transcript.ReadTitle(ctx, path), head.FirstPrompt))
}

// Labels are what a session and its agents, by id, are called.
type Labels struct {
	Title  string
	Agents map[string]string
}

// ReadLabels takes them from the live session, or from its files if that is nil.
func ReadLabels(ctx context.Context, main transcript.File, live *state.Session) Labels {
	labels := Labels{Agents: map[string]string{}}
	if live != nil {
		labels.Title = live.Title
		for _, a := range live.Agents {
			labels.Agents[a.ID] = words.Join(a.Type, a.Task)
		}
		return labels
	}
	_, labels.Title = Title(ctx, main.Path)
	for _, file := range transcript.AgentFiles(ctx, main) {
		if meta, err := transcript.ReadAgentMeta(transcript.MetaPath(file.Path)); err == nil {
			labels.Agents[file.Agent] = words.Join(name(meta.Type), name(meta.Task))
		}
	}
	return labels
}

// ResumeCommand reopens an ended session from any folder, in a POSIX shell or in PowerShell.
func ResumeCommand(s *state.Session, home string) string {
	quote := func(text string) string {
		if runtime.GOOS == "windows" {
			return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(redact.Plain(text)) + "'"
		}
		quoted, _ := syntax.Quote(text, syntax.LangBash) // Only a NUL cannot be quoted.
		return quoted
	}
	enter, account := "cd "+quote(s.Cwd)+" && ", "CLAUDE_CONFIG_DIR="+quote(s.Account)+" "
	if runtime.GOOS == "windows" {
		enter, account = "cd "+quote(s.Cwd)+"; ", "$env:CLAUDE_CONFIG_DIR="+quote(s.Account)+"; "
	}
	if s.Account == UsualAccount(home) {
		account = ""
	}
	return enter + account + "claude --resume " + quote(s.ID)
}

// UsualAccount is the config folder that Claude Code uses unless told otherwise, if it exists.
func UsualAccount(home string) string {
	dir, _ := filepath.EvalSymlinks(filepath.Join(home, ".claude"))
	return dir
}
