package transcript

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
	"time"

	"golang.org/x/sync/errgroup"
)

// maxDepth bounds a walk through links that lead in a circle.
const maxDepth = 8

// File is a transcript on disk.
type File struct {
	Path string
	// Account is the config folder that holds it.
	Account string
	// Session is empty for an agent's file that lies beside the sessions', as in version 2.0.
	Session string
	// Agent is empty for a session's main transcript.
	Agent    string
	Size     int64
	Modified time.Time
}

// Stat refreshes Size and Modified.
func (f *File) Stat() error {
	info, err := os.Stat(f.Path)
	if err == nil {
		f.Size, f.Modified = info.Size(), info.ModTime()
	}
	return err
}

// Projects lists the project folders of a config folder.
func Projects(account string) (dirs []string, err error) {
	entries, err := readDir(ProjectsDir(account))
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			dirs = append(dirs, filepath.Join(ProjectsDir(account), entry.Name()))
		}
	}
	return dirs, err
}

// List finds every transcript of the config folders, in no order, and says what it could not list.
func List(ctx context.Context, accounts []string) (files []File, unlisted []string) {
	w := walker{ctx: ctx, deep: true}
	w.helpers.SetLimit(runtime.GOMAXPROCS(0))
	for _, account := range accounts {
		projects, err := Projects(account)
		w.add(nil, err)
		for _, project := range projects {
			w.descend(File{Account: account}, project, 0)
		}
	}
	_ = w.helpers.Wait()
	return slices.Concat(w.files...), w.unlisted
}

// Mains lists the sessions' own transcripts in a project folder.
func Mains(ctx context.Context, account, project string) []File {
	w := walker{ctx: ctx}
	w.walk(File{Account: account}, project, 0)
	return slices.DeleteFunc(slices.Concat(w.files...), func(f File) bool { return f.Agent != "" })
}

// AgentFiles lists the transcripts of a session's subagents, at any depth.
func AgentFiles(ctx context.Context, main File) []File {
	w := walker{ctx: ctx, deep: true}
	w.helpers.SetLimit(0)
	w.walk(File{Account: main.Account, Session: main.Session}, AgentsDir(main.Path), 1)
	return slices.Concat(w.files...)
}

type walker struct {
	ctx     context.Context //nolint:containedctx // A walker lives for one call.
	deep    bool
	helpers errgroup.Group

	mu       sync.Mutex
	files    [][]File
	unlisted []string
}

// descend walks dir on a free core if there is one.
func (w *walker) descend(owner File, dir string, depth int) {
	if !w.helpers.TryGo(func() error { w.walk(owner, dir, depth); return nil }) {
		w.walk(owner, dir, depth)
	}
}

// walk adds the transcripts under dir, which is a project's folder at depth 0.
func (w *walker) walk(owner File, dir string, depth int) {
	entries, err := readDir(dir)
	w.add(nil, errors.Join(err, w.ctx.Err()))
	var files []File
	for _, entry := range entries {
		file := owner
		file.Path = dir + string(filepath.Separator) + entry.Name()
		name, isTranscript := strings.CutSuffix(entry.Name(), extension)
		switch {
		case isTranscript && entry.Type()&^fs.ModeSymlink == 0:
			if agent, isAgent := strings.CutPrefix(name, "agent-"); isAgent || depth > 0 {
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
			w.descend(file, AgentsDir(file.Path), 1)
		}
	}
	w.add(files, nil)
}

func (w *walker) add(files []File, err error) {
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
