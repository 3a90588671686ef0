package notify

import (
	"context"
	"errors"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// This is how macOS notifies. Only the calls to Apple's code are in the files for darwin, so that
// the rest is tested everywhere.

// A permission is what macOS says to Pitwall's own notifications.
type permission int

const (
	// unanswered means that macOS did not say.
	unanswered permission = iota
	// undecided means that the user has yet to answer macOS's question.
	undecided
	allowed
	// switchedOff is the user's own choice.
	switchedOff
	// refused is macOS's choice. It is reported for apps that are signed ad hoc, as Pitwall is.
	refused
	// unbundled is for a program outside an app, which may not even ask.
	unbundled
)

// An appCentre is the notification centre, as an app uses it.
type appCentre interface {
	service
	permission() permission
}

// centreOrScript uses the centre where it may, and otherwise a script, which has no buttons.
//
// It falls back when the user has said no too: macOS reports that the same way as some refusals of its
// own, and a lost alert costs more than an unwanted one. Pitwall's own settings switch alerts off.
type centreOrScript struct {
	appCentre
	script func(context.Context, state.Notice) error
}

func (c centreOrScript) show(ctx context.Context, notice state.Notice) error {
	var failure error
	if c.permission() == allowed {
		if failure = c.appCentre.show(ctx, notice); failure == nil {
			return nil
		}
	}
	if err := c.script(ctx, notice); err != nil {
		return errors.Join(failure, err)
	}
	return nil
}

func (c centreOrScript) examine() desktop.Finding {
	const instead = ", so they come from Script Editor if that is allowed, with no buttons"
	const allowScripts = "Allow Script Editor under System Settings > Notifications."
	switch c.permission() {
	case allowed:
		return desktop.Finding{Health: state.Healthy, Text: "macOS allows them"}
	case undecided:
		return desktop.Finding{Health: state.HealthNote, Text: "you have not allowed them yet" + instead, Remedy: "Allow Pitwall when macOS asks, or under System Settings > Notifications."}
	case switchedOff:
		return desktop.Finding{Health: state.HealthNote, Text: "they are off for Pitwall" + instead, Remedy: "Allow Pitwall under System Settings > Notifications."}
	case refused:
		return desktop.Finding{
			Health: state.HealthNote, Text: "macOS refuses this app's own" + instead,
			Remedy: "Allow Pitwall under System Settings > Notifications. If it is not listed, macOS wants it signed with a certificate. " + allowScripts,
		}
	case unbundled:
		return desktop.Finding{Health: state.HealthNote, Text: "this program is not in an app" + instead, Remedy: "Install Pitwall.app with `make install`, and open that. " + allowScripts}
	default:
		return desktop.Finding{Health: state.HealthUnknown, Text: "macOS did not say whether they are allowed", Remedy: "Look under System Settings > Notifications."}
	}
}
