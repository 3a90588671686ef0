package words

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Why a process is never offered for killing.
const (
	RefusedInDemo    = "not the demo's own"
	RefusedFirst     = "process 1"
	RefusedPitwall   = "part of Pitwall"
	RefusedAncestor  = "Pitwall runs under it"
	RefusedOtherUser = "another user's"
	RefusedHidden    = "not visible to this user"
	RefusedDesktop   = "part of the desktop"
	RefusedForwarder = "forwards for a container or WSL; stop the server there"
	RefusedElsewhere = "belongs to a session in a container"
	// RefusedSessionPort refuses only the port: the session can still be ended by its pid.
	RefusedSessionPort = "the session's own port, for mod tools such as the threads guard"
)

// Why Pitwall is not sure that nobody wants a process.
const (
	DoubtNoSession   = "Pitwall cannot trace it to a Claude session, so it may be your own."
	DoubtSessionRuns = "The session that started it may still be running."
	DoubtHosted      = "It has a window or a terminal, or runs under a program that you work in."
	DoubtWanted      = "Its session has ended, but it is no leak: you kept it, or other programs rely on it."
	DoubtClients     = "Pitwall cannot see whether it has clients."
	DoubtLikely      = "It started in an ended session's folder during one of its commands, but may be your own."
	DoubtDetached    = "It runs in a detached terminal, where it may have been left on purpose."
)

// DoubtOpened is the doubt about a leak under which a program runs that the user works in.
func DoubtOpened(name string) string { return "It opened " + name + ", which may close with it." }

// DoubtPurpose is the doubt about a leak that is no dev server or test tool that Pitwall knows.
func DoubtPurpose(name string) string {
	return "Pitwall cannot tell whether other programs rely on " + name + "."
}

// AlreadyEnded is the result of killing what ended by itself in the meantime.
const AlreadyEnded = "It had already ended."

// RefusedContainer names the container to stop in place of its port's forwarder.
func RefusedContainer(engine, name string) string {
	return fmt.Sprintf("forwards for the container %s; run `%s stop %s`", name, engine, name)
}

// NotKilled gives a refusal as an error's text.
func NotKilled(what, refusal string) string { return "will not kill " + what + ": " + refusal }

// Named writes "node (pid 4312)".
func Named(name string, pid int) string { return fmt.Sprintf("%s (pid %d)", name, pid) }

// Holder names the process on a port, which the OS may hide.
func Holder(p state.Process) string {
	if p.PID == 0 {
		return "an unknown process"
	}
	return Named(p.Name, p.PID)
}

// Subject names some processes by the first: "node", "node and 2 more processes".
func Subject(first string, count int) string {
	if count == 1 {
		return first
	}
	return first + " and " + Plural(count-1, "more process")
}

// KillQuestion asks "Kill node on :4321 in ~/blog?".
func KillQuestion(all []state.Process, ports []int) string {
	return "Kill " + Subject(Process(all[0].Name, ports, all[0].Cwd), len(all)) + "?"
}

// KillLine describes one of the processes in a question.
func KillLine(p state.Process, ports []int) string {
	return Join(Named(p.Name, p.PID), Ports(ports), p.Command)
}

// HasClients warns that a kill would cut clients off.
func HasClients(clients []state.Client) string { return "It is " + InUse(clients) + "." }

// EndsSession warns that a kill would end a session, whose name may be unknown.
func EndsSession(name string) string {
	if name == "" {
		return "This ends a live Claude session."
	}
	return "This ends the live Claude session “" + name + "”."
}

// StartedBySession warns that a live session started the process.
func StartedBySession(name string, likely bool) string {
	started := "started"
	if likely {
		started = "probably started"
	}
	return "The live session “" + name + "” " + started + " it and may still need it."
}

// KillWarning says what a kill would end beyond a leftover.
func KillWarning(concerns []state.Concern) string {
	warnings := sentences(concerns)
	if runtime.GOOS == "windows" {
		warnings = append(warnings, "Windows ends it at once, with no chance to save.")
	}
	return strings.Join(warnings, " ")
}

// ChangedSinceAsked leads a question that is asked again, with a new warning.
const ChangedSinceAsked = "Nothing was killed, because something has changed since you were asked."

// NothingKilled says why a kill has to wait for an answer.
func NothingKilled(concerns []state.Concern) string {
	return "Nothing was killed. " + strings.Join(sentences(concerns), " ")
}

func sentences(concerns []state.Concern) (texts []string) {
	for _, concern := range concerns {
		texts = append(texts, concern.Text)
	}
	return texts
}

// ForceQuestion is the second question, for what outlived TERM.
const ForceQuestion = "Force it with KILL? Unsaved work is lost."

// Survived says that processes outlived their signal.
func Survived(subject string, count int, forced bool) string {
	signal := "TERM"
	if forced {
		signal = "KILL"
	}
	return fmt.Sprintf("%s %s still running 3 s after %s.", subject, isOrAre(count), signal)
}

// Ended says that processes have ended, and who holds their ports now.
func Ended(subject string, ports []int, holders []state.Listener) string {
	text := "Ended " + subject + "."
	free := slices.Clone(ports)
	for _, holder := range holders {
		if at := slices.Index(free, holder.Port); at >= 0 {
			free = slices.Delete(free, at, at+1)
			text += " " + Ports([]int{holder.Port}) + " is still held by " + Holder(holder.Process) + "."
		}
	}
	if len(free) > 0 {
		text += " " + Ports(free) + " " + isOrAre(len(free)) + " free."
	}
	return text
}

// Restarted says that a supervisor undid a kill.
func Restarted(subject string, ports []int, supervisor, refusal string) string {
	text := "Ended " + subject + ", but " + supervisor + " started it again"
	if len(ports) > 0 {
		text += ", so " + Ports(ports) + " " + isOrAre(len(ports)) + " not free"
	}
	if refusal != "" {
		return text + ". Stop it there: Pitwall " + NotKilled(supervisor, refusal) + "."
	}
	return text + "."
}

func isOrAre(count int) string {
	if count == 1 {
		return "is"
	}
	return "are"
}
