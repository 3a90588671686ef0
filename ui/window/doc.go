// Package window is Pitwall's window: a sidebar, and a file or a few for each tab.
//
// It is drawn with package kit, and uses none of Fyne's widgets directly: each of those holds state that would have
// to be kept in step with the Snapshot, and their minimum sizes let long text widen the window. kit.Text shows text
// exactly as it is given. kit.Phrase is for Pitwall's own sentences, and kit.Markdown for what Claude or a reviewer
// wrote.
//
// Staying on top, the window's place and news of minimising are up to the desktop, and a tiling one may ignore
// them. On Linux the system's theme and file chooser come from the desktop's portal. Without one the theme is dark,
// and a plainer chooser opens inside the window.
//
// # Adding a tab
//
// Declare its id, title and place in monitor/state/tab.go. The sidebar, its digit key, `pitwall open` and /pitwall
// all follow from that line. Then give it a file here:
//
//	type toolsTab struct {
//		w      *Window
//		detail query[state.SessionRef, state.SessionDetail]
//	}
//
//	func init() { registerTab(state.TabTools, func(w *Window) tab { return &toolsTab{w: w} }) }
//
//	func (t *toolsTab) icon() kit.Icon { return kit.IconSession }
//
//	func (t *toolsTab) figure() (string, kit.Tone) { return "", kit.Muted }
//
//	func (t *toolsTab) draw() kit.Node {
//		ref := state.SessionRef{Name: t.w.sessionID()}
//		if !t.detail.get(t.w, state.Detail, ref, t.w.every(5*time.Second)) {
//			return t.detail.pending("the session")
//		}
//		return countsCard("Tools", t.detail.value.Tools)
//	}
//
// draw runs after each Snapshot, answer and press, and once a second. A query runs off the UI thread, and is
// cancelled when it is no longer drawn. figure is the tab's number in the sidebar, and tab.go lists the optional
// methods. Test the tab with this package's rig. With PITWALL_SHOTS=DIR, the tests save pictures of it: light, dark
// and small.
package window
