package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
)

func TestGitDecidesWhereTheFolderExists(t *testing.T) {
	home := gittest.Scratch(t)
	shop := gittest.NewRepository(t, home, "shop")
	gittest.NewRepository(t, home, "lib")
	at := func(name string) string { return filepath.Join(home, filepath.FromSlash(name)) }
	gittest.RunEach(t, shop,
		"-c protocol.file.allow=always submodule add ../lib vendor/lib", "commit -m lib", "worktree add ../shop-fix")
	gittest.RunEach(t, at("shop-fix"), "-c protocol.file.allow=always submodule update --init")
	gittest.RunEach(t, at("shop/vendor/lib"), "worktree add ../../../lib-fix")
	gittest.RunEach(t, home, "init", "clone --bare lib bare.git", "clone --bare lib blog/.bare", "init shop/worktrees/other")
	gittest.Write(t, home, "blog/.git", "gitdir: ./.bare")
	gittest.RunEach(t, at("bare.git"), "worktree add ../bare-fix")
	gittest.RunEach(t, at("blog"), "worktree add draft")
	for _, name := range []string{"shop/src/cart", "shop-fix/src", "notes/2026"} {
		gittest.Must(t, os.MkdirAll(at(name), 0o700))
	}

	finder := NewFinder(home)
	for dir, want := range map[string]Project{
		"shop/src/cart":               {"shop", "shop"},
		"shop-fix/src":                {"shop", "shop"},
		"shop/gone/deep":              {"shop", "shop"},
		"shop-fix/gone":               {"shop", "shop"},
		"shop/.claude/worktrees/gone": {"shop", "shop"},
		"shop-worktrees/gone":         {"shop", "shop"},
		"shop/worktrees/other":        {"shop/worktrees/other", "other"},
		"shop/vendor/lib":             {"shop/vendor/lib", "lib"},
		"shop-fix/vendor/lib":         {"shop/vendor/lib", "lib"},
		"lib-fix":                     {"shop/vendor/lib", "lib"},
		"bare.git":                    {"bare.git", "bare"},
		"bare-fix":                    {"bare.git", "bare"},
		"blog/draft":                  {"blog", "blog"},
		"notes/2026":                  {"notes/2026", "2026"},
		"gone":                        {"gone", "gone"},
		"worktrees/gone":              {"worktrees/gone", "gone"},
		".":                           {".", filepath.Base(home)},
	} {
		want.Root = at(want.Root)
		if got := finder.Of(at(dir)); got != want {
			t.Errorf("%s: got %v, want %v", dir, got, want)
		}
	}
}

func TestNamesDecideWhereTheFolderIsGone(t *testing.T) {
	cli := Project{"/Users/ann/workspace/cli", "workspace/cli"}
	api := Project{"/Users/ann/Work/acme/api", "Work/acme/api"}
	shop := Project{`C:\Code\Shop`, "Shop"}
	want := map[string]Project{
		"/Users/ann/workspace/cli/.worktrees/1":           cli,
		"/Users/ann/workspace/cli/.worktrees/ann/fix/cmd": cli,
		"/Users/ann/workspace/cli/.claude/worktrees/fix":  cli,
		"/Users/ann/workspace/cli/worktrees/fix":          cli,
		"/Users/ann/workspace/cli.worktrees/fix":          cli,
		"/Users/ann/workspace/cli/docs/":                  cli,
		"/Users/ann/workspace/tmp/cli":                    {"/Users/ann/workspace/tmp/cli", "tmp/cli"},
		"/Users/ann/Work/acme/api":                        api,
		"/Users/ann/Work/acme/api/cmd":                    api,
		"/Users/ann/Work/acme/api/cmd/serve":              api,
		"/Users/ann/code/acme/api":                        {"/Users/ann/code/acme/api", "code/acme/api"},
		"/Users/ann":                                      {"/Users/ann", "ann"},
		"/Users/ann/Work":                                 {"/Users/ann/Work", "Work"},
		"/Users/ann/code/worktrees/one":                   {"/Users/ann/code/worktrees/one", "one"},
		"/Users/ann/.agent/worktrees/two":                 {"/Users/ann/.agent/worktrees/two", "two"},
		"/gone/Twin":                                      {"/gone/Twin", "/gone/Twin"},
		"/gone/twin":                                      {"/gone/twin", "/gone/twin"},
		`C:\Code\Shop`:                                    shop,
		`c:\code\shop\`:                                   shop,
		`c:/code/shop/src`:                                shop,
		`c:\Code\Shop\.claude\worktrees\fix`:              shop,
		`d:\`:                                             {`D:\`, "D:"},
		"/":                                               {"/", "/"},
		"":                                                {},
	}
	var dirs []string
	for dir := range want {
		dirs = append(dirs, dir)
	}
	for dir, got := range NewFinder(t.TempDir()).Group(dirs) {
		if got != want[dir] {
			t.Errorf("%s: got %v, want %v", dir, got, want[dir])
		}
	}
}

func TestAFolderThatExistsOutsideGitSwallowsNothing(t *testing.T) {
	clients := filepath.Join(t.TempDir(), "clients")
	gittest.Must(t, os.Mkdir(clients, 0o700))
	gone := filepath.Join(clients, "acme")
	if got := NewFinder(t.TempDir()).Group([]string{clients, gone})[gone].Root; got != gone {
		t.Errorf("got %s, want %s", got, gone)
	}
}
