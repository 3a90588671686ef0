package icon

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var plain = glance.Icon{Ring: 12, Tick: 16, Cache: state.CacheWarm, Left: 9}

func TestStatesDifferAt16PixelsWithoutColour(t *testing.T) {
	states := map[string]func(*glance.Icon){
		"plain":     func(*glance.Icon) {},
		"over pace": func(g *glance.Icon) { g.Ring, g.Hot = 22, true },
		"stale":     func(g *glance.Icon) { g.Dim = true },
		"unknown":   func(g *glance.Icon) { g.Ring, g.Tick = glance.Unknown, glance.Unknown },
		"unused":    func(g *glance.Icon) { g.Ring, g.Tick = 0, glance.Unknown },
		"drained":   func(g *glance.Icon) { g.Left = 3 },
		"expiring":  func(g *glance.Icon) { g.Cache = state.CacheExpiring },
		"cold":      func(g *glance.Icon) { g.Cache = state.CacheCold },
		"no cache":  func(g *glance.Icon) { g.Cache = state.CacheNone },
		"needs you": func(g *glance.Icon) { g.Badge = true },
	}
	for _, style := range []Style{{Size: 16}, {Size: 16, Template: true}} {
		greys := map[string][]int{}
		for name, change := range states {
			gauge := plain
			change(&gauge)
			img := Draw(gauge, style)
			for i := range 16 * 16 {
				pixel := img.NRGBAAt(i%16, i/16)
				grey := color.GrayModel.Convert(pixel).(color.Gray).Y //nolint:errcheck // The model gives nothing else.
				if style.Template {
					grey = pixel.A
				}
				greys[name] = append(greys[name], int(grey))
			}
		}
		for a := range greys {
			for b := range greys {
				differing := 0
				for i := range greys[a] {
					if abs(greys[a][i]-greys[b][i]) > 24 {
						differing++
					}
				}
				if a < b && differing < 8 {
					t.Errorf("%+v: %s and %s differ in only %d pixels, want at least 8", style, a, b, differing)
				}
			}
		}
	}
}

func TestICOPointsAtItsPicture(t *testing.T) {
	file := ICO(plain, Style{Size: 32})
	size, offset := binary.LittleEndian.Uint32(file[14:]), binary.LittleEndian.Uint32(file[18:])
	img, err := png.Decode(bytes.NewReader(file[offset:]))
	if err != nil || img.Bounds().Dx() != int(file[6]) || int(offset+size) != len(file) {
		t.Errorf("%v, with %d bytes at %d of %d, want a picture that reaches the end of the file", err, size, offset, len(file))
	}
}

// Windows never frees an icon, so months of changes must not use up its handles.
func TestShownIconsStopGrowingAndKeepTheMarks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shown := ShownIcons{}
	for range 20_000 {
		want := glance.Icon{
			Ring: random.IntN(glance.RingSteps + 1), Tick: random.IntN(glance.RingSteps + 1),
			Hot: random.IntN(2) == 0, Dim: random.IntN(2) == 0, Badge: random.IntN(2) == 0,
			Cache: []state.CachePhase{state.CacheNone, state.CacheWarm, state.CacheExpiring, state.CacheCold}[random.IntN(4)],
		}
		if want.Cache == state.CacheWarm {
			want.Left = 1 + random.IntN(glance.DiscSteps)
		}
		if got := shown.Pick(want); withoutAmounts(got) != withoutAmounts(want) {
			t.Fatalf("got %+v for %+v", got, want)
		}
	}
	if len(shown) > 1000 {
		t.Errorf("it holds %d icons, want at most 1000", len(shown))
	}
}

func BenchmarkPNG(b *testing.B) {
	for b.Loop() {
		PNG(plain, Style{Size: 64})
	}
}
