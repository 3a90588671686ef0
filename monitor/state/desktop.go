package state

// View is a place in the window. The tray writes one as a line of JSON to the window's
// standard input to raise it, and closes that input to end it.
type View struct {
	// Tab is empty to stay on the current one.
	Tab     Tab
	Session string
	// Dialog is "handoff", "explain" or AnswerDialog, to open that dialog for the Session.
	Dialog string
	// Kill names processes to ask about killing.
	Kill []ProcessID
	// StopAgent names an agent of the Session to ask about stopping, on the Agents tab.
	StopAgent string
	// Mode is empty to leave it to the Tab: the window stays compact only for the tab that it shows then.
	Mode WindowMode
}

// WindowMode is one of the window's two shapes.
type WindowMode string

// The modes. The compact window is narrow, has no sidebar and stays on top.
const (
	ModeFull    WindowMode = "full"
	ModeCompact WindowMode = "compact"
)

// WindowLayout is how the user left the window.
type WindowLayout struct {
	Mode    WindowMode `json:"mode"`
	Tab     Tab        `json:"tab"`
	Full    Placement  `json:"full"`
	Compact Placement  `json:"compact"`
}

// Placement is the size and place of the window in one mode. It is zero until that mode has been used.
type Placement struct {
	// X and Y are the top left corner of the content, in the desktop's coordinates.
	X int `json:"x"`
	Y int `json:"y"`
	// Width and Height are in the window's own units, which do not depend on the screen's density.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Maximised is set if the window fills its screen. The other fields are then those from before.
	Maximised bool `json:"maximised"`
}

// Ops by which the tray keeps what should outlast the window's process.
const (
	SavedLayout Op[None, WindowLayout] = "saved-layout"
	SaveLayout  Op[WindowLayout, None] = "save-layout"
	// KeepCopy has the tray serve text that the window has copied, where the desktop would lose it with the window.
	KeepCopy Op[string, None] = "keep-copy"
)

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

// Welcome follows a start by hand. It opens the window the first time, and when there is no tray
// to show the icon in, and reports whether it did.
const Welcome Op[None, bool] = "welcome"

// Health is how a Diagnosis came out.
type Health string

// The outcomes. A Note is something optional that is missing; a Fault stops Pitwall doing its job.
// Unknown is for what the doctor tried to look at and could not.
const (
	Healthy       Health = "ok"
	HealthNote    Health = "note"
	HealthFault   Health = "fault"
	HealthUnknown Health = "unknown"
)

// Diagnosis is the result of one of the doctor's checks.
type Diagnosis struct {
	Check  string `json:"check"`
	Health Health `json:"status"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}

// The doctor's Ops.
const (
	// Doctor checks all that Pitwall depends on.
	Doctor Op[None, []Diagnosis] = "doctor"
	// BugReport gives the same checks and the facts of this installation, as text that is safe to publish.
	BugReport Op[None, string] = "bug-report"
)
