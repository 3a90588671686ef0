package claude

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

const (
	agentPrefix = "agent-"
	// journalName is the file beside a workflow's agents that records their ends.
	journalName = "journal.jsonl"
)

// AgentFiles lists the transcripts of a session's subagents, at any depth.
func (c *Client) AgentFiles(ctx context.Context, main client.File) []client.File {
	w := walker{ctx: ctx, deep: true}
	w.helpers.SetLimit(0)
	w.walk(client.File{Client: c, Account: main.Account, Session: main.Session}, agentsDir(main.Path), 1)
	files := slices.Concat(w.files...)
	if c.beside.isUsedBy(main) {
		files = append(files, c.beside.agentsOf(ctx, main)...)
	}
	return slices.DeleteFunc(files, func(file client.File) bool { return !strings.HasPrefix(filepath.Base(file.Path), agentPrefix) })
}

// workflowOf gives the run that an agent belongs to, or nothing.
func workflowOf(agent client.File) string {
	dir := filepath.Dir(agent.Path)
	if filepath.Base(filepath.Dir(dir)) != "workflows" {
		return ""
	}
	return filepath.Base(dir)
}

// NotePath is the file whose changes can change a subagent's note.
func (*Client) NotePath(agent client.File) string {
	if workflowOf(agent) != "" {
		return filepath.Join(filepath.Dir(agent.Path), journalName)
	}
	return MetaPath(agent.Path)
}

// ReadNote reads what Claude Code records of a subagent beside its transcript.
func (*Client) ReadNote(ctx context.Context, agent client.File) (client.AgentNote, error) {
	var meta struct {
		Type     string `json:"agentType"`
		Task     string `json:"description"`
		UseID    string `json:"toolUseId"`
		Finished bool   `json:"finished"`
		TaskKind string `json:"taskKind"`
	}
	note := client.AgentNote{Workflow: workflowOf(agent)}
	// Claude Code's own agents have ids such as "acompact-70d8e7".
	if purpose, _, named := strings.Cut(strings.TrimPrefix(agent.Agent, "a"), "-"); named {
		note.Purpose = purpose
	}
	if err := readDocument(MetaPath(agent.Path), &meta); err != nil {
		return note, err
	}
	note.Type = meta.Type
	note.Task = meta.Task
	note.UseID = meta.UseID
	note.Finished = meta.Finished || (note.Workflow != "" && hasResult(ctx, agent))
	note.Unannounced = note.Workflow != "" || meta.TaskKind == "in_process_teammate"
	return note, nil
}

// hasResult reports whether its workflow's journal holds an agent's result.
func hasResult(ctx context.Context, agent client.File) (found bool) {
	follower := tail.Follower{
		Wants: func(text []byte) bool { return bytes.Contains(text, []byte(agent.Agent)) },
		Line: func(line []byte, _ int64) error {
			found = gjson.GetBytes(line, "type").Str == "result" && gjson.GetBytes(line, "agentId").Str == agent.Agent
			return nil
		},
		Full: func() bool { return found },
	}
	_, _ = follower.Follow(ctx, filepath.Join(filepath.Dir(agent.Path), journalName), tail.Cursor{}) // With no journal, it has none.
	return found
}
