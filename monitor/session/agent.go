package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// An agent is a subagent's thread.
type agent struct {
	thread
	file   transcript.File
	prompt uint64
	// workedAt is its last request or prompt, which tells a resume from the end of a stream.
	workedAt time.Time
	// askedModel stands in until a response names the model.
	askedModel string

	meta transcript.AgentMeta
	// noted is the note's file as it was when meta was read, and zero if there is none.
	noted transcript.File
	// origin is the call that started it, as far as that is known.
	origin spawn
	// row is the part of its row that only its own files and origin can change; nil when they have.
	row *state.Agent
}

func (a *agent) take(r *transcript.Record) {
	a.thread.take(r)
	a.row = nil
	switch r.Kind {
	case transcript.Prompt:
		a.prompt, a.workedAt = cmp.Or(a.prompt, fingerprint(r.Text)), r.At
	case transcript.Request:
		a.askedModel, a.workedAt = name(r.Call.Model), r.At
	case transcript.Reply:
		if r.Response.Stop != "" {
			a.workedAt = r.At
		}
	default:
	}
}

// agentView is an agent's row before the session's own state is taken into account.
type agentView struct {
	state.Agent
	// activeAt is its last sign of work, and outcome how it stands if nothing follows.
	activeAt time.Time
	outcome  state.AgentState
}

// describe gives the agent's row, given the news of its end.
func (a *agent) describe(told ending) agentView {
	origin := a.origin
	if a.row == nil {
		internal, _, _ := strings.Cut(strings.TrimPrefix(a.file.Agent, "a"), "-") // As in "acompact-70d8e7".
		if len(internal)+1 >= len(a.file.Agent) {
			internal = "agent"
		}
		kind, task := name(cmp.Or(a.meta.Type, origin.kind, internal)), name(cmp.Or(a.meta.Task, origin.task))
		a.row = &state.Agent{
			ID: a.file.Agent, Type: kind, Task: task, Role: roleOf(kind, task),
			ContextTokens: a.context(), Steps: a.responses, StartedAt: a.openedAt,
		}
		if a.last != nil {
			a.row.Model = new(name(a.last.Model))
		} else if a.askedModel != "" {
			a.row.Model = new(a.askedModel)
		}
		if calls := a.running(); len(calls) > 0 {
			a.row.Doing = &calls[len(calls)-1]
		}
	}
	view := agentView{Agent: *a.row, activeAt: later(a.activeAt, a.openedAt), outcome: a.outcome}
	if origin.end.at.After(told.at) {
		told = origin.end
	}
	switch {
	case a.outcome == state.AgentStopped:
		view.end(a.outcome, later(view.activeAt, told.at))
	case told.state != "" && !told.at.Before(a.workedAt):
		view.end(told.state, told.at)
	case a.meta.Finished:
		view.end(cmp.Or(a.outcome, state.AgentDone), view.activeAt)
	case a.outcome == state.AgentFailed, a.outcome == state.AgentDone && a.noted.Path == "" && origin.prompt == 0:
		view.end(a.outcome, view.activeAt)
	default:
		view.State = state.AgentRunning
	}
	return view
}

func (v *agentView) end(how state.AgentState, at time.Time) {
	v.State, v.EndedAt, v.Doing = how, at, nil
}

// family links the agents to the calls that started them, and lists them in tree order.
func family(main *thread, agents map[string]*agent, ends map[string]ending) (views []agentView) {
	type call struct {
		parent string
		*spawn
	}
	byUse, byAgent, byPrompt := map[string]call{}, map[string]call{}, map[uint64]call{}
	index := func(parent string, t *thread) {
		for _, use := range slices.Sorted(maps.Keys(t.spawns)) {
			c := call{parent, t.spawns[use]}
			if byUse[use] = c; c.agent != "" {
				byAgent[c.agent] = c
			} else {
				byPrompt[c.prompt] = c
			}
		}
	}
	index("", main)
	ids := slices.Sorted(maps.Keys(agents))
	for _, id := range ids {
		index(id, &agents[id].thread)
	}

	children := map[string][]agentView{}
	for _, id := range ids {
		a := agents[id]
		origin := cmp.Or(byUse[a.meta.UseID], byAgent[id], byPrompt[a.prompt], call{spawn: &spawn{}})
		if a.origin != *origin.spawn {
			a.origin, a.row = *origin.spawn, nil
		}
		children[origin.parent] = append(children[origin.parent], a.describe(ends[id]))
	}
	var adopt func(parent, shownUnder string, depth int)
	adopt = func(parent, shownUnder string, depth int) {
		brood := children[parent]
		delete(children, parent)
		slices.SortStableFunc(brood, func(a, b agentView) int { return a.StartedAt.Compare(b.StartedAt) })
		for _, view := range brood {
			view.Parent, view.Depth = shownUnder, depth
			views = append(views, view)
			adopt(view.ID, view.ID, depth+1)
		}
	}
	adopt("", "", 0)
	for _, id := range ids { // Those that name each other as parent.
		adopt(id, "", 0)
	}
	return views
}
