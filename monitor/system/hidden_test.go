package system

import (
	"slices"
	"testing"
)

func TestAShellThatHidesItsVariablesIsKnownByItsChilds(t *testing.T) {
	marked := []string{"MARK=1"}
	read := func(p *process) []string {
		if p.name == "node" {
			return marked
		}
		return nil
	}
	under := func(name string, children ...*process) *process { return &process{name: name, children: children} }
	onTerminal := under("zsh", under("node"))
	onTerminal.hasTerminal = true
	for name, c := range map[string]struct {
		p    *process
		want []string
	}{
		"a loop of shells":       {under("zsh", under("sleep"), under("bash", under("node"))), marked},
		"a shell with no child":  {under("zsh"), nil},
		"the user's shell":       {onTerminal, nil},
		"a daemon of the system": {under("launchd", under("node")), nil},
	} {
		if got := c.p.environEvenIfHidden(read); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
