package system

import (
	"path/filepath"
	"slices"
	"strings"
)

// isWorkedIn reports whether p is something that the user works in. Evidence decides first: a
// headless program is not, and one with a window is. Names decide the rest, and only ever say yes.
func (s *Scan) isWorkedIn(p *process) bool {
	if p.isClaude() {
		return true
	}
	for browsers.has(p) && p.parent != nil && browsers.has(p.parent) { // A browser's helper processes are judged by the browser.
		p = p.parent
	}
	if p.isHeadless() {
		return false
	}
	if p.isHost() && !slices.ContainsFunc(s.all, (*process).isSessionsDisplay) {
		return true // Its name decides whatever display it has, so the sockets need not be read.
	}
	if displays := s.displaysOf(p); len(displays) > 0 {
		return slices.ContainsFunc(displays, s.isSeen)
	}
	return p.isHost() || p.hasNativeWindow()
}

// isHeadless reports whether p is a browser or an editor that was told to have no window. In the
// arguments of a terminal or of tmux, the flag would be meant for the program that it runs.
func (p *process) isHeadless() bool {
	if headlessBrowsers.has(p) {
		return true
	}
	if !browsers.has(p) && !editors.has(p) {
		return false
	}
	// Chromium joins its arguments into one.
	for arg := range strings.FieldsSeq(strings.Join(p.args(), " ")) {
		if flag, _, _ := strings.Cut(arg, "="); flag == "--headless" || flag == "-headless" {
			return true
		}
	}
	return false
}

// displaysOf lists the listeners of the X11 and Wayland servers that p is connected to.
func (s *Scan) displaysOf(p *process) (displays []*socket) {
	if !hasDisplaySockets {
		return nil
	}
	for _, c := range s.network().connections {
		if slices.Contains(c.clients, p.PID) && s.isDisplay(c.listener) {
			displays = append(displays, c.listener)
		}
	}
	return displays
}

func (s *Scan) isDisplay(listener *socket) bool {
	if !listener.isTCP() {
		return strings.Contains(listener.path, "/.X11-unix/X") || strings.HasPrefix(filepath.Base(listener.path), "wayland-")
	}
	// Other servers use X11's ports too, as Storybook does 6006. The sshd that forwards X11 is hidden.
	port := listener.local.Port()
	other := slices.ContainsFunc(s.withPIDs(listener.pids), func(p *process) bool { return !p.isDesktop() })
	return port >= 6000 && port < 6064 && !other
}

// isSeen reports whether a user can see a display. Nobody sees an Xvfb that a session started,
// unless a VNC server shows it.
func (s *Scan) isSeen(display *socket) bool {
	servers := s.withPIDs(display.pids)
	if !slices.ContainsFunc(servers, (*process).isSessionsDisplay) {
		return true
	}
	return slices.ContainsFunc(s.network().connections, func(c connection) bool {
		return c.listener.heldBy(servers...) && slices.ContainsFunc(s.withPIDs(c.clients), screenSharers.has)
	})
}

// isSessionsDisplay reports whether p is an X server with no screen that a session started.
func (p *process) isSessionsDisplay() bool { return virtualDisplays.has(p) && p.marked().session != "" }
