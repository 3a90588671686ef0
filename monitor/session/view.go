package session

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// View is what a session's files say. It never changes.
type View struct {
	// Files are the main transcript, if it exists yet, and the subagents'.
	Files []transcript.File
	// Paths are the files and folders to watch for more.
	Paths []string
	// BilledLines counts the lines of all threads that the ledger would take.
	BilledLines int
	// Refusal is the latest request that a plan limit refused, if any.
	Refusal *state.Reading
	// Changes counts finished commands and edits, and Dirs is where they happened.
	Changes int
	Dirs    []string
	// ActiveAt is the last sign of work.
	ActiveAt time.Time

	left          bool
	session       state.Session
	last          *transcript.Response
	cache         cacheFacts
	agents        []agentView
	tools, skills map[string]int
	servers       map[string]string
}

func (r *Reader) threads() []*thread {
	threads := []*thread{&r.main.thread}
	for _, id := range slices.Sorted(maps.Keys(r.agents)) {
		threads = append(threads, &r.agents[id].thread)
	}
	return threads
}

func (r *Reader) describe() *View {
	c := r.main
	v := &View{left: c.left, last: c.last, cache: c.cache, Paths: []string{r.file.Path}}
	v.tools, v.skills, v.servers = map[string]int{}, map[string]int{}, maps.Clone(c.servers)
	v.session = state.Session{
		ID: r.file.Session, Account: r.file.Account, Transcript: r.file.Path, Cwd: c.cwd,
		Title: cmp.Or(c.named, c.titled, c.firstAsk), Version: c.version, Headless: c.headless, StartedAt: c.openedAt,
		Effort: c.effort, OwnCostUSD: c.ownCost, Turn: c.turn, Running: c.running(),
		Context: state.Context{ContextTokens: c.context(), Compactions: c.compactions, ContextTrend: slices.Clone(c.trend)},
	}
	if !r.file.Modified.IsZero() {
		v.Files = append(v.Files, r.file)
	}

	ends := map[string]ending{}
	threads := r.threads()
	for _, t := range threads {
		v.BilledLines += t.billedLines
		if t.refusal != nil && (v.Refusal == nil || t.refusal.At.After(v.Refusal.At)) {
			v.Refusal = new(*t.refusal)
			v.Refusal.Account = r.file.Account
		}
		v.Changes += t.changes
		v.Dirs = append(v.Dirs, t.dirs...)
		v.ActiveAt = later(v.ActiveAt, t.activeAt)
		v.session.Turn.RespondedAt = later(v.session.Turn.RespondedAt, t.lastAt)
		for tool, count := range t.tools {
			v.tools[tool] += count
		}
		for skill, count := range t.skills {
			v.skills[skill] += count
		}
		for id, end := range t.ends {
			if !end.at.Before(ends[id].at) {
				ends[id] = end
			}
		}
	}
	slices.Sort(v.Dirs)
	v.Dirs = slices.Compact(v.Dirs)
	spawned := false
	for _, t := range threads {
		t.shells = slices.DeleteFunc(t.shells, func(shell state.Shell) bool { return ends[shell.ID].state != "" })
		v.session.Shells = append(v.session.Shells, t.shells...)
		spawned = spawned || len(t.spawns) > 0
	}

	v.agents = family(&c.thread, r.agents, ends)
	if spawned || len(r.agents) > 0 {
		v.Paths = append(v.Paths, transcript.AgentsDir(r.file.Path))
	}
	for _, view := range v.agents {
		file := r.agents[view.ID].file
		if v.Files = append(v.Files, file); !slices.Contains(v.Paths, filepath.Dir(file.Path)) {
			v.Paths = append(v.Paths, filepath.Dir(file.Path))
		}
	}
	return v
}

// Usage counts what the session and its agents have used so far.
func (v *View) Usage() (tools, skills []state.Count, servers []state.MCPServer) {
	return ranked(v.tools), ranked(v.skills), mcpServers(v.servers, v.tools)
}
