package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// repos makes each project a real repository, with a pull request on a made-up GitHub.
func (s *Stage) repos(ctx context.Context) error {
	shop, api, blog := s.shopOnGitHub(), s.apiOnGitHub(), s.blogOnGitHub()
	github := fakehub.New(shop, api, blog)
	env, stop, err := fakehub.Serve(filepath.Join(s.Home, ".gh"), github)
	if err != nil {
		return err
	}
	s.undo = append(s.undo, stop)
	// The user's logins and git settings, such as signing, stay out of it.
	for _, variable := range append(env, "GIT_CONFIG_GLOBAL="+filepath.Join(s.Home, ".gitconfig"), "GIT_CONFIG_NOSYSTEM=1") {
		name, value, _ := strings.Cut(variable, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	if _, missing := programs.LookPath("git"); missing != nil || err != nil {
		return err // Without git the demo goes on, and its CI tab has no repositories.
	}

	err = config.WriteFile(filepath.Join(s.Home, ".gitconfig"), []byte("[user]\nname = Demo\nemail = demo@example.com\n"))
	for _, project := range []string{"shop", "blog"} {
		err = errors.Join(err,
			config.WriteFile(s.dir(project+"/package.json"), []byte(`{"scripts": {"dev": "node serve.js"}}`)),
			config.WriteFile(s.dir(project+"/serve.js"), []byte(devServer)))
	}
	for _, tree := range []workTree{
		{project: "shop", github: shop, unpushed: 1, staged: []string{"cart/rates.py"}, modified: []string{"cart/discounts.py", "CHANGES.md"}},
		{project: "api", github: api, untracked: []string{"load-test.txt"}},
		{project: "blog", github: blog, modified: []string{"src/lib/stem.ts"}, untracked: []string{"search-index.json"}},
		{project: "theme", modified: []string{"header.css", "tokens.css"}, untracked: []string{"search.css"}},
	} {
		err = errors.Join(err, s.makeTree(ctx, tree))
	}
	s.Blog.Write(s.dir("theme/search.css"), ".search { position: sticky; }\n")

	// The blog's last check passes while the user looks around.
	finishAt := s.Now.Add(2 * time.Minute)
	s.ticks = append(s.ticks, func() error {
		github.Edit(func() {
			for _, checks := range blog.Checks {
				if last := &checks[len(checks)-1]; s.Now.After(finishAt) {
					last.State = "SUCCESS"
					last.Ended = finishAt
				}
			}
		})
		return nil
	})
	return err
}

const devServer = `const server = require("http").createServer((_, response) => response.end("The demo's dev server"));
server.listen(0, "127.0.0.1", () => console.log("Listening on port", server.address().port));
`

// A workTree is a project's repository, and the files that are to show as changed in it.
type workTree struct {
	project string
	// github holds its one pull request and that one's checks, under the commit "".
	github                      *fakehub.Repository
	unpushed                    int
	staged, modified, untracked []string
}

func (s *Stage) makeTree(ctx context.Context, tree workTree) (err error) {
	write := func(text string, files []string) {
		for _, file := range files {
			err = errors.Join(err, config.WriteFile(filepath.Join(s.dir(tree.project), file), []byte(text)))
		}
	}
	git := func(args ...string) string {
		if err != nil {
			return ""
		}
		cmd := programs.Command(ctx, "git", args...)
		cmd.Dir = s.dir(tree.project)
		// A demo started from a git hook would otherwise commit to the user's repository.
		cmd.Env = slices.DeleteFunc(cmd.Env, func(v string) bool { return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG_") })
		out, failed := cmd.CombinedOutput()
		if failed != nil {
			err = fmt.Errorf("git %s: %w: %s", args[0], failed, out)
		}
		return strings.TrimSpace(string(out))
	}
	write("before\n", slices.Concat(tree.staged, tree.modified, []string{"LICENSE"}))
	git("init", "--initial-branch=main")
	git("add", ".")
	git("commit", "--message=Start")
	if repo := tree.github; repo != nil {
		pull := repo.Pulls[0]
		pull.Commit = git("rev-parse", "HEAD")
		repo.Branches = map[string]string{pull.Branch: pull.Commit}
		repo.Checks = map[string][]fakehub.Check{pull.Commit: repo.Checks[""]}
		git("branch", "--move", pull.Branch)
		git("remote", "add", "origin", "https://github.com/"+repo.Name)
		git("update-ref", "refs/remotes/origin/"+pull.Branch, "HEAD")
		git("branch", "--set-upstream-to=origin/"+pull.Branch)
	}
	for _, live := range s.Live {
		if filepath.Dir(live.Cwd) == filepath.Join(s.dir(tree.project), ".worktrees") {
			write(".worktrees\n", []string{".git/info/exclude"})
			git("worktree", "add", "-b", live.Branch, live.Cwd)
		}
	}
	for range tree.unpushed {
		git("commit", "--allow-empty", "--message=Go on")
	}
	write("after\n", slices.Concat(tree.staged, tree.modified, tree.untracked))
	git(append([]string{"add", "--"}, tree.staged...)...)
	return err
}
