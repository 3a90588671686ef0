package kit

import (
	"hash/fnv"
	"image"
	"image/color"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Frame is how long an avatar holds each picture. All of them move on together.
const Frame = 250 * time.Millisecond

const (
	spriteSize = 24
	// strides is the length of the working loop, and blinkEvery that of the loop with a blink.
	strides    = 4
	blinkEvery = 16
)

// pose is all that decides how an avatar looks.
type pose struct {
	role          state.Role
	state         state.AgentState
	coat, marking int
	stride        int
	blink         bool
}

var poses memo[pose, image.Image]

// Avatar is an agent's character, at twice its pixels. It moves while the agent runs.
func Avatar(agent state.Agent) Node { return avatar(agent, 2, agent.State == state.AgentRunning) }

// Portrait is an Avatar that keeps still, at that many times its pixels.
func Portrait(agent state.Agent, zoom int) Node { return avatar(agent, zoom, false) }

func avatar(agent state.Agent, zoom int, moves bool) Node {
	side := float32(spriteSize * zoom)
	return shape{side, side, func(s *surface, b box) {
		frame := -1
		if moves {
			frame = s.stage.animate()
		}
		p := poseOf(agent, frame)
		// A whole number of screen pixels for each of its own keeps them all one size.
		whole := float32(s.pixels(float32(zoom))*spriteSize) / s.stage.scale
		s.image(b.centre(whole, whole), poses.get(p, p.draw))
	}}
}

// poseOf gives the pose at a frame of the animation, or at rest for a frame below 0.
func poseOf(agent state.Agent, frame int) pose {
	hash := fnv.New32a()
	hash.Write([]byte(agent.ID))
	seed := int(hash.Sum32() >> 9)
	p := pose{role: agent.Role, state: agent.State, coat: seed % len(coats), marking: seed / len(coats) % len(markings)}
	if _, known := outfits[p.role]; !known {
		p.role = state.General
	}
	if frame >= 0 {
		frame += seed >> 8 // Out of step with the others.
		p.stride, p.blink = frame%strides, frame%blinkEvery == 0
	}
	return p
}

func (p pose) draw() image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, spriteSize, spriteSize))
	coat := coats[p.coat]
	put := func(down int, sprites ...sprite) {
		for _, s := range sprites {
			for y, row := range s.rows {
				for x, letter := range row {
					ink, known := inks[letter]
					if own, is := map[rune]uint32{'B': coat[0], 'S': coat[1], 'L': coat[2]}[letter]; is {
						ink, known = own, true
					}
					if known {
						picture.SetNRGBA(s.x+x, s.y+y+down, rgb(ink))
					}
				}
			}
		}
	}
	outfit, marking := outfits[p.role], markings[p.marking]
	switch p.state {
	case state.AgentDone:
		put(0, feet, body, marking, cheeks, faceGlad, armUp, outfit.hat, flag, hand)
	case state.AgentFailed:
		for i := range coat {
			coat[i] = blend(coat[i], 0xaab0bb)
		}
		outfit.hat.x--
		put(1, body, marking, faceDazed, armDown, outfit.hat, sweat)
	case state.AgentStopped:
		put(1, body, marking, cheeks, faceAsleep, outfit.hat)
		picture = outlined(picture)
		put(0, snore) // An outline would clog so small a letter.
		return picture
	default:
		face, bounce := faceAwake, -(p.stride % 2)
		if p.blink {
			face = faceBlink
		} else if p.stride >= 2 {
			face = faceKeen
		}
		put(0, [strides]sprite{feet, leftStep, feet, rightStep}[p.stride])
		put(bounce, body, marking, cheeks, face, [strides]sprite{armDown, armDown, armDown, armUp}[p.stride], outfit.hat)
		put([strides]int{0, -2, 1, -1}[p.stride], outfit.tool, hand)
	}
	return outlined(picture)
}

func blend(a, b uint32) uint32 { return a&0xfefefe>>1 + b&0xfefefe>>1 }

// outlined edges a picture with a dark form of the colour beside each edge.
func outlined(picture *image.NRGBA) *image.NRGBA {
	edged := image.NewNRGBA(picture.Rect)
	for y := range spriteSize {
		for x := range spriteSize {
			c := picture.NRGBAAt(x, y)
			for _, step := range []image.Point{{0, 1}, {1, 0}, {-1, 0}, {0, -1}} {
				if beside := picture.NRGBAAt(x+step.X, y+step.Y); c.A == 0 && beside.A != 0 {
					c = color.NRGBA{beside.R/3 + 20, beside.G/3 + 12, beside.B/3 + 22, 0xff}
				}
			}
			edged.Set(x, y, c)
		}
	}
	return edged
}

// animate gives the current frame, and books the next. So the clock runs only while something
// that moves is in view.
func (st *Stage) animate() int {
	if !st.booked {
		st.booked = true
		st.NextFrame(func() {
			st.booked = false
			st.frame++
		})
	}
	return st.frame
}
