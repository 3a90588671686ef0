//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/draw"
)

// Wayland tells no program where a menu is or what it says, so these read the screen as a user does.

// enlargement makes a menu's letters big enough for tesseract.
const enlargement = 2

// A word is one that was read on the screen, with the place of its middle.
type word struct {
	text string
	at   image.Point
}

func (s *screen) capture() image.Image {
	s.w.t.Helper()
	picture, err := png.Decode(strings.NewReader(s.w.run("env", s.display, "import", "-silent", "-window", "root", "-quality", "10", "png24:-")))
	must(s.w.t, err)
	return picture
}

// read gives the dark words on the screen, or else the light ones, line by line.
func (s *screen) read(light bool) (words []word) {
	s.w.t.Helper()
	small := image.NewGray(image.Rect(0, 0, screenWidth, screenHeight))
	draw.Draw(small, small.Rect, s.capture(), image.Point{}, draw.Src)
	for i := 0; light && i < len(small.Pix); i++ {
		small.Pix[i] = 255 - small.Pix[i]
	}
	large := image.NewGray(image.Rectangle{Max: small.Rect.Max.Mul(enlargement)})
	draw.CatmullRom.Scale(large, large.Rect, small, small.Rect, draw.Src, nil)
	// These ask for scattered text, and for a threshold that follows the background.
	cmd := s.w.command("env", "OMP_THREAD_LIMIT=1", "tesseract", "-", "-", "--psm", "11", "--dpi", "192",
		"-c", "tessedit_do_invert=0", "-c", "thresholding_method=2", "tsv")
	cmd.Stdin = bytes.NewReader(append(fmt.Appendf(nil, "P5 %d %d 255\n", large.Rect.Dx(), large.Rect.Dy()), large.Pix...))
	table, err := cmd.Output()
	must(s.w.t, err)
	for line := range strings.Lines(string(table)) {
		// The last six columns are left, top, width, height, confidence and text.
		if columns := strings.Fields(line); len(columns) == 12 && columns[0] != "level" {
			number := func(i int) int { n, _ := strconv.Atoi(columns[i]); return n }
			middle := image.Pt(number(6)+number(8)/2, number(7)+number(9)/2)
			words = append(words, word{columns[11], middle.Div(enlargement)})
		}
	}
	return words
}

// locate finds the last place where the words of a phrase follow each other. Gaps do not count.
func locate(words []word, phrase string) (at image.Point, found bool) {
	var text string
	var places []image.Point
	for _, w := range words {
		text += w.text
		places = append(places, slices.Repeat([]image.Point{w.at}, len(w.text))...)
	}
	if start := strings.LastIndex(text, strings.ReplaceAll(phrase, " ", "")); start >= 0 {
		return places[start], true
	}
	return at, false
}

// sees waits until all the phrases are on the screen together, and gives the place of the first.
func (s *screen) sees(phrases ...string) (at image.Point) {
	s.w.t.Helper()
	eventually(s.w.t, fmt.Sprintf("%q on the screen", phrases), func() bool {
		words := s.read(s.lightText)
		if slices.ContainsFunc(phrases, func(phrase string) bool { return !holds(words, phrase) }) {
			s.lightText = !s.lightText
			return false
		}
		at, _ = locate(words, phrases[0])
		return true
	})
	return at
}

// lacks waits until a phrase has left the screen.
func (s *screen) lacks(phrase string) {
	s.w.t.Helper()
	eventually(s.w.t, fmt.Sprintf("%q to leave the screen", phrase), func() bool {
		return !holds(s.read(s.lightText), phrase) && !holds(s.read(!s.lightText), phrase)
	})
}

func holds(words []word, phrase string) bool {
	_, found := locate(words, phrase)
	return found
}

// clickOn clicks a phrase once it is on the screen.
func (s *screen) clickOn(phrase string) {
	s.w.t.Helper()
	at := s.sees(phrase)
	s.click(at.X, at.Y, 1)
}

// findIcon waits for the orange ring of a plan that is over pace, in a panel at the top or the bottom.
func (s *screen) findIcon() (at image.Point) {
	s.w.t.Helper()
	const topPanel, bottomPanel = 30, 50
	eventually(s.w.t, "the icon's orange ring in the panel", func() bool {
		picture := s.capture()
		var ring image.Rectangle
		for y := range screenHeight {
			for x := screenWidth / 2; x < screenWidth && (y < topPanel || y >= screenHeight-bottomPanel); x++ {
				r, g, b, _ := picture.At(x, y).RGBA()
				if r>>8 > 0xf0 && g>>12 == 0x8 && b>>8 > 0x40 && b>>8 < 0x60 {
					ring = ring.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		at = ring.Min.Add(ring.Max).Div(2)
		return ring.Dy() > 10 && ring.Dy() < 40 && ring.Dx() < 40
	})
	return at
}
