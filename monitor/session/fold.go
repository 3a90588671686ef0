// Package session is the one reading of a session. A Fold turns the Records of its files into turns,
// calls and agents, and everything that describes a session observes that Fold: the View here, the
// review and the audit. The package also holds the source of the Snapshot's live sessions.
package session

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// commandLag is how long after a slash command the text that it sends the model can come.
const commandLag = 5 * time.Second

// An Observer is told of a session record by record.
type Observer interface {
	// Observe must not keep the Event, which is used again. It may keep the Thread and the Calls.
	Observe(*Event)
	// Reset forgets all that was observed. A file has been replaced, and the session is told anew.
	Reset()
}

// An Event is a Record, with what it means for the session.
type Event struct {
	*client.Record
	Thread *Thread
	// Turn is the number of the turn that the record works for, and 0 before the first.
	Turn int
	// Opens is set when the record begins that turn.
	Opens *Opening
	// Started and Ended are the calls that the record makes, and those that it gives the results of.
	Started, Ended []*Call
	// NewResponse is set on the first line of a response that has tokens.
	NewResponse bool
}

// Opening is what began a turn.
type Opening struct {
	// Text is the prompt, the plan or the slash command. It is empty when a transcript begins in mid-work.
	Text string
	At   time.Time
}

// A Fold follows a session's main transcript and those of its subagents from their start, and gives
// their records to its observers in the order of time.
//
// It alone decides what a turn is. A prompt or an accepted plan opens one. So does a slash command, if a request follows
// it, and so does billed work with no prompt before it. A subagent works for the turn in which it was
// last given a task, however many turns it outlasts. Each file keeps its own order even where its
// times do not, and only a piece of each is in memory at once. One goroutine at a time may use a Fold.
type Fold struct {
	// Talk reads less, for observers that have no use for the results of calls.
	Talk bool
	// Progress, if set, is told of each further stretch of bytes that has been read.
	Progress func(bytes int64)

	observers []Observer
	// own is the session's transcript. main reads that, or until there is one its predecessor's.
	own client.File
	// parts are all the files of a conversation that has several, and own is then the last.
	parts  []client.File
	main   *stream
	agents map[string]*stream
	turn   state.Turn
	// command is a slash command that has yet to show whether it opens a turn.
	command *Opening
	// answered is one that the client has answered itself. It may still go on to prompt the model, as /goal does.
	answered *Opening
	event    Event
}

// NewFold returns a Fold of the session with that main transcript, which need not exist yet.
func NewFold(main client.File, observers ...Observer) *Fold {
	return &Fold{observers: observers, own: main, main: newStream(main), agents: map[string]*stream{}}
}

// Main is the session's own thread.
func (f *Fold) Main() *Thread { return f.main.thread }

// Agents lists the threads of the subagents that have a file, by id.
func (f *Fold) Agents() []*Thread {
	threads := make([]*Thread, 0, len(f.agents))
	for _, id := range slices.Sorted(maps.Keys(f.agents)) {
		threads = append(threads, f.agents[id].thread)
	}
	return threads
}

// Turn is the latest turn.
func (f *Fold) Turn() state.Turn { return f.turn }

// Skipped counts the lines that could not be read.
func (f *Fold) Skipped() int64 {
	lines := f.main.skipped()
	for _, agent := range f.agents {
		lines += agent.skipped()
	}
	return lines
}

// ReadOn takes in what has been written since the last call, and reports whether there was anything.
// A file that cannot be read gives an error, and the others are still taken in.
func (f *Fold) ReadOn(ctx context.Context) (changed bool, err error) {
	for {
		grown, found := f.look(ctx)
		read, err := f.merge(ctx, grown)
		changed = changed || found || read
		if !errors.Is(err, errReplaced) {
			return changed, err
		}
		f.reset(f.firstFile())
		changed = true
	}
}

// look lists the streams that have more to give, and reports whether it has found a file anew.
func (f *Fold) look(ctx context.Context) (grown []*stream, found bool) {
	found = f.findMain(ctx)
	main := &f.main.thread.File
	if !main.Modified.IsZero() && f.main.hasMore() {
		grown = append(grown, f.main)
	}
	for _, file := range main.Client.AgentFiles(ctx, *main) {
		agent := f.agents[file.Agent]
		if agent == nil {
			agent = newStream(file)
			f.agents[file.Agent] = agent
			found = true
		}
		agent.thread.File = file
		if agent.hasMore() {
			grown = append(grown, agent)
		}
	}
	return grown, found
}

// findMain points the main stream at the session's transcript, and reports whether that is another file than before.
func (f *Fold) findMain(ctx context.Context) (found bool) {
	if parts := f.own.Client.Parts(ctx, f.own); len(parts) > 0 {
		return f.takeParts(parts)
	}
	if f.own.Stat() != nil {
		if moved, there := f.own.Client.Find(f.own.Account, f.own.Session); there {
			f.own = moved
			found = true
		}
	}
	file := f.own
	if file.Modified.IsZero() {
		if earlier, there := file.Client.Predecessor(ctx, file, ""); there {
			file = earlier
		}
	}
	if file.Session != f.main.thread.File.Session { // Its own file begins with a copy of the conversation.
		f.reset(file)
		return true
	}
	f.main.thread.File = file
	return found
}

// takeParts is findMain for a conversation that may go on from one file to another.
func (f *Fold) takeParts(parts []client.File) (found bool) {
	isBeingRead := func(part client.File) bool { return part.Path == f.main.thread.File.Path }
	at := slices.IndexFunc(parts, isBeingRead)
	found = at < 0 || len(f.parts) == 0
	if found {
		at = 0
		f.reset(parts[0])
	}
	f.parts = parts
	f.own = parts[len(parts)-1]
	f.main.thread.File = parts[at]
	f.main.later = parts[at+1:]
	return found
}

// firstFile is where a reading of the whole session begins.
func (f *Fold) firstFile() client.File {
	if len(f.parts) > 0 {
		return f.parts[0]
	}
	return f.main.thread.File
}

func (f *Fold) reset(main client.File) {
	f.main = newStream(main)
	f.agents = map[string]*stream{}
	f.turn = state.Turn{}
	f.command = nil
	f.answered = nil
	for _, observer := range f.observers {
		observer.Reset()
	}
}

// take folds one record. A fault in that, or in an observer, costs only this record.
func (f *Fold) take(ctx context.Context, from *stream, r *client.Record) {
	err := panics.Catch(ctx, func() error {
		thread := from.threadOf(r)
		e := &f.event
		*e = Event{Record: r, Thread: thread, Started: e.Started[:0], Ended: e.Ended[:0]}
		thread.begin(e, !f.Talk)
		if thread.IsMain() {
			f.followTurn(e)
		}
		if thread.File.Agent == "" || thread.Turn == 0 || r.Kind == client.Prompt {
			thread.Turn = f.turn.Number
		}
		e.Turn = thread.Turn
		for _, observer := range f.observers {
			observer.Observe(e)
		}
		thread.finish(r)
		return nil
	})
	if err != nil {
		from.faulty++
	}
}

// followTurn opens and ends turns by the records of the main thread.
func (f *Fold) followTurn(e *Event) {
	switch e.Kind {
	case client.Prompt, client.Plan:
		f.open(e, &Opening{Text: e.Text, At: e.At})
	case client.Command:
		f.command = &Opening{Text: e.Text, At: e.At}
	case client.CommandOutput:
		f.answered = f.command
		f.command = nil
	case client.Injected:
		if f.answered != nil && e.At.Sub(f.answered.At) <= commandLag {
			f.command = f.answered
		}
		f.answered = nil
	case client.ModelSet, client.SignIn, client.Compaction, client.TaskEnd: // No request will come of the command.
		f.command = nil
		f.answered = nil
	case client.Request:
		f.work(e)
	case client.Reply:
		// A fork begins with replies that it has copied with no tokens. Those are no work of its own.
		if f.turn.Number > 0 || f.command != nil || e.Response.Tokens.Total() > 0 {
			f.work(e)
		}
		if e.Thread.Outcome == state.AgentDone {
			f.turn.EndedAt = e.At
		}
	case client.Interrupt, client.Failure, client.TurnEnd:
		f.turn.EndedAt = e.At
	default:
	}
}

// work notes work on the turn, which a command may have begun or a finished agent reopened.
func (f *Fold) work(e *Event) {
	switch {
	case f.command != nil:
		f.open(e, f.command)
	case f.turn.Number == 0:
		f.open(e, &Opening{At: e.At})
	}
	f.turn.EndedAt = time.Time{}
}

func (f *Fold) open(e *Event, opening *Opening) {
	f.turn = state.Turn{Number: f.turn.Number + 1, StartedAt: opening.At}
	f.command = nil
	f.answered = nil
	e.Opens = opening
}

// Replay reads one transcript again from the line at an offset, for the calls of which a Fold keeps
// too little. It stops when observe returns false. Its Events have no turns.
func Replay(ctx context.Context, file client.File, offset int64, observe func(*Event) (more bool)) error {
	from, err := tail.At(file.Path, offset)
	if err != nil {
		return err
	}
	s := newStream(file)
	more := true
	follower := file.Client.Records(func(r *client.Record) {
		e := Event{Record: r, Thread: s.threadOf(r)}
		e.Thread.begin(&e, true)
		more = observe(&e)
		e.Thread.finish(r)
	})
	follower.Full = func() bool { return !more }
	_, err = follower.Follow(ctx, file.Path, from)
	return err
}
