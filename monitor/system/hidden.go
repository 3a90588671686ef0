package system

// environEvenIfHidden gives p's variables, or for a shell that shows none, those that a child has
// inherited from it. Since version 11, macOS hides the variables of Apple's own programs, and so of
// the shells that sessions leave. Such a shell would outlive the kill of its server, and might restart it.
//
// A shell on a terminal is left alone, since the user may have started anything there.
func (p *process) environEvenIfHidden(read func(*process) []string) []string {
	environ := read(p)
	if len(environ) > 0 || p.hasTerminal || !shells.has(p) {
		return environ
	}
	for _, child := range p.children {
		if environ := child.environEvenIfHidden(read); len(environ) > 0 {
			return environ
		}
	}
	return nil
}
