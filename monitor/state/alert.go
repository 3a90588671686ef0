package state

import "time"

// Notice is a desktop notification.
type Notice struct {
	// ID is the same for a Notice that replaces an earlier one.
	ID    string
	Title string
	Body  string
	// Urgent asks for it to stay on screen until it is dismissed or withdrawn.
	Urgent bool
	// Amends is set when it only corrects an earlier Notice, and so must not show if that is gone.
	Amends bool
	// Click is what a click on the body does.
	Click   Button
	Buttons []Button
}

// Muting switches one session's alerts off or on.
type Muting struct {
	Session string
	Muted   bool
}

// PauseSpan is how long all alerts are held back.
type PauseSpan string

// The spans. Resume ends a pause.
const (
	PauseHour     PauseSpan = "hour"
	PauseTomorrow PauseSpan = "tomorrow"
	Resume        PauseSpan = "resume"
)

// Actions on alerts.
const (
	Mute Op[Muting, None] = "mute"
	// Pause gives the time at which alerts resume.
	Pause Op[PauseSpan, time.Time] = "pause"
)
