package system

import (
	"os"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

func TestADomainTellsWhereASessionRuns(t *testing.T) {
	const linux = "linux:aaaa:" + firstNamespace
	for _, c := range []struct{ own, theirs, want string }{
		{linux, linux, ""},
		{linux, "linux:bbbb:" + firstNamespace, "another machine"},
		{linux, "linux::" + firstNamespace, "another machine"},
		{linux, "linux:aaaa:pid:[4026532174]", "container"},
		{linux, "linux::pid:[4026532174]", "container"},
		{linux, "darwin", "another machine"},
		{linux, "something new", "another machine"},
		{"linux::pid:[4026532174]", "linux::pid:[4026532174]", ""},
		{"linux:aaaa:pid:[4026532174]", "linux:bbbb:pid:[4026532174]", "another machine"},
		{"darwin", "darwin", ""},
		{"darwin", linux, "another machine"},
		{"darwin", "linux::pid:[4026532174]", "container"},
		{"win32:DESK", "win32:desk", ""},
		{"win32:DESK", "win32:laptop", "another machine"},
	} {
		if got := parseDomain(c.theirs).seenFrom(parseDomain(c.own)); got != c.want {
			t.Errorf("%s seen from %s: got %q, want %q", c.theirs, c.own, got, c.want)
		}
	}
}

func TestAProcessHereIsNoProofOfASessionOnAnotherMachine(t *testing.T) {
	own := ownDomain()
	for machine, want := range map[string]bool{own.machine: true, "another": false} {
		entry := client.Entry{PID: os.Getpid(), Start: StartToken(os.Getpid()), Domain: own.system + ":" + machine + ":" + own.namespace}
		if got := Alive(entry); got != want {
			t.Errorf("%s: got alive: %t, want %t", entry.Domain, got, want)
		}
	}
}
