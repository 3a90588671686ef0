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
)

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

// KillWarning says what a kill would end beyond a leftover.
func KillWarning(all []state.Process) string {
	var warnings []string
	for _, p := range all {
		switch {
		case p.Claude && p.SessionName != "":
			warnings = append(warnings, "This ends the live Claude session “"+p.SessionName+"”.")
		case p.Claude:
			warnings = append(warnings, "This ends a live Claude session.")
		case p.SessionName != "":
			warnings = append(warnings, "The live session “"+p.SessionName+"” started it and may still need it.")
		}
	}
	if runtime.GOOS == "windows" {
		warnings = append(warnings, "Windows ends it at once, with no chance to save.")
	}
	return strings.Join(slices.Compact(warnings), " ")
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
