package state

import (
	"slices"
	"time"
)

// The limits on what Claude Code loads of a memory index.
const (
	MemoryLineLimit = 200
	// MemorySizeLimit is in UTF-16 code units.
	MemorySizeLimit = 25_000
)

// MemoryIndexName is the file that Claude Code loads into every session.
const MemoryIndexName = "MEMORY.md"

// MemorySummary is how full a project's memory index is.
type MemorySummary struct {
	// Dir is the memory folder, a real path.
	Dir     string `json:"dir"`
	Project string `json:"project"`
	// Sessions are the live ones that load it. Only a Snapshot has them.
	Sessions []string `json:"sessions,omitempty"`
	// Modified is the index's time, and zero when there is no index.
	Modified time.Time `json:"modified_at"`
	// Lines and Size are those that count against the limits. LoadedLines are loaded whole.
	Lines       int `json:"lines"`
	LoadedLines int `json:"loaded_lines"`
	Size        int `json:"size"`
	// Percent is against the nearer of the two limits, and passes 100 when lines are cut.
	Percent float64 `json:"percent"`
	Level   Level   `json:"level"`
	// Off is set when Claude Code's settings turn memory off, so that nothing is loaded.
	Off bool `json:"off"`
}

// Cut counts the lines that Claude does not see whole.
func (m *MemorySummary) Cut() int { return m.Lines - m.LoadedLines }

// LineLimitIsNearer reports whether the index has used as much of its lines as of its characters, or more.
func (m *MemorySummary) LineLimitIsNearer() bool {
	return m.Lines*MemorySizeLimit >= m.Size*MemoryLineLimit
}

// MemoryOf returns the memory that a live session loads, or nil.
func (s *Snapshot) MemoryOf(session string) *MemorySummary {
	for i := range s.Memory {
		if slices.Contains(s.Memory[i].Sessions, session) {
			return &s.Memory[i]
		}
	}
	return nil
}

// FullestMemory returns the fullest index that a live session loads, or nil.
func (s *Snapshot) FullestMemory() (fullest *MemorySummary) {
	for i := range s.Memory {
		if fullest == nil || s.Memory[i].Percent > fullest.Percent {
			fullest = &s.Memory[i]
		}
	}
	return fullest
}

// Memory is a project's memory folder.
type Memory struct {
	MemorySummary
	// Index lists the first 2,000 lines of the file.
	Index []MemoryLine `json:"index"`
	// Files are those beside the index, by type and then by name.
	Files     []MemoryFile `json:"files"`
	DeadLinks []string     `json:"dead_links"`
	Unlisted  []string     `json:"unlisted"`
	// Threads are the items under Heading.
	Heading string         `json:"threads_heading"`
	Threads []MemoryThread `json:"threads"`
}

// Fate is what Claude Code does with a line of the index.
type Fate string

// The fates of a line.
const (
	FateLoaded Fate = "loaded"
	FateCut    Fate = "cut"
	// FatePartial is that of a first line which alone is over the limit.
	FatePartial Fate = "partial"
	// FateIgnored is that of frontmatter and comments, which cost nothing.
	FateIgnored Fate = "ignored"
)

// MemoryLine is a line of the index, numbered as in the file.
type MemoryLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Fate   Fate   `json:"fate"`
}

// MemoryFile is one memory.
type MemoryFile struct {
	// Path is real and relative to the folder. Show it through words.Path.
	Path        string `json:"path"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Type is "user", "feedback", "project", "reference", another that the file gives, or "other".
	Type string `json:"type"`
	// Entry is the fate of the index's first line that names it, and empty if none does.
	Entry    Fate      `json:"entry"`
	Modified time.Time `json:"modified_at"`
}

// MemoryThread is something that the user is in the middle of.
type MemoryThread struct {
	Title string `json:"title"`
	Note  string `json:"note"`
	// Question is the one noted for it, or else one that asks where it stands.
	Question string `json:"question"`
}

// MemoryProject names a project that has memory.
type MemoryProject struct {
	Account string
	// Cwd is a folder of the project. It is empty when no transcript is left to give it.
	Cwd string
	// Dir is the memory folder, and Name the project's.
	Dir, Name string
}

// MemoryPage names a file in a memory folder.
type MemoryPage struct{ Dir, Path string }

// Queries about memory.
const (
	// MemoryProjects lists the projects that have memory, by name.
	MemoryProjects Op[None, []MemoryProject] = "memory-projects"
	// MemoryFor reads the memory of a project. Its Cwd is enough.
	MemoryFor Op[MemoryProject, Memory] = "memory"
	// MemoryText gives a file's Markdown, without its frontmatter.
	MemoryText Op[MemoryPage, string] = "memory-text"
)
