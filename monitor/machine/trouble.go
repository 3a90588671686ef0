package machine

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// A trouble is why a machine cannot be reached, and what to do about it.
type trouble struct {
	text, remedy string
	// lasting is set when only the user can mend it, so that trying again soon would only fill that machine's logs.
	lasting bool
	// notRun is set when the login may have worked, and `pitwall serve` then did not.
	notRun bool
}

func (t *trouble) Error() string { return strings.TrimSpace(t.text + ". " + t.remedy) }

const retrying = "Pitwall keeps trying."

func troubleOf(err error) *trouble {
	if known, is := errors.AsType[*trouble](err); is {
		return known
	}
	return &trouble{text: redact.Line(err.Error(), 200), remedy: retrying}
}

func (p prefix) cannotStart(err error) *trouble {
	if errors.Is(err, exec.ErrNotFound) {
		return &trouble{text: p[0] + " is not installed on this machine", remedy: "Install it, or give its whole path.", lasting: true}
	}
	return &trouble{text: redact.Line(err.Error(), 200), remedy: p.tryIt(), lasting: true}
}

func (p prefix) silent() *trouble { return &trouble{text: "it does not answer", remedy: p.tryIt()} }

func (p prefix) tryIt() string {
	return "See that `" + p.shown() + " true` works in a terminal."
}

// sshFailed is the status with which ssh tells its own failure from that of the command.
const sshFailed = 255

// explain words the failure of a command that has ended without greeting us.
func (p prefix) explain(status int, stderr string) *trouble {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(stderr, phrase) })
	}
	login := "`" + p.shown() + "`"
	switch {
	case !p.isSSH() || status != sshFailed:
		return &trouble{text: lastLine(stderr, status), remedy: p.tryIt(), notRun: true}
	case says("REMOTE HOST IDENTIFICATION HAS CHANGED"):
		return &trouble{text: "its host key has changed", remedy: "Find out why before you trust it; " + login + " shows the details.", lasting: true}
	case says("Host key verification failed"):
		return &trouble{text: "its host key is not known yet", remedy: "Run " + login + " once in a terminal, and check the key.", lasting: true}
	case says("Permission denied", "Too many authentication failures"):
		return &trouble{
			text: "it accepts none of your ssh keys", lasting: true,
			remedy: "Pitwall never asks for a password, so load a key with `ssh-add`, or put one there with `ssh-copy-id`.",
		}
	case says("Could not resolve hostname"):
		return &trouble{text: "its name cannot be found", remedy: "Check the name, your ssh config and your network."}
	default:
		return &trouble{text: lastLine(stderr, status), remedy: "Check that it is on, and that you are on its network."}
	}
}

func lastLine(stderr string, status int) string {
	stderr = strings.TrimSpace(stderr)
	if stderr == "" {
		return fmt.Sprintf("the command ended with status %d", status)
	}
	line := stderr[strings.LastIndexByte(stderr, '\n')+1:]
	return strings.TrimSuffix(redact.Line(strings.TrimPrefix(line, "ssh: "), 200), ".")
}
