package state

// Tab is a page of the window.
type Tab string

// The tabs.
const (
	TabOverview Tab = "overview"
	TabSession  Tab = "session"
	TabAgents   Tab = "agents"
	TabCI       Tab = "ci"
	TabMemory   Tab = "memory"
	TabSystem   Tab = "system"
	TabUsage    Tab = "usage"
	TabAudit    Tab = "audit"
	TabSettings Tab = "settings"
)

// Tabs lists them from the top; a tab's digit is its index plus one.
var Tabs = []Tab{TabOverview, TabSession, TabAgents, TabCI, TabMemory, TabSystem, TabUsage, TabAudit, TabSettings}

// View is a place in the window. The tray writes one as a line of JSON to the window's
// standard input to raise it, and closes that input to end it.
type View struct {
	// Tab is empty to stay on the current one.
	Tab     Tab
	Session string
	// Dialog is "handoff" or "explain", to open that dialog for the Session.
	Dialog string
	// Kill names processes to ask about killing.
	Kill []ProcessID
}

// Actions that need the tray.
const (
	// Open starts or raises the window.
	Open Op[View, None] = "open"
	Quit Op[None, None] = "quit"
)

// Ops on starting at login.
const (
	Autostarts   Op[None, bool] = "autostarts"
	SetAutostart Op[bool, None] = "set-autostart"
)
