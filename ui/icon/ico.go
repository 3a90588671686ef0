package icon

import (
	"encoding/binary"

	"github.com/pitwall-tray/pitwall/monitor/glance"
)

// ICO is the gauge as a Windows icon file that holds one PNG.
func ICO(gauge glance.Icon, style Style) []byte {
	const headerSize = 22
	picture := PNG(gauge, style)
	side := byte(style.Size)
	// Reserved, type and count; then width, height, no palette, reserved, one plane and 32 bits.
	file := []byte{0, 0, 1, 0, 1, 0, side, side, 0, 0, 1, 0, 32, 0}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(picture)))
	file = binary.LittleEndian.AppendUint32(file, headerSize)
	return append(file, picture...)
}

// mostShown is the number of icons after which ShownIcons prefers those that it has.
const mostShown = 400

// ShownIcons is the set of icons that have been shown, and slows its growth. On Windows, systray keeps a
// handle and a temporary file for each different icon, and never frees them.
type ShownIcons map[glance.Icon]struct{}

// Pick gives the icon itself while there is room. After that it gives the nearest one already
// shown that has the same colours and marks and is within a quarter turn, if there is one.
func (shown ShownIcons) Pick(want glance.Icon) glance.Icon {
	const quarterTurn = glance.RingSteps / 4
	best := want
	bestDistance := quarterTurn + 1
	if len(shown) >= mostShown {
		for have := range shown {
			d := distance(have, want)
			if d < bestDistance && withoutAmounts(have) == withoutAmounts(want) {
				best = have
				bestDistance = d
			}
		}
	}
	shown[best] = struct{}{}
	return best
}

// distance is the largest difference between the amounts that two icons show, in steps of the ring.
func distance(a, b glance.Icon) int {
	ring := abs(a.Ring - b.Ring)
	tick := abs(a.Tick - b.Tick)
	disc := abs(a.Left-b.Left) * glance.RingSteps / glance.DiscSteps
	return max(ring, tick, disc)
}

// withoutAmounts sets an icon's amounts to zero. One that is glance.Unknown is negative, and stays.
func withoutAmounts(gauge glance.Icon) glance.Icon {
	gauge.Ring = min(gauge.Ring, 0)
	gauge.Tick = min(gauge.Tick, 0)
	gauge.Left = 0
	return gauge
}

func abs(n int) int { return max(n, -n) }
