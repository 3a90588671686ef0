package state

import (
	"cmp"
	"slices"
)

// Tab is the id of a page of the window, as in `pitwall open usage`.
type Tab string

// The tabs, each with its id, its title and its place from the top. The places leave gaps, so that a
// new tab moves no other.
var (
	TabOverview = declareTab("overview", "Overview", 10)
	TabSession  = declareTab("session", "Session", 20)
	TabAgents   = declareTab("agents", "Agents", 30)
	TabCI       = declareTab("ci", "CI", 40)
	TabMemory   = declareTab("memory", "Memory", 50)
	TabSystem   = declareTab("system", "System", 60)
	TabUsage    = declareTab("usage", "Usage", 70)
	TabAudit    = declareTab("audit", "Audit", 80)
	TabSettings = declareTab("settings", "Settings", 90)
)

// Tabs lists the declared tabs from the top.
var Tabs []Tab

type tabDeclaration struct {
	title string
	place int
}

var declaredTabs = map[Tab]tabDeclaration{}

func declareTab(id Tab, title string, place int) Tab {
	declaredTabs[id] = tabDeclaration{title: title, place: place}
	Tabs = append(Tabs, id)
	slices.SortFunc(Tabs, func(a, b Tab) int { return cmp.Compare(declaredTabs[a].place, declaredTabs[b].place) })
	return id
}

// Title is the tab's name in the sidebar and above its page.
func (t Tab) Title() string { return declaredTabs[t].title }

// Key is the digit that opens the tab in the window. Only the first ten tabs have one.
func (t Tab) Key() string {
	const digits = "1234567890"
	at := slices.Index(Tabs, t)
	if at < 0 || at >= len(digits) {
		return ""
	}
	return digits[at : at+1]
}
