//go:build !linux

package tray

import "fyne.io/systray"

// systrayIcon is the icon on macOS and Windows. What differs between them is in each one's file.
type systrayIcon struct{}

func (systrayIcon) menu() nativeMenu { return systrayMenu{} }

// flush has nothing to do, since each change shows at once.
func (systrayIcon) flush() {}

// systrayMenu is the tray's menu, and systrayItem one of its items.
type (
	systrayMenu struct{}
	systrayItem struct{ *systray.MenuItem }
)

func (systrayMenu) add(clicked func()) nativeItem {
	return listen(systray.AddMenuItem("", ""), clicked)
}
func (systrayMenu) addSeparator() { systray.AddSeparator() }

func (i systrayItem) add(clicked func()) nativeItem { return listen(i.AddSubMenuItem("", ""), clicked) }
func (i systrayItem) addSeparator()                 { i.AddSeparator() }
func (i systrayItem) remove()                       { i.Remove() }
func (i systrayItem) hide()                         { i.Hide() }
func (i systrayItem) show()                         { i.Show() }
func (i systrayItem) setLabel(label string)         { i.SetTitle(escapeLabel(label)) }

// listen receives an item's clicks for as long as it exists. systray drops a click that nobody waits for.
func listen(native *systray.MenuItem, clicked func()) nativeItem {
	go func() {
		for range native.ClickedCh {
			clicked()
		}
	}()
	return systrayItem{native}
}
