package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// gitTimeout bounds one look at a working tree.
const gitTimeout = 5 * time.Second

// A repository runs git commands that only read, in a working tree that may be hostile.
//
// A repository's config can name programs for git to run: hooks, filters and a file monitor. So the
// config is read first, and each command switches off those that it could run.
type repository struct {
	layout
	config []setting
}

// A setting is one line of git's config. own is set when it comes from the repository itself.
type setting struct {
	key, value string
	own        bool
}

// repositoryVariables are the variables that would turn git to another repository, as they do inside a hook.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_CONFIG",
}

func openRepository(ctx context.Context, at layout) (*repository, error) {
	g := &repository{layout: at}
	var scope string
	return g, g.run(ctx, 0, func(field string) {
		if scope == "" {
			scope = field
			return
		}
		key, value, _ := strings.Cut(field, "\n")
		g.config = append(g.config, setting{key, value, scope == "local" || scope == "worktree"})
		scope = ""
	}, "config", "--list", "--show-scope", "-z")
}

// get is the value that counts for a key.
func (g *repository) get(key string) string {
	for _, s := range slices.Backward(g.config) {
		if s.key == key {
			return s.value
		}
	}
	return ""
}

// includesFiles reports whether the repository's config takes in other files, which have no stamp.
func (g *repository) includesFiles() bool {
	return slices.ContainsFunc(g.config, func(s setting) bool { return s.own && strings.HasPrefix(s.key, "include") })
}

// status runs `git status`, short of all that could start a program of the repository's choosing.
func (g *repository) status(ctx context.Context, separator byte, each func(string), format ...string) error {
	// Looking inside a submodule would run git there, under that repository's config.
	args := slices.Concat(g.withoutFilters(), []string{"status", "--branch", "--ahead-behind", "--ignore-submodules=dirty"}, format)
	if slices.ContainsFunc(g.config, func(s setting) bool {
		return s.key == "extensions.partialclone" || strings.HasSuffix(s.key, ".promisor")
	}) {
		args = append(args, "--no-renames") // They need contents that a partial clone would have to fetch.
	}
	return g.run(ctx, separator, each, args...)
}

// withoutFilters gives the options that switch off the repository's own filters. The user's stay,
// unless the repository has given Git LFS, which is one of them, further programs to run.
func (g *repository) withoutFilters() (options []string) {
	extended := slices.ContainsFunc(g.config, func(s setting) bool { return s.own && strings.HasPrefix(s.key, "lfs.extension.") })
	for _, s := range g.config {
		dot := strings.LastIndexByte(s.key, '.')
		isFilter := strings.HasPrefix(s.key, "filter.") && dot >= len("filter.")
		trusted := !s.own && !extended
		if !isFilter || trusted {
			continue
		}
		// `git lfs install --local` only repeats what the user has set.
		if !extended && slices.Contains(g.config, setting{key: s.key, value: s.value}) {
			continue
		}
		for _, part := range []string{".clean", ".smudge", ".process", ".required"} {
			// Unlike -c, this takes a name with "=" in it.
			options = append(options, "--config-env="+s.key[:dot]+part+"=PITWALL_NOTHING")
		}
	}
	return options
}

// run passes each field of git's output to each, so that a long list is never held.
func (g *repository) run(ctx context.Context, separator byte, each func(string), args ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := programs.Command(ctx, "git", append([]string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.quotePath=false"}, args...)...)
	cmd.Dir = g.root
	cmd.Env = append(slices.DeleteFunc(cmd.Env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	}), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(g.root), "LC_ALL=C", "PITWALL_NOTHING=")
	stderr := &programs.LastOutput{Keep: 4096}
	cmd.Stderr = stderr
	cmd.WaitDelay = time.Second
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	// A killed git can leave a child that holds the pipe.
	defer context.AfterFunc(ctx, func() { out.Close() })()
	fields := bufio.NewScanner(out)
	fields.Buffer(nil, dotgit.MaxSmallFile)
	fields.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, separator); end >= 0 {
			return end + 1, data[:end], nil
		}
		return 0, nil, nil
	})
	for fields.Scan() {
		each(fields.Text())
	}
	late := ctx.Err()
	if fields.Err() != nil {
		cancel()
	}
	err = cmd.Wait()
	switch _, reason, fatal := strings.Cut(stderr.String(), "fatal: "); {
	case late != nil:
		return late
	case fields.Err() != nil:
		return fields.Err()
	case err != nil && fatal:
		return errors.New(reason)
	default:
		return err
	}
}

// gitTrouble says in one line why git gave no answer.
func gitTrouble(err error) string {
	var exit *exec.ExitError
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "git was not found. Install it to see branches and changes."
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("git took over %s here, so changes are unknown. Run `git status` to see why.", gitTimeout)
	case errors.As(err, &exit) && exit.ExitCode() == 129: // An unknown option.
		return "git is too old. Install version 2.31 or later."
	default:
		return "git failed: " + redact.Line(err.Error(), 300)
	}
}
