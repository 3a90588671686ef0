package system

import (
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

// The places of sessions whose pids mean nothing here.
const (
	inContainer      = "container"
	inWSL            = "WSL"
	onAnotherMachine = "another machine"
)

// firstNamespace is the pid namespace that every Linux kernel starts with, and that no container has.
const firstNamespace = "pid:[4026531836]"

// A domain is where a pid names one process. Claude Code writes it as "linux:MACHINE-ID:NAMESPACE",
// "win32:HOSTNAME" or "darwin", so two Macs cannot be told apart.
type domain struct{ system, machine, namespace string }

func parseDomain(text string) domain {
	system, rest, _ := strings.Cut(text, ":")
	machine, namespace, _ := strings.Cut(rest, ":")
	return domain{system, machine, namespace}
}

// ownDomain is the one that Claude Code would record here. What cannot be read is empty for it, too.
var ownDomain = sync.OnceValue(func() domain {
	switch runtime.GOOS {
	case "linux":
		id, _ := os.ReadFile("/etc/machine-id")
		namespace, _ := os.Readlink("/proc/self/ns/pid")
		return domain{"linux", strings.TrimSpace(string(id)), namespace}
	case "windows":
		name, _ := os.Hostname()
		return domain{system: "win32", machine: name}
	default:
		return domain{system: runtime.GOOS}
	}
})

// Elsewhere names the place of a session whose pids are not this machine's: "container", "WSL" or
// "another machine". It is empty for a local session.
func Elsewhere(entry client.Entry) string {
	switch folder := strings.ToLower(entry.Main.Account); {
	case strings.HasPrefix(folder, `\\wsl$\`), strings.HasPrefix(folder, `\\wsl.localhost\`):
		return inWSL
	case entry.Domain == "": // Older versions record none.
		return ""
	default:
		return parseDomain(entry.Domain).seenFrom(ownDomain())
	}
}

// seenFrom is Elsewhere for a session in d.
func (d domain) seenFrom(own domain) string {
	sameMachine := d.system == own.system && strings.EqualFold(d.machine, own.machine)
	// A container may have any machine id, so it is told by its namespace.
	contained := d.system == "linux" && d.namespace != own.namespace && d.namespace != firstNamespace
	switch {
	case sameMachine && d.namespace == own.namespace:
		return ""
	case contained:
		return inContainer
	default:
		return onAnotherMachine
	}
}
