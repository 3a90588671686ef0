package kit

import (
	"image"
	"image/color"
	"math"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
	fix "golang.org/x/image/math/fixed"
)

// Icon is an SVG path on a square of 24, drawn as a line. The status marks differ in shape,
// so that none depends on its colour.
type Icon string

const ring = "M3 12A9 9 0 0 1 21 12A9 9 0 0 1 3 12Z"

// The icons.
const (
	IconPass    Icon = ring + "M8 12.5L11 15.5L16 9"
	IconFail    Icon = ring + "M9 9L15 15M15 9L9 15"
	IconPending Icon = ring + "M12 7V12L15.5 14"
	IconSkipped Icon = ring + "M8 12H16"
	IconPause   Icon = ring + "M9.8 9V15M14.2 9V15"
	IconIdle    Icon = ring
	IconInfo    Icon = ring + "M12 11.5V16.5M12 7.8V8"
	IconAlert   Icon = "M12 3.5L21.5 20H2.5ZM12 10V13.5M12 16.8V17"
	IconCheck   Icon = "M5 12.5L10 17.5L19 7"
	IconClose   Icon = "M6 6L18 18M18 6L6 18"
	IconPlus    Icon = "M12 5V19M5 12H19"
	IconDown    Icon = "M6 9L12 15L18 9"
	IconUp      Icon = "M6 15L12 9L18 15"
	IconRight   Icon = "M9 6L15 12L9 18"
	IconLeft    Icon = "M15 6L9 12L15 18"
	IconNested  Icon = "M6 3V11A4 4 0 0 0 10 15H20"
	IconCopy    Icon = "M9 9H20V20H9ZM5 15H4V4H15V5"
	IconOpen    Icon = "M14 4H20V10M20 4L11 13M18 15V20H4V6H9"
	IconSave    Icon = "M12 4V15M7 10.5L12 15.5L17 10.5M4 17V20H20V17"
	IconRefresh Icon = "M20 12A8 8 0 1 1 17.5 6.2L20 8.5M20 3.5V8.5H15"
	IconFolder  Icon = "M3 5H9.5L12 8H21V19H3Z"
	IconFile    Icon = "M5 3H14L19 8V21H5ZM13.5 3.5V8.5H18.5"
	IconComment Icon = "M4 4H20V16H10L6 20V16H4Z"
	IconBranch  Icon = "M7 3V15M4 18A3 3 0 0 1 10 18A3 3 0 0 1 4 18ZM15 6A3 3 0 0 1 21 6A3 3 0 0 1 15 6ZM18 9C18 15 15 18 10 18"
	IconBell    Icon = "M4 17H20L18 14V10A6 6 0 0 0 6 10V14ZM10 20.5H14"
	IconMuted   Icon = IconBell + "M3 3L21 21"
	IconFlame   Icon = "M12 3C13 8 18.5 9.5 18.5 14.5A6.5 6.5 0 0 1 5.5 14.5C5.5 12.5 6.5 11 7.5 10C8 11.5 9 12 9.5 12C9 8 10 5 12 3Z"
	IconSnow    Icon = "M12 3V21M4.2 7.5L19.8 16.5M4.2 16.5L19.8 7.5M9.5 4L12 6.5L14.5 4M9.5 20L12 17.5L14.5 20"
	IconPulse   Icon = "M3 12H7L10 5L14 19L17 12H21"
	IconMachine Icon = "M4 4H20V10.5H4ZM4 13.5H20V20H4ZM7.5 7.2V7.3M7.5 16.7V16.8"
	IconPlug    Icon = "M9 3V8M15 3V8M6 8H18V11A6 6 0 0 1 6 11ZM12 17V21"

	IconOverview Icon = "M4.5 19A9.5 9.5 0 1 1 19.5 19M12 14L16 9"
	IconSession  Icon = "M3 4.5H21V19.5H3ZM7 9.5L10 12L7 14.5M13 15H17"
	IconAgents   Icon = "M4 8H20V20H4ZM12 8V4H9M9 13V15M15 13V15"
	IconMemory   Icon = "M12 6.5C10 4.5 6 4.5 3 5V18.5C6 18 10 18 12 20C14 18 18 18 21 18.5V5C18 4.5 14 4.5 12 6.5V20"
	IconSystem   Icon = "M6 6H18V18H6ZM10 2.5V6M14 2.5V6M10 18V21.5M14 18V21.5M2.5 10H6M2.5 14H6M18 10H21.5M18 14H21.5"
	IconUsage    Icon = "M5 20V13M12 20V4M19 20V9"
	IconAudit    Icon = "M4 10.5A6.5 6.5 0 0 1 17 10.5A6.5 6.5 0 0 1 4 10.5ZM15.5 15.5L20.5 20.5"
	IconSettings Icon = "M3 7H12M18 7H21M12 7A3 3 0 0 1 18 7A3 3 0 0 1 12 7ZM3 17H6M12 17H21M6 17A3 3 0 0 1 12 17A3 3 0 0 1 6 17Z"
)

const iconSize = 16

// Mark is an icon at the size of text.
func Mark(icon Icon, tone Tone) Node {
	return shape{iconSize, iconSize, func(s *surface, b box) {
		s.icon(b.leading(iconSize, iconSize), icon, s.color(tone))
	}}
}

// iconKey is all that decides how an icon looks.
type iconKey struct {
	icon   Icon
	pixels int
	color  color.NRGBA
}

var icons memo[iconKey, image.Image]

func (s *surface) icon(b box, icon Icon, c color.NRGBA) {
	pixels := s.pixels(b.w)
	s.image(b, icons.get(iconKey{icon, pixels, c}, func() image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, pixels, pixels))
		var cursor oksvg.PathCursor
		if err := cursor.CompilePath(string(icon)); err != nil {
			panic(err) // Icons are constants.
		}
		scale := float64(pixels) / 24
		stroke(picture, cursor.Path, rasterx.Identity.Scale(scale, scale), 2*scale, c)
		return picture
	}))
}

func (s *surface) pixels(length float32) int {
	return max(int(math.Round(float64(length*s.stage.scale))), 1)
}

func scanner(picture *image.RGBA) (w, h int, _ rasterx.Scanner) {
	size := picture.Bounds().Size()
	return size.X, size.Y, rasterx.NewScannerGV(size.X, size.Y, picture, picture.Bounds())
}

func stroke(picture *image.RGBA, path rasterx.Path, transform rasterx.Matrix2D, width float64, c color.NRGBA) {
	pen := rasterx.NewStroker(scanner(picture))
	pen.SetStroke(fix.Int26_6(width*64), 4<<6, rasterx.RoundCap, rasterx.RoundCap, rasterx.RoundGap, rasterx.Round)
	pen.SetColor(c)
	path.AddTo(&rasterx.MatrixAdder{Adder: pen, M: transform})
	pen.Draw()
}
