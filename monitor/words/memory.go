package words

import (
	"fmt"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// MemoryIndexIs explains the index where it is shown.
const MemoryIndexIs = "The index of Claude's memory, which each session loads as it starts. Lines beyond either limit are cut."

// MemoryLines writes "178 of 200 lines".
func MemoryLines(m *state.MemorySummary) string {
	return Count(m.Lines) + " of " + Plural(state.MemoryLineLimit, "line")
}

// MemorySize writes "14,210 of 25,000 characters".
func MemorySize(m *state.MemorySummary) string {
	return Count(m.Size) + " of " + Plural(state.MemorySizeLimit, "character")
}

// MemoryNearer is MemoryLines or MemorySize, whichever limit is nearer.
func MemoryNearer(m *state.MemorySummary) string {
	if m.LineLimitIsNearer() {
		return MemoryLines(m)
	}
	return MemorySize(m)
}

// MemoryVerdict says what Claude sees of an index.
func MemoryVerdict(m *state.MemorySummary) string {
	switch {
	case m.Off:
		return "Memory is switched off in Claude Code's settings, so nothing is loaded"
	case m.Modified.IsZero():
		return "There is no " + state.MemoryIndexName + ", so nothing is loaded"
	case m.Cut() > 0 && m.LoadedLines == 0:
		return "The first line is too long: Claude sees only its start"
	case m.Cut() > 0:
		return fmt.Sprintf("Claude does not see the last %s", Plural(m.Cut(), "line"))
	case m.Level == state.Caution:
		return "Claude sees every line, but " + state.MemoryIndexName + " is nearly full"
	default:
		return "Claude sees every line of " + state.MemoryIndexName
	}
}

// MemoryRemedy is what to do about an index that is nearly full or cut.
const MemoryRemedy = "Ask Claude to shorten MEMORY.md and move detail into topic files."

// MemoryEntry says why Claude may not find a file, and nothing if it can.
func MemoryEntry(file state.MemoryFile) string {
	switch file.Entry {
	case "":
		return "not in " + state.MemoryIndexName
	case state.FateCut:
		return "its line in " + state.MemoryIndexName + " is cut"
	default:
		return ""
	}
}
