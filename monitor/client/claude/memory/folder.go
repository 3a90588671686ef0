package memory

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	extension = ".md"
	// The limits are far above anything that Claude Code writes.
	maxFile      = 1 << 20
	maxFiles     = 5000
	maxLines     = 2000
	maxLineShown = 400
	// headSize is how much of a file is read for its frontmatter.
	headSize = 8 << 10
)

var errTooLarge = errors.New("over Pitwall's limit of 1 MB for a memory file")

// readText gives the first size bytes of a file, and errTooLarge beside them if there are more.
func readText(path string, size int64) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() { // A pipe would block.
		return "", fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, size))
	if err == nil && info.Size() > size {
		err = fmt.Errorf("%s is %w", path, errTooLarge)
	}
	return string(text), err
}

// Stamp tells one state of the index from another. It is zero when there is none.
type Stamp struct {
	Modified time.Time
	size     int64
}

// Stamp looks at the index without reading it.
func (f Folder) Stamp() Stamp {
	info, err := os.Stat(filepath.Join(f.Dir, state.MemoryIndexName))
	if err != nil {
		return Stamp{}
	}
	return Stamp{info.ModTime(), info.Size()}
}

// Summary measures the index, which is nearly full from that percentage. A missing one is empty.
func (f Folder) Summary(nearlyFull float64) (state.MemorySummary, error) {
	summary, _, err := f.measure(nearlyFull)
	return summary, err
}

func (f Folder) measure(nearlyFull float64) (state.MemorySummary, index, error) {
	summary := state.MemorySummary{Dir: f.Dir, Project: f.Project, Modified: f.Stamp().Modified, Level: state.Fine, Off: f.off}
	text, err := readText(filepath.Join(f.Dir, state.MemoryIndexName), maxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return summary, index{}, fmt.Errorf("cannot read the memory index: %w", err)
	}
	x := parseIndex(text, f.version)
	summary.Lines = x.counted
	summary.LoadedLines = x.loaded
	summary.Size = x.size
	summary.Percent = x.percent()
	if summary.Cut() > 0 {
		summary.Level = state.Critical
	} else if summary.Percent >= nearlyFull {
		summary.Level = state.Caution
	}
	return summary, x, nil
}

// Read describes the whole folder. Its threads are the items under heading.
func (f Folder) Read(nearlyFull float64, heading string) (state.Memory, error) {
	summary, x, err := f.measure(nearlyFull)
	if err != nil {
		return state.Memory{}, err
	}
	memory := state.Memory{MemorySummary: summary, Heading: redact.Line(heading, 80), Threads: f.threads(&x, heading), Index: x.shown()}
	if memory.Files, err = f.files(); err != nil {
		return state.Memory{}, fmt.Errorf("cannot list the memory folder: %w", err)
	}
	f.crossCheck(&x, &memory)
	return memory, nil
}

// shown makes the lines fit to show, less the empty ones that do not count.
func (x *index) shown() (lines []state.MemoryLine) {
	for i, l := range x.lines[:min(len(x.lines), maxLines)] {
		if l.fate != state.FateIgnored || !isBlank(l.text) {
			text := strings.Repeat(" ", min(indentOf(l.text), 16)) + redact.Line(strings.TrimPrefix(l.text, byteOrderMark), maxLineShown)
			lines = append(lines, state.MemoryLine{Number: i + 1, Text: text, Fate: l.fate})
		}
	}
	return lines
}

func (f Folder) files() (files []state.MemoryFile, err error) {
	err = fs.WalkDir(os.DirFS(f.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), err != nil && path != ".":
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case len(files) == maxFiles:
			return fmt.Errorf("%s has more than Pitwall's limit of %s files", f.Dir, words.Count(maxFiles))
		case !entry.IsDir() && strings.HasSuffix(path, extension) && path != state.MemoryIndexName:
			files = append(files, f.describe(path))
		}
		return nil
	})
	// Claude Code's own four types, any others, and then the files with none.
	rank := func(file state.MemoryFile) int {
		return map[string]int{"user": -4, "feedback": -3, "project": -2, "reference": -1, "other": 1}[file.Type]
	}
	slices.SortStableFunc(files, func(a, b state.MemoryFile) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Type, b.Type), cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return files, err
}

func (f Folder) describe(path string) state.MemoryFile {
	whole := filepath.Join(f.Dir, path)
	text, _ := readText(whole, headSize) // One that cannot be read is still listed, and says why when opened.
	head, _ := splitFrontmatter(text)
	file := state.MemoryFile{
		Path: path, Name: redact.Line(cmp.Or(field(head, "name"), strings.TrimSuffix(path, extension)), 120),
		Description: redact.Line(field(head, "description"), maxLineShown), Type: cmp.Or(strings.ToLower(redact.Line(field(head, "type"), 30)), "other"),
	}
	if info, err := os.Stat(whole); err == nil {
		file.Modified = info.ModTime()
	}
	return file
}

// field reads a key of frontmatter at any depth, since `type` may lie under `metadata`. A model
// writes it, so it often is no valid YAML: a description may hold a bare colon.
func field(head, key string) string {
	lines := strings.Split(head, "\n")
	for i, text := range lines {
		value, found := strings.CutPrefix(strings.TrimSpace(text), key+":")
		if !found {
			continue
		}
		if value = strings.TrimSpace(value); strings.Trim(value, ">|+-") == "" {
			value = ""
		}
		for _, more := range lines[i+1:] {
			if indentOf(more) <= indentOf(text) {
				break
			}
			value += " " + more
		}
		return unquote(strings.TrimSpace(value))
	}
	return ""
}

func unquote(text string) string {
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		if inner, opened := strings.CutPrefix(text, pair[0]); opened && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSuffix(inner, pair[1])
		}
	}
	return text
}
