package window

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestMemoryTabShowsTheCutTheThreadsAndTheFiles(t *testing.T) {
	shop := state.Memory{
		MemorySummary: state.MemorySummary{Dir: "/m/shop", Project: "shop", Modified: noon, Lines: 204, LoadedLines: 200, Size: 14210, Percent: 102, Level: state.Critical},
		Heading:       "Active this week", DeadLinks: []string{"old_plan.md"},
		Threads: []state.MemoryThread{{Title: "Cart tax", Note: "rounding differs by a cent", Question: "Does the cart round each line?"}},
		Files: []state.MemoryFile{
			{Path: "review.md", Name: "Review style", Description: "How to report findings", Type: "feedback", Entry: state.FateLoaded, Modified: noon.Add(-time.Hour)},
			{Path: "tax.md", Name: "Tax rules", Description: "How tax is applied", Type: "project", Entry: state.FateCut},
			{Path: "sales.md", Name: "Dashboards", Description: "Where the figures are", Type: "project"},
		},
	}
	for n := 1; n <= shop.Lines; n++ {
		line := state.MemoryLine{Number: n, Text: fmt.Sprintf("- [Note %d](note.md) - a thing to know", n), Fate: state.FateLoaded}
		if n > shop.LoadedLines {
			line.Fate = state.FateCut
		}
		shop.Index = append(shop.Index, line)
	}
	live := shop.MemorySummary
	live.Sessions = []string{"s1"}

	r := newRig(t)
	reply(r, state.MemoryProjects, nil)
	r.show(&state.Snapshot{})
	r.open(state.View{Tab: state.TabMemory})
	r.sees("No memory yet")

	reply(r, state.MemoryProjects, []state.MemoryProject{{Dir: "/m/blog", Name: "blog"}, {Dir: "/m/shop", Name: "shop"}})
	reply(r, state.Fill, state.DraftResult{})
	reply(r, state.MemoryText, "# Findings\nShort ones first. See [the guide](https://example.com/guide).\n\n- Name the **file**\n- Give its `line`\n\n```\nmake lint\n```")
	answer(r, state.MemoryFor, func(_ context.Context, project state.MemoryProject) (state.Memory, error) {
		if project.Dir == "/m/blog" {
			return state.Memory{}, errors.New("permission denied")
		}
		return shop, nil
	})
	r.show(&state.Snapshot{Sessions: []state.Session{{ID: "s1", Link: state.Link{Level: state.ConnectMod}}}, Memory: []state.MemorySummary{live}})
	r.sees("102%", "Claude does not see the last 4 lines", "204 of 200 lines", "14,210 of 25,000 characters", "3 files",
		"[Note 200](note.md) - a thing to know loaded", "[Note 201](note.md) - a thing to know cut", "Project · 2", "its line in MEMORY.md is cut", "not in MEMORY.md", "old_plan.md")
	r.lacks("[Note 1]")
	r.shoot("memory")

	r.press("Does the cart round each line?")
	if copied := fyne.CurrentApp().Clipboard().Content(); copied != shop.Threads[0].Question {
		t.Errorf("clipboard: got %q, want %q", copied, shop.Threads[0].Question)
	}
	r.press("Put in prompt box")
	if drafts := asked(r, state.Fill); len(drafts) != 1 || drafts[0].Session.Name != "s1" || drafts[0].Text != shop.Threads[0].Question {
		t.Errorf("drafts: got %v, want one for s1 with %q", drafts, shop.Threads[0].Question)
	}
	r.press("Review style")
	r.sees("Short ones first.", "changed 1h ago")
	r.shoot("memory-reader")
	r.press("Close")
	r.press("Show all lines")
	r.sees("[Note 1]")

	r.press("shop")
	r.press("blog")
	r.sees("Could not read the memory", "Permission denied")
}
