package tray

import "fyne.io/systray"

// systrayMenu is the tray's menu, and systrayItem one of its items.
type (
	systrayMenu struct{}
	systrayItem struct{ *systray.MenuItem }
)

func (systrayMenu) add(clicked func()) item { return listen(systray.AddMenuItem("", ""), clicked) }
func (systrayMenu) divide()                 { systray.AddSeparator() }

func (i systrayItem) add(clicked func()) item { return listen(i.AddSubMenuItem("", ""), clicked) }
func (i systrayItem) divide()                 { i.AddSeparator() }
func (i systrayItem) hide()                   { i.Hide() }
func (i systrayItem) remove()                 { i.Remove() }
func (i systrayItem) show()                   { i.Show() }
func (i systrayItem) name(label string)       { i.SetTitle(escapeLabel(label)) }

// listen waits for an item's clicks, which systray drops when nothing does.
func listen(native *systray.MenuItem, clicked func()) item {
	go func() {
		for range native.ClickedCh {
			clicked()
		}
	}()
	return systrayItem{native}
}
