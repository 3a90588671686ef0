package session

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A View is what a session's files say, as of one reading. It never changes, so any goroutine may use
// it. It knows nothing of the time or of the session's process: Present adds those.
type View struct {
	// Main is the session's own transcript, which need not exist yet.
	Main client.File
	// Files are the transcripts that exist: the main one and the subagents'.
	Files []client.File
	// BilledLines counts the lines of all threads that the ledger would take.
	BilledLines int
	// Readings are what the files say of the plan's limits: each thread's latest refusal and reports, and the latest sign-in.
	Readings []state.Reading
	// Compactions has the time of each, in any thread, whose request no transcript records.
	Compactions []time.Time
	// Predecessor is the session whose conversation has moved to this id, if any.
	Predecessor string
	// Changes counts finished commands and edits, and Dirs is where they happened.
	Changes int
	Dirs    []string
	// Asks are the user's last three prompts, oldest first. They are raw.
	Asks []string

	// watched are the files and folders in which more will appear.
	watched []string
	// activeAt is the last sign of work.
	activeAt time.Time
	left     bool
	// asking is set while a call waits for the user's answer.
	asking bool
	// openCalls has, for each thread, the call that a prompt would be about.
	openCalls []openCall
	// mayAsk is the open call that is the first to suggest a prompt which the client does not record.
	mayAsk state.Need
	// ended is what the latest turn wants of the user, once it has ended.
	ended   state.Need
	answer  string
	session state.Session
	last    *client.Response
	window  int64
	cache   cacheFacts
	agents  []agentView
	tools   map[client.Tool]int
	skills  map[string]int
	servers map[string]string
}

// A viewer is the Observer that keeps what Views are made from.
type viewer struct {
	main *conversation
	// inline is the work of the agents that an old version mixes into the main file.
	inline activity
	agents map[*Thread]*agent
	// foundPredecessor is what came of looking at checkedOrigin.
	checkedOrigin, foundPredecessor string
}

func newViewer() *viewer {
	return &viewer{main: newConversation(), inline: newActivity(), agents: map[*Thread]*agent{}}
}

func (v *viewer) Reset() { *v = *newViewer() }

func (v *viewer) Observe(e *Event) {
	switch {
	case e.Thread.IsMain():
		v.main.observe(e)
	case e.Thread.Inline:
		v.inline.observe(e)
	default:
		v.agent(e.Thread).observe(e)
	}
}

func (v *viewer) agent(thread *Thread) *agent {
	if v.agents[thread] == nil {
		v.agents[thread] = newAgent(thread)
	}
	return v.agents[thread]
}

// readNotes reads the agents' notes that have changed, and reports whether any had.
func (v *viewer) readNotes(ctx context.Context, fold *Fold) (changed bool) {
	for _, thread := range fold.Agents() {
		changed = v.agent(thread).readNote(ctx) || changed
	}
	return changed
}

// predecessor is the session that the Fold's has taken over from, if any.
func (v *viewer) predecessor(ctx context.Context, fold *Fold) string {
	if read := fold.Main().File.Session; read != fold.own.Session {
		return read
	}
	if origin := v.main.origin; origin != v.checkedOrigin {
		v.checkedOrigin = origin
		file, _ := fold.own.Client.Predecessor(ctx, fold.own, origin) // A fork has an origin, but no predecessor.
		v.foundPredecessor = file.Session
	}
	return v.foundPredecessor
}

func (v *viewer) view(ctx context.Context, fold *Fold) *View {
	c, thread := v.main, fold.Main()
	main := fold.own
	view := &View{
		Main: main, Asks: slices.Clone(c.asks), answer: c.outcome.answer, watched: []string{main.Path}, left: c.left, last: thread.Last, cache: c.cache, window: c.window,
		tools: map[client.Tool]int{}, skills: map[string]int{}, servers: maps.Clone(c.servers), Predecessor: v.predecessor(ctx, fold),
		asking: slices.ContainsFunc(thread.Running(), func(call *Call) bool { return call.Kind == client.AsksUser }),
	}
	view.session = state.Session{
		Client: main.Client.Name(), Traits: main.Client.Traits(),
		ID: main.Session, Account: main.Account, Transcript: main.Path, Cwd: c.cwd,
		Title: cmp.Or(c.named, c.titled, c.firstAsk), Version: label(c.version), Headless: c.headless, StartedAt: c.openedAt,
		Effort: label(c.effort), OwnCostUSD: c.ownCost, Turn: fold.Turn(), Running: describeRunning(thread),
		Context: state.Context{ContextTokens: contextTokens(thread), Compactions: c.compactions, ContextTrend: slices.Clone(c.trend)},
	}
	if len(fold.parts) > 0 {
		view.Files = slices.Clone(fold.parts)
	} else if !thread.File.Modified.IsZero() {
		view.Files = append(view.Files, thread.File)
	}

	if endedAt := fold.Turn().EndedAt; !endedAt.IsZero() {
		view.ended = c.outcome.need(endedAt)
	}
	for _, t := range append(fold.Agents(), thread) {
		if call, found := firstOpenCall(t); found {
			view.openCalls = append(view.openCalls, call)
		}
		view.mayAsk = firstToPrompt(view.mayAsk, t)
	}

	var agents []*agent
	activities := []*activity{&c.activity, &v.inline}
	for _, thread := range fold.Agents() {
		agents = append(agents, v.agent(thread))
		activities = append(activities, &v.agent(thread).activity)
		view.Files = append(view.Files, thread.File)
		view.watch(filepath.Dir(thread.File.Path))
	}
	ends := latestEnds(activities)
	for _, a := range activities {
		a.shells = slices.DeleteFunc(a.shells, func(shell state.BackgroundCommand) bool { return ends[shell.ID].state != "" })
		view.add(a)
	}
	slices.Sort(view.Dirs)
	view.Dirs = slices.Compact(view.Dirs)
	view.agents = agentTree(&c.activity, agents, ends)
	if len(agents) > 0 || len(c.spawns) > 0 {
		view.watch(main.Client.AgentsDir(main))
	}
	return view
}

// latestEnds joins what all threads were told of the ends of background tasks.
func latestEnds(activities []*activity) map[string]ending {
	ends := map[string]ending{}
	for _, a := range activities {
		for id, end := range a.ends {
			if !end.at.Before(ends[id].at) {
				ends[id] = end
			}
		}
	}
	return ends
}

func (v *View) watch(dir string) {
	if !slices.Contains(v.watched, dir) {
		v.watched = append(v.watched, dir)
	}
}

// add counts in the work of one thread.
func (v *View) add(a *activity) {
	v.BilledLines += a.billedLines
	v.Changes += a.changes
	v.Dirs = append(v.Dirs, a.dirs...)
	v.activeAt = later(v.activeAt, a.activeAt)
	v.session.Turn.RespondedAt = later(v.session.Turn.RespondedAt, a.respondedAt)
	v.session.Shells = append(v.session.Shells, a.shells...)
	v.Compactions = append(v.Compactions, a.unbilled...)
	for _, reading := range slices.Concat(a.readings, []*state.Reading{a.refusal, a.signIn}) {
		if reading != nil {
			v.Readings = append(v.Readings, *reading)
			v.Readings[len(v.Readings)-1].Account = v.Main.Account
		}
	}
	for tool, count := range a.tools {
		v.tools[tool] += count
	}
	for skill, count := range a.skills {
		v.skills[skill] += count
	}
}

// Answer is the last that Claude has said in the latest turn.
func (v *View) Answer() string { return redact.Cut(redact.Text(v.answer), longText) }

// Usage counts what the session and its agents have used so far. A server that was loaded and never
// called is listed too.
func (v *View) Usage() (tools, skills []state.Count, servers []state.MCPServer) {
	byName, byServer := map[string]int{}, map[string]int{}
	for server := range v.servers {
		byServer[server] = 0
	}
	for tool, count := range v.tools {
		byName[tool.Name] += count
		if tool.Server != "" {
			byServer[tool.Server] += count
		}
	}
	for _, server := range ranked(byServer) {
		servers = append(servers, state.MCPServer{Name: label(server.Name), Calls: server.Count, Error: v.servers[server.Name]})
	}
	tools = ranked(byName)
	for i := range tools {
		tools[i].Name = label(tools[i].Name)
	}
	return tools, ranked(v.skills), servers
}

// ranked lists counts, largest first.
func ranked(counts map[string]int) (list []state.Count) {
	for name, count := range counts {
		list = append(list, state.Count{Name: name, Count: count})
	}
	slices.SortFunc(list, func(a, b state.Count) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return list
}
