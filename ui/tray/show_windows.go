package tray

import (
	"strings"

	"fyne.io/systray"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/icon"
)

var shown = icon.ShownIcons{}

// onOpen has open called for a left click.
func onOpen(open func()) { systray.SetOnTapped(open) }

func (systrayIcon) setIcon(gauge glance.Icon) {
	systray.SetIcon(icon.ICO(shown.Pick(gauge), icon.Style{Size: 32}))
}

// setTitle does nothing: Windows shows no text beside an icon.
func (systrayIcon) setTitle(string) {}

// setTooltip leaves room for the zero that ends the text, which systray would cut off.
func (systrayIcon) setTooltip(text string) { systray.SetTooltip(words.Cut(text, 127)) }

// escapeLabel keeps an ampersand from marking a shortcut.
func escapeLabel(label string) string { return strings.ReplaceAll(label, "&", "&&") }
