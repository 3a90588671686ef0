package claude

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// NamedFolders gives the full paths of the folders in configDirs, the value of ConfigDirVariable.
func NamedFolders(configDirs, home string) (dirs []string) {
	names := strings.Split(configDirs, ",")
	if config.IsDir(configDirs) { // A name with a comma in it.
		names = []string{configDirs}
	}
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			dir, _ := filepath.Abs(config.Expand(name, home)) // It fails only without a working folder.
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// FindAccounts looks in the usual places and in added, unless ConfigDirs names the folders.
func (c *Client) FindAccounts(ctx context.Context, added []string) client.Accounts {
	var s search
	named := NamedFolders(c.ConfigDirs, c.Home)
	if len(named) > 0 {
		s.Named = true
		for _, dir := range named {
			s.take(dir)
			s.require(dir, "Check "+ConfigDirVariable+".")
		}
	} else {
		homes := c.homes()
		for _, home := range homes {
			s.searchHome(home)
		}
		for _, dir := range added {
			s.add(dir, c.CheckFolder(dir))
		}
		for _, home := range homes {
			s.searchApps(home)
		}
	}

	for _, dir := range s.dirs {
		account := client.Account{Client: c, Dir: dir, Name: accountName(dir)}
		if len(s.dirs) > 1 && !c.isUsual(dir) {
			account.CopyOf = c.copyOf(ctx, dir, s.dirs)
		}
		s.Found = append(s.Found, account)
	}
	for _, account := range s.apps {
		account.Client = c
		s.Found = append(s.Found, account)
	}
	return s.Accounts
}

// accountName is "work" for ~/.claude-work, and otherwise the folder's path.
func accountName(dir string) string {
	if name, named := strings.CutPrefix(words.Project(dir), ".claude-"); named {
		return name
	}
	return words.Cut(words.Path(dir), 40)
}

func (c *Client) homes() (homes []string) {
	if c.Home != "" {
		homes = append(homes, c.Home)
	}
	if c.OtherHomes != nil {
		homes = append(homes, c.OtherHomes()...)
	}
	return homes
}

type search struct {
	client.Accounts
	// dirs are Claude Code's own folders, and apps those that other apps keep.
	dirs []string
	apps []client.Account
}

func (s *search) searchHome(home string) {
	s.try(UsualAccount(home))
	s.try(filepath.Join(home, ".config", "claude"))
	entries, _ := os.ReadDir(home) // A home that cannot be listed has no further folders.
	for _, entry := range entries {
		dir := filepath.Join(home, entry.Name())
		if strings.HasPrefix(entry.Name(), ".claude-") && new(Client).IsAccount(dir) {
			s.take(dir)
		}
	}
	s.Searched = append(s.Searched, filepath.Join(home, ".claude-*"))
}

// searchApps takes the folders of other apps, less any that the user has listed as an account.
func (s *search) searchApps(home string) {
	for _, place := range appPlaces {
		for _, dir := range place.in(home) {
			s.takeApp(place.app, dir)
		}
	}
}

func (s *search) takeApp(app, dir string) {
	if isCowork(dir) { // It is known by its name, so a link of that name stays.
		dir = filepath.Join(resolved(filepath.Dir(dir)), coworkFolder)
	} else {
		dir = resolved(dir)
	}
	if !slices.Contains(s.dirs, dir) && !slices.Contains(client.Dirs(s.apps), dir) {
		s.apps = append(s.apps, client.Account{Dir: dir, Name: app, App: app})
	}
}

// resolved is dir without symlinks, or dir itself if it is not there.
func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

// try takes a folder if it is there.
func (s *search) try(dir string) {
	if _, err := os.Stat(dir); err != nil {
		s.Searched = append(s.Searched, dir)
		return
	}
	s.take(dir)
}

func (s *search) take(dir string) {
	s.Searched = append(s.Searched, dir)
	if isCowork(dir) {
		s.takeApp("Cowork", dir)
		return
	}
	dir = resolved(dir)
	if !slices.Contains(s.dirs, dir) {
		s.dirs = append(s.dirs, dir)
	}
}

// add takes a folder that the user has listed, unless something is wrong with it.
func (s *search) add(dir string, wrong error) {
	if wrong == nil {
		s.take(dir)
		return
	}
	s.Searched = append(s.Searched, dir)
	s.Problems = append(s.Problems, state.Problem{
		Source: "folders", Text: wrong.Error(), Remedy: "Correct it or take it out, in Settings or under general.folders.",
	})
}

// require reports a folder that the user has named and that is not there.
func (s *search) require(dir, remedy string) {
	if !config.IsDir(dir) {
		s.Problems = append(s.Problems, state.Problem{Source: "folders", Text: words.Path(dir) + " is not a folder", Remedy: remedy})
	}
}
