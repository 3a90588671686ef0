package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"unicode/utf16"
)

const (
	extension = ".jsonl"
	slugLimit = 200
	// maxDepth bounds a walk through links that lead in a circle.
	maxDepth = 8
)

// File is a transcript on disk.
type File struct {
	Path string
	// Account is the config folder that holds it.
	Account string
	// Session is empty for an agent's file that lies beside the sessions', as in version 2.0.
	Session string
	// Agent is empty for a session's main transcript.
	Agent string
	Info  fs.FileInfo
}

// ProjectsDir holds a config folder's transcripts.
func ProjectsDir(account string) string { return filepath.Join(account, "projects") }

// ProjectDir holds the transcripts of the sessions that started in dir, which has no symlinks.
func ProjectDir(account, dir string) string { return filepath.Join(ProjectsDir(account), slug(dir)) }

// MainPath is where a session that started in dir writes.
func MainPath(account, dir, session string) string {
	return filepath.Join(ProjectDir(account, dir), session+extension)
}

// AgentsDir holds the subagents' files of the session whose transcript is at path.
func AgentsDir(path string) string {
	return filepath.Join(strings.TrimSuffix(path, extension), "subagents")
}

func slug(dir string) string {
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if (unit|0x20 < 'a' || unit|0x20 > 'z') && (unit < '0' || unit > '9') {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) <= slugLimit {
		return string(name)
	}
	return string(name[:slugLimit]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

// Projects lists the project folders of a config folder.
func Projects(account string) (dirs []string, err error) {
	entries, err := os.ReadDir(ProjectsDir(account))
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			dirs = append(dirs, filepath.Join(ProjectsDir(account), entry.Name()))
		}
	}
	return dirs, unlessGone(err)
}

// ProjectFiles lists the transcripts of one project folder, subagents' included. It returns what
// it could list beside any error.
func ProjectFiles(account, project string) (files []File, err error) {
	err = walk(File{Account: account}, project, 0, &files)
	return files, err
}

// AgentFiles lists the subagents' transcripts of the session whose own is at path.
func AgentFiles(account, path string) (files []File, err error) {
	session := strings.TrimSuffix(filepath.Base(path), extension)
	err = walk(File{Account: account, Session: session}, AgentsDir(path), 2, &files)
	return files, err
}

// walk adds the transcripts under dir, which is depth folders below a project's.
func walk(owner File, dir string, depth int, files *[]File) error {
	entries, err := os.ReadDir(dir)
	err = unlessGone(err)
	for _, entry := range entries {
		file := owner
		file.Path = dir + string(filepath.Separator) + entry.Name()
		name, isTranscript := strings.CutSuffix(entry.Name(), extension)
		switch {
		case isTranscript && !entry.IsDir():
			if agent, isAgent := strings.CutPrefix(name, "agent-"); isAgent || depth > 0 {
				file.Agent = agent
			} else {
				file.Session = name
			}
			var statErr error
			if file.Info, statErr = os.Stat(file.Path); statErr == nil && file.Info.Mode().IsRegular() {
				*files = append(*files, file)
			}
			err = errors.Join(err, unlessGone(statErr))
		case entry.Type().IsRegular() || depth == maxDepth:
		case depth == 0 && name != "memory":
			file.Session = name
			err = errors.Join(err, walk(file, filepath.Join(file.Path, "subagents"), 2, files))
		case depth > 0:
			err = errors.Join(err, walk(file, file.Path, depth+1, files))
		}
	}
	return err
}

// unlessGone drops the error of a file that is missing, which Claude Code's clean-up makes usual.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}
