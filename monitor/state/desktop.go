package state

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

// Welcome follows a start by hand. It opens the window the first time, and when there is no tray
// to show the icon in, and reports whether it did.
const Welcome Op[None, bool] = "welcome"

// Health is how a Diagnosis came out.
type Health string

// The outcomes. A Note is something optional that is missing; a Fault stops Pitwall doing its job.
const (
	Healthy     Health = "ok"
	HealthNote  Health = "note"
	HealthFault Health = "fault"
)

// Diagnosis is the result of one of the doctor's checks.
type Diagnosis struct {
	Check  string `json:"check"`
	Health Health `json:"status"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}

// Doctor checks all that Pitwall depends on.
const Doctor Op[None, []Diagnosis] = "doctor"
