package tray

import (
	"fyne.io/systray"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/ui/icon"
)

func (systrayIcon) setIcon(gauge glance.Icon) {
	picture := icon.PNG(gauge, icon.Style{Size: 32, Template: true})
	systray.SetTemplateIcon(picture, picture)
}

func (systrayIcon) setTitle(text string)   { systray.SetTitle(text) }
func (systrayIcon) setTooltip(text string) { systray.SetTooltip(text) }
func escapeLabel(label string) string      { return label }
