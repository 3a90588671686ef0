package system

import (
	"fmt"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// refusalText writes "will not kill node (pid 4312): belongs to another user".
func refusalText(what, refusal string) string { return "will not kill " + what + ": " + refusal }

// withPID writes "node (pid 4312)".
func withPID(name string, pid int) string { return fmt.Sprintf("%s (pid %d)", name, pid) }

// holderName names the process on a port, which the OS may hide.
func holderName(p state.Process) string {
	if p.PID == 0 {
		return "an unknown process"
	}
	return withPID(p.Name, p.PID)
}

// andMore names some processes by the first: "node", "node and 2 more processes".
func andMore(first string, count int) string {
	if count == 1 {
		return first
	}
	return first + " and " + words.Plural(count-1, "more process")
}

func isOrAre(count int) string {
	if count == 1 {
		return "is"
	}
	return "are"
}
