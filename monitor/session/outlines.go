package session

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

// An Outline is what a list says of a session. Title and Branch are masked. Cwd is empty for a file
// that holds no conversation.
type Outline struct {
	Cwd, Title, Branch string
	StartedAt, LastAt  time.Time
}

func readOutline(ctx context.Context, main client.File) Outline {
	head := main.Client.ReadHead(ctx, main.Path)
	end := main.Client.ReadEnd(main)
	return Outline{Cwd: head.Cwd, Title: titleOf(ctx, main, head), Branch: label(end.Branch), StartedAt: head.StartedAt, LastAt: end.At}
}

// Outlines reads the outlines of sessions, and remembers each until its transcript changes.
//
// A title may stand anywhere in a transcript, so reading one means reading it all. A command would do
// that for the whole history each time, and so the outlines are also kept in a file. That is only a
// cache: losing it costs time and nothing else. An outline is given only for a transcript that the
// caller has just listed, so no title is shown after its transcript has gone, and DropDeleted and Save
// take it out of the file too.
//
// The zero value is ready, and any goroutine may call it.
type Outlines struct {
	// File is where they are kept between runs. With none, they are kept only in memory.
	File string

	mu sync.Mutex
	// byPath is nil until the first outline is asked for.
	byPath  keptOutlines
	unsaved bool
}

// keptOutlines is by the path of the transcript.
type keptOutlines map[string]keptOutline

// A keptOutline holds while its transcript has that size and time of change.
type keptOutline struct {
	Outline
	Size, Modified int64
}

// outlineFile is the form of the file. Another version of Pitwall may mask other things, and starts anew.
type outlineFile struct {
	Version  string
	Outlines keptOutlines
}

// Of gives the outline of a main transcript.
func (o *Outlines) Of(ctx context.Context, main client.File) Outline {
	kept, known := o.lookUp(main.Path)
	if known && kept.Size == main.Size && kept.Modified == main.Modified.UnixNano() {
		return kept.Outline
	}
	outline := readOutline(ctx, main)
	if ctx.Err() == nil && outline.Cwd != "" {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.byPath[main.Path] = keptOutline{Outline: outline, Size: main.Size, Modified: main.Modified.UnixNano()}
		o.unsaved = true
	}
	return outline
}

func (o *Outlines) lookUp(path string) (kept keptOutline, known bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byPath == nil {
		o.byPath = o.read()
	}
	kept, known = o.byPath[path]
	return kept, known
}

// DropDeleted forgets the sessions whose transcripts are gone, in memory and in the file. It reads the
// file anew, since another process may have added to it, and keeps none of that in memory.
func (o *Outlines) DropDeleted() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.byPath.dropDeleted()
	if saved := o.read(); saved.dropDeleted() {
		o.write(saved)
	}
}

// Save writes the outlines that are worth keeping, if any was asked for and they have changed.
func (o *Outlines) Save() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byPath.dropDeleted() || o.unsaved {
		o.write(o.byPath)
		o.unsaved = false
	}
}

func (k keptOutlines) dropDeleted() (dropped bool) {
	before := len(k)
	maps.DeleteFunc(k, func(path string, _ keptOutline) bool {
		_, err := os.Stat(path)
		return err != nil
	})
	return len(k) < before
}

// read removes a file that is damaged or another version's, since it could not sweep it.
func (o *Outlines) read() keptOutlines {
	text, err := os.ReadFile(o.File)
	if errors.Is(err, fs.ErrNotExist) {
		return keptOutlines{}
	}
	var file outlineFile
	if json.Unmarshal(text, &file) != nil || file.Version != pitwall.App().Version || file.Outlines == nil {
		_ = os.Remove(o.File)
		return keptOutlines{}
	}
	return file.Outlines
}

// write removes the file if it cannot replace it, as on a full disk, so that no dropped title stays.
func (o *Outlines) write(outlines keptOutlines) {
	if o.File == "" {
		return
	}
	text, err := json.Marshal(outlineFile{Version: pitwall.App().Version, Outlines: outlines})
	if err != nil || config.WriteFile(o.File, text) != nil {
		_ = os.Remove(o.File)
	}
}
