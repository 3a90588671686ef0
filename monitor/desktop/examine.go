package desktop

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// examineTimeout bounds each look. A program's first start can wait that long for a virus scanner.
const examineTimeout = 10 * time.Second

// A Finding is what came of looking at one part of the desktop. It is healthy only if the part was
// seen to be there, and unknown if the look itself failed.
type Finding struct {
	Health state.Health
	// Text is in Pitwall's own words, and so can go in a bug report. Detail is any outside text.
	Text, Detail string
	Remedy       string
}

// An Examination is the doctor's look at the desktop. Unlike Probe it starts programs and services.
type Examination struct{ TrayHost, Notifications, Window Finding }

// A Sender is a Tray that knows more of its own notifications than can be seen from outside.
type Sender interface {
	ExamineNotifications() (found Finding, known bool)
}

// Examine looks at what the icon, the notifications and the window each need. tray may be nil.
func Examine(ctx context.Context, tray Tray) Examination {
	if !HasDisplay() {
		none := Finding{Health: state.HealthNote, Text: "there is no desktop here", Remedy: "Run the doctor from a terminal on your desktop."}
		return Examination{TrayHost: none, Notifications: none, Window: none}
	}
	found := Examination{TrayHost: examineTrayHost(ctx), Notifications: examineNotifications(ctx), Window: examineWindow(ctx)}
	if sender, is := tray.(Sender); is && found.Notifications.Health != state.HealthFault {
		if own, known := sender.ExamineNotifications(); known {
			found.Notifications = own
		}
	}
	return found
}

func healthy(text string) Finding { return Finding{Health: state.Healthy, Text: text} }

func faulty(text, remedy string) Finding {
	return Finding{Health: state.HealthFault, Text: text, Remedy: remedy}
}

func missing(problem state.Problem) Finding { return faulty(problem.Text, problem.Remedy) }

func unknown(text, remedy string) Finding {
	return Finding{Health: state.HealthUnknown, Text: text, Remedy: remedy}
}

func (f Finding) with(detail string) Finding {
	f.Detail = detail
	return f
}

func examineWindow(ctx context.Context) Finding {
	if display := examineDisplay(ctx); display.Health != state.Healthy {
		return display
	}
	program, err := WindowProgram()
	if err != nil {
		return missing(words.NoWindowProgram)
	}
	return examineProgram(ctx, program)
}

// examineProgram starts the window's program with no arguments, which it refuses with status 1.
// If it gets that far, the OS has loaded it and its libraries.
func examineProgram(ctx context.Context, program string) Finding {
	ctx, cancel := context.WithTimeout(ctx, examineTimeout)
	defer cancel()
	cmd := programs.Command(ctx, program)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	exit, ended := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return unknown("its program did not answer", "Try `pitwall open`.")
	case ended && exit.ExitCode() == 1:
		return healthy("its program starts").with(words.Path(program))
	case err == nil:
		return unknown("its program is not one that this Pitwall knows", words.NoWindowProgram.Remedy).with(words.Path(program))
	default:
		return faulty("its program cannot start", "Install what it lacks, or install Pitwall again.").
			with(words.Join(strings.TrimSpace(string(output)), err.Error()))
	}
}
