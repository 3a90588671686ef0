package claude

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// maxDepth bounds a walk through links that lead in a circle.
const maxDepth = 8

// Projects lists the project folders of a config folder.
func Projects(account string) (dirs []string, err error) {
	if isCowork(account) {
		return coworkProjects(account)
	}
	return subfolders(ProjectsDir(account))
}

// List finds every transcript of an account, in no order, and says what it could not list.
func (c *Client) List(ctx context.Context, account string) (files []client.File, unlisted []string) {
	w := walker{ctx: ctx, deep: true}
	w.helpers.SetLimit(runtime.GOMAXPROCS(0))
	projects, err := Projects(account)
	w.add(nil, err)
	for _, project := range projects {
		w.descend(client.File{Client: c, Account: account}, project, 0)
	}
	_ = w.helpers.Wait()
	return slices.Concat(w.files...), w.unlisted
}

// Sessions lists the main transcripts of an account, in no order.
func (c *Client) Sessions(ctx context.Context, account string) (files []client.File, err error) {
	projects, err := Projects(account)
	for _, project := range projects {
		files = append(files, c.SessionsIn(ctx, account, project)...)
	}
	return files, err
}

// SessionsOf lists the main transcripts of the sessions that started in dir.
func (c *Client) SessionsOf(ctx context.Context, account, dir string) []client.File {
	return c.SessionsIn(ctx, account, FindProject(account, dir))
}

// SessionsIn lists the main transcripts in one project folder.
func (c *Client) SessionsIn(ctx context.Context, account, project string) []client.File {
	w := walker{ctx: ctx}
	w.walk(client.File{Client: c, Account: account}, project, 0)
	return slices.DeleteFunc(slices.Concat(w.files...), func(f client.File) bool { return f.Agent != "" })
}

// Find looks for a session's main transcript in every project. It lies in another than its folder's
// when the session was resumed from elsewhere, or has moved to a worktree.
func (c *Client) Find(account, session string) (client.File, bool) {
	if filepath.Base(session) != session {
		return client.File{}, false
	}
	projects, _ := Projects(account) // The history reports a folder that cannot be listed.
	for _, project := range projects {
		file := client.File{Client: c, Path: filepath.Join(project, session+extension), Account: account, Session: session}
		if file.Stat() == nil {
			return file, true
		}
	}
	return client.File{}, false
}

// A walker gathers the transcripts under some folders, on several cores if it has helpers.
type walker struct {
	ctx     context.Context //nolint:containedctx // A walker lives for one call.
	deep    bool
	helpers errgroup.Group

	mu       sync.Mutex
	files    [][]client.File
	unlisted []string
}

// descend walks dir on a free core if there is one.
func (w *walker) descend(owner client.File, dir string, depth int) {
	walk := func() error {
		w.walk(owner, dir, depth)
		return nil
	}
	if !w.helpers.TryGo(walk) {
		w.walk(owner, dir, depth)
	}
}

// walk adds the transcripts under dir, which is a project's folder at depth 0.
func (w *walker) walk(owner client.File, dir string, depth int) {
	entries, err := readDir(dir)
	w.add(nil, errors.Join(err, w.ctx.Err()))
	var files []client.File
	for _, entry := range entries {
		file := owner
		file.Path = dir + string(filepath.Separator) + entry.Name()
		name, isTranscript := strings.CutSuffix(entry.Name(), extension)
		switch {
		case isTranscript && entry.Type()&^fs.ModeSymlink == 0:
			if agent, isAgent := strings.CutPrefix(name, agentPrefix); isAgent || depth > 0 {
				file.Agent = agent
			} else {
				file.Session = name
			}
			if err := file.Stat(); err == nil {
				files = append(files, file)
			} else {
				w.add(nil, unlessGone(err))
			}
		case !w.deep || entry.Type().IsRegular() || depth == maxDepth || w.ctx.Err() != nil:
		case depth > 0:
			w.descend(file, file.Path, depth+1)
		case name != "memory":
			file.Session = name
			w.descend(file, agentsDir(file.Path), 1)
		}
	}
	w.add(files, nil)
}

func (w *walker) add(files []client.File, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(files) > 0 {
		w.files = append(w.files, files)
	}
	if err != nil {
		w.unlisted = append(w.unlisted, err.Error())
	}
}

func readDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	return entries, unlessGone(err)
}

// unlessGone drops the error of a file that is missing, which Claude Code's clean-up makes usual.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}
