// Package icon draws the tray's gauge.
//
// The gauge is a ring that fills as the plan's limit is used, with a tick for the time that has
// passed, around a disc that shows the prompt cache. It is defined as a function from a point to an
// ink, so one definition serves every size, in colour or as a template.
package icon

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Style is how a platform wants its icon.
type Style struct {
	Size int
	// Template draws in black and transparency alone, for macOS to colour like its menu bar.
	Template bool
}

// An ink is what a part of the gauge is drawn with.
type ink int

const (
	empty ink = iota
	plate
	track
	blank
	calm
	hot
	calmDim
	hotDim
	tick
	warm
	spent
	expiring
	cold
	badge
)

// The gauge lies on a dark plate of its own, since a panel does not say what colour it is.
// Blue against orange holds for every common colour blindness, and shape says the same.
var (
	colours = [...]color.NRGBA{
		plate: {0x16, 0x18, 0x1d, 0xff}, track: {0x4e, 0x53, 0x60, 0xff}, blank: {0xd0, 0xd4, 0xdc, 0xff},
		calm: {0x5c, 0xb8, 0xff, 0xff}, hot: {0xff, 0x84, 0x4f, 0xff},
		calmDim: {0x6b, 0x8c, 0xab, 0xff}, hotDim: {0xa8, 0x7a, 0x66, 0xff},
		tick: {0xff, 0xff, 0xff, 0xff}, warm: {0xf4, 0xf1, 0xea, 0xff}, spent: {0x32, 0x36, 0x40, 0xff},
		expiring: {0xff, 0xc4, 0x2e, 0xff}, cold: {0xa5, 0xc4, 0xdd, 0xff},
		badge: {0xff, 0x3d, 0x6e, 0xff},
	}
	// templateAlphas take the place of the colours in a template.
	templateAlphas = [...]uint8{
		track: 0x48, blank: 0xe0, calm: 0xff, hot: 0xff, calmDim: 0x98, hotDim: 0x98,
		tick: 0xff, warm: 0xff, spent: 0x30, expiring: 0xff, cold: 0xb0, badge: 0xff,
	}
)

// Radii and widths, where the icon's own radius is 1. They are whole pixels of the smallest icon, which
// is 16 across, so that its edges are sharp.
const (
	smallPixel  = 1.0 / 8
	ringInner   = 5 * smallPixel
	discRadius  = 4 * smallPixel
	tickWidth   = 2 * smallPixel
	tickGap     = 0.75 * smallPixel
	badgeRadius = 2.5 * smallPixel
	badgeAt     = 1 - badgeRadius
)

// samples is the number of points looked at along each side of a pixel.
const samples = 3

// Draw paints the gauge.
func Draw(gauge glance.Icon, style Style) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, style.Size, style.Size))
	for y := range style.Size {
		for x := range style.Size {
			img.SetNRGBA(x, y, pixel(gauge, style, x, y))
		}
	}
	return img
}

// pixel averages the gauge over a grid of points in one pixel, which smooths its edges.
func pixel(gauge glance.Icon, style Style, x, y int) color.NRGBA {
	// coordinate runs from -1 to 1 across the icon.
	coordinate := func(pixel, sample int) float64 {
		withinPixel := (float64(sample) + 0.5) / samples
		return (float64(pixel)+withinPixel)/float64(style.Size)*2 - 1
	}
	var red, green, blue, coverage int
	for i := range samples * samples {
		at := inkAt(gauge, coordinate(x, i%samples), coordinate(y, i/samples))
		c := colours[at]
		if style.Template {
			c = color.NRGBA{A: templateAlphas[at]}
		}
		red += int(c.R) * int(c.A)
		green += int(c.G) * int(c.A)
		blue += int(c.B) * int(c.A)
		coverage += int(c.A)
	}
	alpha := uint8(coverage / (samples * samples))
	if alpha == 0 {
		return color.NRGBA{}
	}
	return color.NRGBA{R: uint8(red / coverage), G: uint8(green / coverage), B: uint8(blue / coverage), A: alpha}
}

// PNG is Draw, encoded. It is not compressed, which would take a megabyte of tables.
func PNG(gauge glance.Icon, style Style) []byte {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	_ = encoder.Encode(&file, Draw(gauge, style)) // A buffer takes any write.
	return file.Bytes()
}

// inkAt is the gauge as a function of the plane, with y running down.
func inkAt(gauge glance.Icon, x, y float64) ink {
	if gauge.Badge {
		r := math.Hypot(x-badgeAt, y+badgeAt)
		switch {
		case r < badgeRadius:
			return badge
		case r < badgeRadius+smallPixel && math.Hypot(x, y) < 1:
			return plate
		}
	}
	r := math.Sqrt(x*x + y*y)
	if r > 1 {
		return empty
	}
	// turn runs clockwise from 0 at the top to 1.
	turn := 0.5 - math.Atan2(x, y)/(2*math.Pi)
	if r < discRadius {
		return discInk(gauge, x, y, r, turn)
	}
	if gauge.Tick != glance.Unknown {
		turnsFromTick := math.Remainder(turn-float64(gauge.Tick)/glance.RingSteps, 1)
		// apart is the distance from the tick, along the circle.
		apart := math.Abs(turnsFromTick) * 2 * math.Pi * r
		switch {
		case apart < tickWidth/2 && r > ringInner:
			return tick
		case apart < tickWidth/2+tickGap:
			return plate
		}
	}
	switch {
	case r < ringInner:
		return plate
	case gauge.Ring == glance.Unknown: // A thin line, since an empty track would say that nothing is used.
		if math.Abs(r-(1+ringInner)/2) > 0.6*smallPixel {
			return plate
		}
		return blank
	case turn*glance.RingSteps >= float64(gauge.Ring):
		return track
	case gauge.Hot && gauge.Dim:
		return hotDim
	case gauge.Hot:
		return hot
	case gauge.Dim:
		return calmDim
	default:
		return calm
	}
}

// discInk draws a warm cache as a pie that shrinks clockwise, an expiring one as an exclamation
// mark, a cold one as an empty outline, and no cache as a dot.
func discInk(gauge glance.Icon, x, y, r, turn float64) ink {
	switch gauge.Cache {
	case state.CacheWarm:
		if (1-turn)*glance.DiscSteps <= float64(gauge.Left) {
			return warm
		}
		return spent
	case state.CacheExpiring:
		// The mark is cut out of the disc: an upright bar, with a gap above its dot.
		inBar := math.Abs(x) <= smallPixel && math.Abs(y) <= 3*smallPixel
		inGap := y > smallPixel && y < 2*smallPixel
		if !inBar || inGap {
			return expiring
		}
	case state.CacheCold:
		if r > discRadius-1.25*smallPixel {
			return cold
		}
	default:
		if r < 0.17 {
			return blank
		}
	}
	return plate
}
