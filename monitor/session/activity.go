package session

import (
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	summaryLength = 160
	// readingsKept is more than a thread reports between two looks at it. The ledger finds the rest.
	readingsKept = 16
)

// activity is what the View counts of any Thread, the main one or a subagent's.
type activity struct {
	// openedAt is the first record, activeAt the last sign of work, and respondedAt the end of the last response.
	openedAt, activeAt, respondedAt time.Time
	responses                       int
	billedLines                     int
	// refusal and signIn are the latest of each, and readings the last few that responses reported.
	refusal, signIn *state.Reading
	readings        []*state.Reading
	// compactions counts them all, and unbilled has the times of those that have no Reply.
	compactions int
	unbilled    []time.Time

	tools  map[client.Tool]int
	skills map[string]int
	// spawns is by the id of the call.
	spawns map[string]*spawn
	shells []state.BackgroundCommand
	// workflows gives the id of each run's task.
	workflows map[string]string
	// ends holds what the thread was told of background tasks, by their ids.
	ends map[string]ending
	// changes counts finished commands and edits, and dirs is where they happened.
	changes int
	dirs    []string
}

// A spawn is a call that started a subagent.
type spawn struct {
	agent, kind, task string
	prompt            uint64
	// end is set once the call has returned the agent's result.
	end ending
}

type ending struct {
	state state.AgentState
	at    time.Time
}

func newActivity() activity {
	return activity{
		tools: map[client.Tool]int{}, skills: map[string]int{}, spawns: map[string]*spawn{}, workflows: map[string]string{}, ends: map[string]ending{},
	}
}

func (a *activity) observe(e *Event) {
	if a.openedAt.IsZero() {
		a.openedAt = e.At
	}
	switch e.Kind {
	case client.Prompt, client.Plan, client.Request:
		a.activeAt = later(a.activeAt, e.At)
	case client.Reply:
		a.reply(e)
	case client.Failure:
		if e.Limit != nil {
			a.refusal = e.Limit
		}
	case client.SignIn:
		a.signIn = &state.Reading{Window: state.SignedIn, At: e.At}
	case client.Compaction:
		a.billedLines++
		a.compactions++
		if !e.Billed {
			a.unbilled = append(a.unbilled, e.At)
		}
	case client.TaskEnd:
		// The queue's record comes first; the prompt that repeats it can come after a resume.
		if _, told := a.ends[e.Task.ID]; !told || e.UUID == "" {
			a.ends[e.Task.ID] = ending{e.Task.State, e.At}
		}
	default:
	}
	for _, reading := range e.Readings {
		a.readings = appendLatest(a.readings, &reading, readingsKept)
	}
	for _, call := range e.Started {
		a.start(call)
	}
	for _, call := range e.Ended {
		a.end(call, e.Cwd)
	}
}

func (a *activity) reply(e *Event) {
	a.billedLines++
	a.activeAt = later(a.activeAt, e.At)
	if e.Response.Tokens.Prompt() > 0 {
		a.respondedAt = e.At
	}
	if e.NewResponse {
		a.responses++
	}
}

func (a *activity) start(call *Call) {
	a.tools[call.Tool]++
	switch call.Kind {
	case client.UsesSkill:
		a.skills[label(call.Input().Skill)]++
	case client.StartsAgent:
		input := call.Input()
		a.spawns[call.ID] = &spawn{kind: label(input.AgentType), task: label(input.Task), prompt: fingerprint(input.Prompt)}
	default:
	}
}

func (a *activity) end(call *Call, cwd string) {
	switch call.Kind {
	case client.StartsAgent:
		s := a.spawns[call.ID]
		s.agent = call.Outcome().AgentID
		if call.Result.IsError {
			s.end = ending{state.AgentFailed, call.EndedAt}
		} else if !call.Outcome().Launched {
			s.end = ending{state.AgentDone, call.EndedAt}
		}
	case client.RunsShell:
		a.changed(cwd)
		for _, dir := range writtenElsewhere(call.Input().Command, cwd) {
			a.changed(dir)
		}
		a.leaveRunning(call, call.Outcome().ShellID)
	case client.RunsOtherShell:
		a.changed(cwd)
		a.leaveRunning(call, call.Outcome().ShellID)
	case client.RunsScript:
		a.changed(cwd)
	case client.Monitors:
		a.leaveRunning(call, call.Outcome().TaskID)
	case client.StartsWorkflow:
		if outcome := call.Outcome(); outcome.Workflow != "" {
			a.workflows[outcome.Workflow] = outcome.TaskID
		}
	case client.WritesFile:
		if path := call.Input().Path; !call.Result.IsError {
			a.changed(path[:max(strings.LastIndexAny(path, `/\`), 0)])
		}
	case client.StopsTask:
		if id := call.Outcome().StoppedID; id != "" {
			a.ends[id] = ending{state.AgentStopped, call.EndedAt}
		}
	default:
	}
}

// leaveRunning notes a command that carries on in the background as that task, if there is one.
func (a *activity) leaveRunning(call *Call, task string) {
	if task != "" {
		a.shells = append(a.shells, state.BackgroundCommand{ID: task, Command: summary(call), StartedAt: call.StartedAt})
	}
}

func (a *activity) changed(dir string) {
	a.changes++
	if dir != "" && !slices.Contains(a.dirs, dir) {
		a.dirs = append(a.dirs, strings.Clone(dir))
	}
}

// contextTokens is the size of a thread's latest prompt.
func contextTokens(t *Thread) *int64 {
	if t.Last == nil {
		return nil
	}
	return new(t.Last.LastPass().Prompt())
}

func describeRunning(t *Thread) (calls []state.ToolCall) {
	for _, call := range t.Running() {
		calls = append(calls, describeCall(call))
	}
	return calls
}

func describeCall(call *Call) state.ToolCall {
	return state.ToolCall{Tool: label(call.Name), Summary: summary(call), StartedAt: call.StartedAt, EndedAt: call.EndedAt, Failed: call.Result.IsError}
}

func summary(call *Call) string {
	input := call.Input()
	if input.Command == "" && input.Path != "" {
		return words.Cut(words.Path(input.Path), summaryLength)
	}
	return redact.Line(input.Subject, summaryLength)
}

// label makes a short piece of outside text fit to keep and to show.
func label(text string) string { return strings.Clone(redact.Line(text, 100)) }

func fingerprint(text string) uint64 { return xxhash.Sum64String(strings.TrimSpace(text)) }
