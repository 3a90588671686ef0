package session

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// An agent is what the View keeps of a subagent.
type agent struct {
	activity
	thread *Thread
	// prompt is the fingerprint of its task.
	prompt uint64
	// workedAt is its last request or prompt, which tells a resume from the end of a stream.
	workedAt time.Time
	// askedModel stands in until a response names the model.
	askedModel string

	note client.AgentNote
	// noted is the note's file as it was when it was last looked at.
	noted client.File
	// origin is the call that started it, as far as that is known.
	origin spawn
	// row is the part of its row that only its own files and origin can change; nil when they have.
	row *state.Agent
}

func newAgent(thread *Thread) *agent { return &agent{activity: newActivity(), thread: thread} }

func (a *agent) observe(e *Event) {
	a.activity.observe(e)
	a.row = nil
	switch e.Kind {
	case client.Prompt:
		a.prompt = cmp.Or(a.prompt, fingerprint(e.Text))
		a.workedAt = e.At
	case client.Request:
		a.askedModel = e.Call.Model
		a.workedAt = e.At
	case client.Reply:
		if e.Response.Stop != client.StopUnknown {
			a.workedAt = e.At
		}
	default:
	}
}

// readNote reads the agent's note if that has changed, and reports whether it did. With no note, the
// agent's id may still tell its purpose.
func (a *agent) readNote(ctx context.Context) bool {
	file := a.thread.File
	noteFile := client.File{Path: file.Client.NotePath(file)}
	_ = noteFile.Stat()                                 // A missing file keeps its zero time.
	isFinal := a.note.Finished && a.note.Workflow != "" // All the agents of a workflow share one file.
	if noteFile == a.noted || isFinal {
		return false
	}
	note, err := file.Client.ReadNote(ctx, file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // It is being written.
		return false
	}
	a.note = note
	a.noted = noteFile
	a.row = nil
	return true
}

// agentView is an agent's row before the session's own state is taken into account.
type agentView struct {
	state.Agent
	// activeAt is its last sign of work, and outcome how it stands if nothing follows.
	activeAt time.Time
	outcome  state.AgentState
}

func (a *agent) newRow() *state.Agent {
	kind := label(cmp.Or(a.note.Type, a.origin.kind, a.note.Purpose, "agent"))
	task := label(cmp.Or(a.note.Task, a.origin.task))
	row := &state.Agent{
		ID: a.thread.File.Agent, Type: kind, Task: task, Role: roleOf(kind, task),
		ContextTokens: contextTokens(a.thread), Steps: a.responses, StartedAt: a.openedAt,
	}
	if a.thread.Last != nil {
		row.Model = new(label(a.thread.Last.Model))
	} else if a.askedModel != "" {
		row.Model = new(label(a.askedModel))
	}
	if calls := a.thread.Running(); len(calls) > 0 {
		row.Doing = new(describeCall(calls[len(calls)-1]))
	}
	return row
}

// describe gives the agent's row, given the news of its end and of its workflow's.
func (a *agent) describe(told, workflow ending) agentView {
	if a.row == nil {
		a.row = a.newRow()
	}
	outcome := a.thread.Outcome
	view := agentView{Agent: *a.row, activeAt: later(a.activeAt, a.openedAt), outcome: outcome}
	if a.origin.end.at.After(told.at) {
		told = a.origin.end
	}
	// Nothing will tell of the end of an agent that has no note and that no call is known to have started.
	onItsOwn := a.note.Unannounced || (a.noted.Modified.IsZero() && a.origin.prompt == 0)
	switch {
	case outcome == state.AgentStopped:
		view.end(outcome, later(view.activeAt, told.at))
	case told.state != "" && !told.at.Before(a.workedAt):
		view.end(told.state, told.at)
	case a.note.Finished:
		view.end(cmp.Or(outcome, state.AgentDone), view.activeAt)
	case outcome == state.AgentFailed, outcome == state.AgentDone && onItsOwn:
		view.end(outcome, view.activeAt)
	case workflow.state != "" && !workflow.at.Before(a.workedAt):
		view.end(workflow.state, workflow.at)
	default:
		view.State = state.AgentRunning
	}
	return view
}

func (v *agentView) end(how state.AgentState, at time.Time) {
	v.State = how
	v.EndedAt = at
	v.Doing = nil
}

// A launch is a spawn, and the agent that made it, which is empty for the session itself.
type launch struct {
	parent string
	*spawn
}

// launches finds the call that started an agent, by any of three things that can tie the two.
type launches struct {
	byCall, byAgent map[string]launch
	byPrompt        map[uint64]launch
}

func (l launches) add(parent string, of *activity) {
	for _, id := range slices.Sorted(maps.Keys(of.spawns)) {
		one := launch{parent, of.spawns[id]}
		l.byCall[id] = one
		if one.agent != "" {
			l.byAgent[one.agent] = one
		} else {
			l.byPrompt[one.prompt] = one
		}
	}
}

func (l launches) of(a *agent) launch {
	return cmp.Or(l.byCall[a.note.UseID], l.byAgent[a.thread.File.Agent], l.byPrompt[a.prompt], launch{spawn: &spawn{}})
}

// agentTree links the agents to the calls that started them, and lists each after its parent.
func agentTree(main *activity, agents []*agent, ends map[string]ending) (views []agentView) {
	launched := launches{byCall: map[string]launch{}, byAgent: map[string]launch{}, byPrompt: map[uint64]launch{}}
	launched.add("", main)
	for _, a := range agents {
		launched.add(a.thread.File.Agent, &a.activity)
	}
	children := map[string][]agentView{}
	for _, a := range agents {
		origin := launched.of(a)
		if a.origin != *origin.spawn {
			a.origin = *origin.spawn
			a.row = nil
		}
		view := a.describe(ends[a.thread.File.Agent], ends[main.workflows[a.note.Workflow]])
		children[origin.parent] = append(children[origin.parent], view)
	}

	var list func(parent, shownUnder string, depth int)
	list = func(parent, shownUnder string, depth int) {
		siblings := children[parent]
		delete(children, parent)
		slices.SortStableFunc(siblings, func(a, b agentView) int { return a.StartedAt.Compare(b.StartedAt) })
		for _, view := range siblings {
			view.Parent = shownUnder
			view.Depth = depth
			views = append(views, view)
			list(view.ID, view.ID, depth+1)
		}
	}
	list("", "", 0)
	for _, a := range agents { // Those that name each other as parent.
		list(a.thread.File.Agent, "", 0)
	}
	return views
}
