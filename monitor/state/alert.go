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

// RecentAlert is an alert that was sent, or held back by a pause, since the tray started.
type RecentAlert struct {
	Key         string
	At          time.Time
	Title, Body string
	// Paused is set for one that a pause has kept from the screen.
	Paused bool
	// Pressing is set for an urgent one that still holds.
	Pressing bool
	// View shows what it is about, and Buttons are those that still apply.
	View    View
	Buttons []Button
}

// RecentAlerts lists those of the last day, newest first.
const RecentAlerts Op[None, []RecentAlert] = "recent-alerts"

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
	// TestRelay sends a test alert by the route whose setting has that key, and says how it went.
	TestRelay Op[string, string] = "test-relay"
	Mute      Op[Muting, None]   = "mute"
	// Pause gives the time at which alerts resume.
	Pause Op[PauseSpan, time.Time] = "pause"
)
