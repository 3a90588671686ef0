package system

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Why Pitwall is not sure that nobody wants a process.
const (
	doubtNoSession   = "Pitwall cannot trace it to a Claude session, so it may be your own."
	doubtSessionRuns = "The session that started it may still be running."
	doubtHosted      = "It has a window or a terminal, or runs under a program that you work in."
	doubtWanted      = "Its session has ended, but it is no leak: you kept it, or other programs rely on it."
	doubtClients     = "Pitwall cannot see whether it has clients."
	doubtLikely      = "It started in an ended session's folder during one of its commands, but may be your own."
	doubtDetached    = "It runs in a detached terminal, where it may have been left on purpose."
)

// doubtOpened is the doubt about a leak under which a program runs that the user works in.
func doubtOpened(name string) string { return "It opened " + name + ", which may close with it." }

// doubtPurpose is the doubt about a leak that is no dev server or test tool that Pitwall knows.
func doubtPurpose(name string) string {
	return "Pitwall cannot tell whether other programs rely on " + name + "."
}

// alreadyEnded is the result of killing what ended by itself in the meantime.
const alreadyEnded = "It had already ended."

// refusedContainer names the container to stop in place of its port's forwarder.
func refusedContainer(engine, name string) string {
	return fmt.Sprintf("forwards for the container %s; run `%s stop %s`", name, engine, name)
}

// notKilled gives a refusal as an error's text.
func notKilled(what, refusal string) string { return "will not kill " + what + ": " + refusal }

// withPID writes "node (pid 4312)".
func withPID(name string, pid int) string { return fmt.Sprintf("%s (pid %d)", name, pid) }

// holderName names the process on a port, which the OS may hide.
func holderName(p state.Process) string {
	if p.PID == 0 {
		return "an unknown process"
	}
	return withPID(p.Name, p.PID)
}

// subjectName names some processes by the first: "node", "node and 2 more processes".
func subjectName(first string, count int) string {
	if count == 1 {
		return first
	}
	return first + " and " + words.Plural(count-1, "more process")
}

// killQuestion asks "Kill node on :4321 in ~/blog?".
func killQuestion(all []state.Process, ports []int) string {
	return "Kill " + subjectName(words.Process(all[0].Name, ports, all[0].Cwd), len(all)) + "?"
}

// killLine describes one of the processes in a question.
func killLine(p state.Process, ports []int) string {
	return words.Join(withPID(p.Name, p.PID), words.Ports(ports), p.Command)
}

// hasClients warns that a kill would cut clients off.
func hasClients(clients []state.Client) string { return "It is " + words.InUse(clients) + "." }

// endsSession warns that a kill would end a session, whose name may be unknown.
func endsSession(name string) string {
	if name == "" {
		return "This ends a live Claude session."
	}
	return "This ends the live Claude session “" + name + "”."
}

// startedBySession warns that a live session started the process.
func startedBySession(name string, likely bool) string {
	started := "started"
	if likely {
		started = "probably started"
	}
	return "The live session “" + name + "” " + started + " it and may still need it."
}

// killWarning says what a kill would end beyond a leftover.
func killWarning(concerns []state.Concern) string {
	warnings := sentences(concerns)
	if runtime.GOOS == "windows" {
		warnings = append(warnings, "Windows ends it at once, with no chance to save.")
	}
	return strings.Join(warnings, " ")
}

// nothingKilled says why a kill has to wait for an answer.
func nothingKilled(concerns []state.Concern) string {
	return "Nothing was killed. " + strings.Join(sentences(concerns), " ")
}

func sentences(concerns []state.Concern) (texts []string) {
	for _, concern := range concerns {
		texts = append(texts, concern.Text)
	}
	return texts
}

// survivedText says that processes outlived their signal.
func survivedText(subject string, count int, forced bool) string {
	signal := "TERM"
	if forced {
		signal = "KILL"
	}
	return fmt.Sprintf("%s %s still running 3 s after %s.", subject, isOrAre(count), signal)
}

// endedText says that processes have ended, and who holds their ports now.
func endedText(subject string, ports []int, holders []state.Listener) string {
	text := "Ended " + subject + "."
	free := slices.Clone(ports)
	for _, holder := range holders {
		if at := slices.Index(free, holder.Port); at >= 0 {
			free = slices.Delete(free, at, at+1)
			text += " " + words.Ports([]int{holder.Port}) + " is still held by " + holderName(holder.Process) + "."
		}
	}
	if len(free) > 0 {
		text += " " + words.Ports(free) + " " + isOrAre(len(free)) + " free."
	}
	return text
}

// restartedText says that a supervisor undid a kill.
func restartedText(subject string, ports []int, supervisor, refusal string) string {
	text := "Ended " + subject + ", but " + supervisor + " started it again"
	if len(ports) > 0 {
		text += ", so " + words.Ports(ports) + " " + isOrAre(len(ports)) + " not free"
	}
	if refusal != "" {
		return text + ". Stop it there: Pitwall " + notKilled(supervisor, refusal) + "."
	}
	return text + "."
}

func isOrAre(count int) string {
	if count == 1 {
		return "is"
	}
	return "are"
}

// systemProblem reports that the machine could not be read.
func systemProblem(err error) state.Problem {
	return state.Problem{Source: state.SystemSource, Text: words.Capital(err.Error()), Remedy: "Pitwall must be allowed to see this user's processes; it tries again by itself."}
}

// showInDemo is what Show says in a demo.
const showInDemo = "The demo's sessions are made up, so they have no terminal."

// showEnded is why Show fails for a session that has ended.
func showEnded(s *state.Session) string {
	return "that session has ended; `pitwall session " + words.ShortID(s.ID) + "` gives the command that resumes it"
}

// whereToLook says where to look for a session whose window cannot be raised.
func whereToLook(s *state.Session, app, tty string) string {
	text := "The session runs"
	switch {
	case s.Elsewhere == "container":
		text += " in a container,"
	case s.Elsewhere != "":
		text += " in " + s.Elsewhere + ","
	case app != "":
		text += " in " + app + ","
	}
	if tty != "" {
		text += " on " + tty + ","
	}
	return text + " in " + words.Path(s.Cwd) + "."
}

// detachedText says how to reach a pane of a tmux that no terminal shows.
func detachedText(command string) string { return "Its tmux is detached: run `" + command + "`." }
