package claude

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

// coworkFolder holds all of Cowork's tasks, each with a config folder of its own. Pitwall takes it
// for one account, so that a task costs no more than a project does.
const coworkFolder = "local-agent-mode-sessions"

// An appPlace is where an app that has Claude Code built in keeps its transcripts. The path starts
// at a home folder, and a name in it may be a pattern.
type appPlace struct{ app, path string }

// appPlaces are all tried on every OS, since a home may be shared, or be one of WSL's. They come from
// published descriptions, and have not been tested against the apps.
var appPlaces = []appPlace{
	{"Cowork", "Library/Application Support/Claude/" + coworkFolder},
	{"Cowork", ".config/Claude/" + coworkFolder},
	{"Cowork", "AppData/Roaming/Claude/" + coworkFolder},
	{"Cowork", "AppData/Local/Packages/Claude_*/LocalCache/Roaming/Claude/" + coworkFolder},
	{"Xcode", "Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig"},
}

// in lists the folders of a home that the place names.
func (p appPlace) in(home string) []string {
	dirs := []string{home}
	for name := range strings.SplitSeq(p.path, "/") {
		var inside []string
		for _, dir := range dirs {
			inside = append(inside, foldersNamed(dir, name)...)
		}
		dirs = inside
	}
	return dirs
}

// foldersNamed lists the folders in dir that match a pattern. Unlike a glob, it takes dir literally.
func foldersNamed(dir, pattern string) []string {
	if !strings.Contains(pattern, "*") {
		if path := filepath.Join(dir, pattern); config.IsDir(path) {
			return []string{path}
		}
		return nil
	}
	all, _ := subfolders(dir) // What cannot be listed holds no app.
	return slices.DeleteFunc(all, func(path string) bool {
		matches, _ := filepath.Match(pattern, filepath.Base(path)) // The patterns are constants.
		return !matches
	})
}

// subfolders lists all in dir that is a folder, or may be a link to one.
func subfolders(dir string) (dirs []string, err error) {
	entries, err := readDir(dir)
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			dirs = append(dirs, filepath.Join(dir, entry.Name()))
		}
	}
	return dirs, err
}

func isCowork(account string) bool { return filepath.Base(account) == coworkFolder }

// coworkProjects lists the project folders of all tasks. The audit.jsonl beside a task's config
// folder repeats its transcripts, and is in none of them.
func coworkProjects(account string) (projects []string, err error) {
	var failures []error
	inside := func(dirs ...string) (all []string) {
		for _, dir := range dirs {
			found, err := subfolders(dir)
			all = append(all, found...)
			failures = append(failures, err)
		}
		return all
	}
	users := inside(account)
	organizations := inside(users...)
	for _, dir := range inside(organizations...) {
		tasks := []string{dir}
		if filepath.Base(dir) == "agent" { // The tasks that dispatch others lie one level down.
			tasks = inside(dir)
		}
		for _, task := range tasks {
			projects = append(projects, inside(ProjectsDir(UsualAccount(task)))...)
		}
	}
	return projects, errors.Join(failures...)
}

// configDir is the config folder that Claude Code had when it wrote a main transcript.
func configDir(main client.File) string {
	if !isCowork(main.Account) {
		return main.Account
	}
	project := filepath.Dir(main.Path)
	return filepath.Dir(filepath.Dir(project))
}
