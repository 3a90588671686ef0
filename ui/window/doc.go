// Package window is Pitwall's window: a sidebar, and a file or a few for each tab.
// docs/architecture.md says how to add one.
//
// kit.Text shows text exactly as it is given. kit.Phrase is for Pitwall's own sentences, and kit.Markdown for what
// Claude or a reviewer wrote.
//
// Staying on top, the window's place and news of minimising are up to the desktop, and a tiling one may ignore them.
// On Linux the system's theme and file chooser come from the desktop's portal. Without one the theme is dark, and a
// plainer chooser opens inside the window.
package window
