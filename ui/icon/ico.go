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

// albumSize is the number of icons after which an Album prefers those that it has.
const albumSize = 400

// Album bounds the number of different icons shown, because on Windows systray keeps a handle and
// a temporary file for each one for good.
type Album map[glance.Icon]struct{}

// Pick gives the icon itself while there is room. After that it gives the nearest one already
// shown that has the same colours and marks and is within a quarter turn, if there is one.
func (a Album) Pick(want glance.Icon) glance.Icon {
	const reach = glance.RingSteps / 4
	best, nearest := want, reach+1
	if len(a) >= albumSize {
		for have := range a {
			apart := max(abs(have.Ring-want.Ring), abs(have.Tick-want.Tick), abs(have.Left-want.Left)*glance.RingSteps/glance.DiscSteps)
			if apart < nearest && marks(have) == marks(want) {
				best, nearest = have, apart
			}
		}
	}
	a[best] = struct{}{}
	return best
}

// marks is an icon without its measures.
func marks(gauge glance.Icon) glance.Icon {
	gauge.Ring, gauge.Tick, gauge.Left = min(gauge.Ring, 0), min(gauge.Tick, 0), 0
	return gauge
}

func abs(n int) int { return max(n, -n) }
