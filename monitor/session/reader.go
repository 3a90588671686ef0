package session

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/pitwall-tray/pitwall/monitor/transcript"
)

// Reader follows one session's files from their start. One goroutine at a time may use it.
type Reader struct {
	file   transcript.File
	main   *conversation
	agents map[string]*agent
	view   *View
}

// NewReader returns a Reader for the session with that main transcript, which need not exist yet.
func NewReader(main transcript.File) *Reader {
	return &Reader{file: main, main: newConversation(), agents: map[string]*agent{}}
}

// Read takes in what is new. It returns the same View as before if nothing was, and a View of
// all that could be read beside any error.
func (r *Reader) Read(ctx context.Context) (*View, error) {
	var failures []error
	changed := false
	follow := func(file transcript.File, t func() *thread, take func(*transcript.Record), restart func()) {
		if t().cursor.Current(file) {
			return
		}
		follower := transcript.Records(take)
		follower.Restart = restart
		cursor, err := follower.Follow(ctx, file.Path, t().cursor)
		if !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, err)
		}
		changed = changed || cursor != t().cursor
		t().cursor = cursor
	}

	if r.file.Stat() == nil || r.relocate() {
		follow(r.file, func() *thread { return &r.main.thread }, func(record *transcript.Record) { r.main.take(record) }, func() { r.main = newConversation() })
	}
	for _, file := range transcript.AgentFiles(ctx, r.file) {
		a := r.agents[file.Agent]
		if a == nil {
			a = &agent{thread: newThread()}
			r.agents[file.Agent] = a
		}
		a.file = file
		follow(file, func() *thread { return &a.thread }, a.take, func() { *a = agent{thread: newThread(), file: file} })
		changed = a.readNote() || changed
	}
	if changed || r.view == nil {
		r.view = r.describe()
	}
	return r.view, errors.Join(failures...)
}

// relocate looks for a missing transcript in the other projects, where it lies when the session
// was resumed from another folder or has moved to a worktree.
func (r *Reader) relocate() (found bool) {
	projects, _ := transcript.Projects(r.file.Account) // The sweep reports a folder that cannot be listed.
	for _, project := range projects {
		moved := r.file
		if moved.Path = filepath.Join(project, filepath.Base(r.file.Path)); moved.Stat() == nil {
			r.file, r.view = moved, nil
			return true
		}
	}
	return false
}

func (a *agent) readNote() (changed bool) {
	note := transcript.File{Path: transcript.MetaPath(a.file.Path)}
	if note.Stat() != nil || note == a.noted {
		return false
	}
	meta, err := transcript.ReadAgentMeta(note.Path)
	if err == nil { // Otherwise it is being written.
		a.meta, a.noted, a.row = meta, note, nil
	}
	return err == nil
}
