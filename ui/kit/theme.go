package kit

import (
	"image/color"

	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Tone is a colour by its meaning. Each has a light and a dark form.
type Tone int

// The tones. Those down to Teal are readable as text on any surface.
const (
	Plain Tone = iota
	Muted
	Accent
	Good
	Warn
	Bad
	Blue
	Purple
	Teal

	Faint
	Page
	Side
	Paper
	Border
	Track
	brand
	onBrand
)

var tones = [...][2]uint32{
	Plain:   {0x1f1e1d, 0xf0eee9},
	Muted:   {0x6b6963, 0xa5a29a},
	Accent:  {0xb44e2c, 0xe88f70},
	Good:    {0x1f7a4a, 0x62c48d},
	Warn:    {0xa85a00, 0xf0a050},
	Bad:     {0xc02f36, 0xf47f80},
	Blue:    {0x2b63c2, 0x82aef5},
	Purple:  {0x7a4bc4, 0xb99af2},
	Teal:    {0x0e7480, 0x5cc5cf},
	Faint:   {0xa3a098, 0x716e68},
	Page:    {0xf8f7f3, 0x1c1b1a},
	Side:    {0xefede7, 0x151413},
	Paper:   {0xffffff, 0x262523},
	Border:  {0xe4e1d9, 0x363431},
	Track:   {0xeae7e0, 0x3a3835},
	brand:   {0xd97757, 0xd97757},
	onBrand: {0x21100a, 0x21100a},
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// palette is the light or the dark column of tones.
type palette int

const (
	light palette = iota
	dark
)

func (p palette) color(t Tone) color.NRGBA { return rgb(tones[t][p]) }

// solid is the colour of a filled shape, where the accent need not be dark enough to read.
func (p palette) solid(t Tone) color.NRGBA {
	switch {
	case t == Accent:
		return p.color(brand)
	case t == Warn && p == light:
		return rgb(0xe08a1e)
	case t == Good && p == light:
		return rgb(0x35a067)
	default:
		return p.color(t)
	}
}

// translucent is a tone's solid colour at that alpha, as for a tint behind text.
func (p palette) translucent(t Tone, alpha uint8) color.NRGBA {
	c := p.solid(t)
	c.A = alpha
	return c
}

// Theme is "light", "dark", or anything else to follow the system.
type Theme string

func (t Theme) palette(system fyne.ThemeVariant) palette {
	switch {
	case t == "dark":
		return dark
	case t == "light":
		return light
	case system == theme.VariantDark:
		return dark
	default:
		return light
	}
}

func currentPalette() palette {
	settings := fyne.CurrentApp().Settings()
	chosen, _ := settings.Theme().(Theme)
	return chosen.palette(settings.ThemeVariant())
}

// Color gives Fyne's own widgets the kit's colours.
func (t Theme) Color(name fyne.ThemeColorName, system fyne.ThemeVariant) color.Color {
	p := t.palette(system)
	switch name {
	case theme.ColorNameBackground, theme.ColorNameInputBackground:
		return p.color(Page)
	case theme.ColorNameOverlayBackground, theme.ColorNameMenuBackground:
		return p.color(Paper)
	case theme.ColorNameForeground:
		return p.color(Plain)
	case theme.ColorNamePlaceHolder, theme.ColorNameDisabled:
		return p.color(Muted)
	case theme.ColorNamePrimary:
		return p.color(brand)
	case theme.ColorNameHyperlink:
		return p.color(Accent)
	case theme.ColorNameFocus, theme.ColorNameSelection:
		return p.translucent(Accent, 0x50)
	case theme.ColorNameSeparator, theme.ColorNameInputBorder:
		return p.color(Border)
	case theme.ColorNameButton:
		return p.color(Track)
	case theme.ColorNameScrollBar:
		return p.translucent(Faint, 0x90)
	case theme.ColorNameShadow, theme.ColorNameScrollBarBackground:
		return color.Transparent
	}
	if p == dark {
		return theme.DefaultTheme().Color(name, theme.VariantDark)
	}
	return theme.DefaultTheme().Color(name, theme.VariantLight)
}

// Size gives the kit's type size and radii.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return bodySize
	case theme.SizeNameInnerPadding:
		return 6
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return controlRadius
	case theme.SizeNameScrollBar:
		return 8
	default:
		return theme.DefaultTheme().Size(name)
	}
}

// Font gives Fyne's bundled fonts, except for code.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return codeFont
	}
	return theme.DefaultTheme().Font(style)
}

// codeFont replaces Fyne's own, whose line is so tight that underscores and descenders are cut off.
var codeFont = fyne.NewStaticResource("LiberationMono-Regular.ttf", liberationmonoregular.TTF)

// Icon gives Fyne's bundled icons.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }
