package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type memory struct {
	memorySummary
	Index     []memoryLine   `json:"index"`
	Files     []memoryFile   `json:"files"`
	DeadLinks []string       `json:"dead_links"`
	Unlisted  []string       `json:"unlisted"`
	Threads   []memoryThread `json:"threads"`
}

// Memory is what `memory` prints.
func Memory(m state.Memory) Document {
	return Document{memory{
		memorySummary: newMemorySummary(m.MemorySummary),
		Index:         list(m.Index, newMemoryLine),
		Files:         list(m.Files, newMemoryFile),
		DeadLinks:     m.DeadLinks,
		Unlisted:      m.Unlisted,
		Threads:       list(m.Threads, newMemoryThread),
	}}
}

// loadedMemory is an index that live sessions load.
type loadedMemory struct {
	memorySummary
	Sessions []string `json:"sessions"`
}

func newLoadedMemory(m state.MemorySummary) loadedMemory {
	return loadedMemory{memorySummary: newMemorySummary(m), Sessions: m.Sessions}
}

type memorySummary struct {
	Dir         string    `json:"dir"`
	Project     string    `json:"project"`
	ModifiedAt  time.Time `json:"modified_at"`
	Lines       int       `json:"lines"`
	LoadedLines int       `json:"loaded_lines"`
	Size        int       `json:"size"`
	Percent     float64   `json:"percent"`
	Level       string    `json:"level"`
	Off         bool      `json:"off"`
}

func newMemorySummary(m state.MemorySummary) memorySummary {
	return memorySummary{
		Dir:         m.Dir,
		Project:     m.Project,
		ModifiedAt:  m.Modified,
		Lines:       m.Lines,
		LoadedLines: m.LoadedLines,
		Size:        m.Size,
		Percent:     m.Percent,
		Level:       string(m.Level),
		Off:         m.Off,
	}
}

type memoryLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Fate   string `json:"fate"`
}

func newMemoryLine(l state.MemoryLine) memoryLine {
	return memoryLine{Number: l.Number, Text: l.Text, Fate: string(l.Fate)}
}

type memoryFile struct {
	Path        string    `json:"path"`
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Type        string    `json:"type"`
	Entry       string    `json:"entry"`
	ModifiedAt  time.Time `json:"modified_at"`
}

func newMemoryFile(f state.MemoryFile) memoryFile {
	return memoryFile{
		Path:        f.Path,
		Name:        f.Name,
		Description: f.Description,
		Type:        f.Type,
		Entry:       string(f.Entry),
		ModifiedAt:  f.Modified,
	}
}

type memoryThread struct {
	Title    string `json:"title"`
	Note     string `json:"note"`
	Question string `json:"question"`
}

func newMemoryThread(t state.MemoryThread) memoryThread {
	return memoryThread{Title: t.Title, Note: t.Note, Question: t.Question}
}
