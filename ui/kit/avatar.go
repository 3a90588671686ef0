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
		// Each pixel of the sprite gets a whole number of the screen's, so that all are the same size.
		whole := float32(s.pixels(float32(zoom))*spriteSize) / s.stage.scale
		s.image(b.centre(whole, whole), poses.get(p, p.draw))
	}}
}

// poseOf gives the pose at a frame of the animation, or at rest for a frame below 0.
func poseOf(agent state.Agent, frame int) pose {
	hash := fnv.New32a()
	hash.Write([]byte(agent.ID))
	seed := int(hash.Sum32() >> 9)
	p := pose{
		role:    agent.Role,
		state:   agent.State,
		coat:    seed % len(coats),
		marking: seed / len(coats) % len(markings),
	}
	if _, known := outfits[p.role]; !known {
		p.role = state.General
	}
	if frame >= 0 {
		frame += seed >> 8 // This puts it out of step with other agents.
		p.stride = frame % strides
		p.blink = frame%blinkEvery == 0
	}
	return p
}

// workLoop is what moves in each stride of a running agent. The offsets are in pixels.
var workLoop = [strides]struct {
	feet, arm          sprite
	bodyDown, toolDown int
}{
	{feet: feet, arm: armDown},
	{feet: leftStep, arm: armDown, bodyDown: -1, toolDown: -2},
	{feet: feet, arm: armDown, toolDown: 1},
	{feet: rightStep, arm: armUp, bodyDown: -1, toolDown: -1},
}

func (p pose) draw() image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, spriteSize, spriteSize))
	coat := coats[p.coat]
	put := func(down int, sprites ...sprite) {
		for _, s := range sprites {
			s.draw(picture, down, coat)
		}
	}
	outfit := outfits[p.role]
	marking := markings[p.marking]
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
		face := faceAwake
		if p.blink {
			face = faceBlink
		} else if p.stride >= 2 {
			face = faceKeen
		}
		step := workLoop[p.stride]
		put(0, step.feet)
		put(step.bodyDown, body, marking, cheeks, face, step.arm, outfit.hat)
		put(step.toolDown, outfit.tool, hand)
	}
	return outlined(picture)
}

// blend gives the colour halfway between two.
func blend(a, b uint32) uint32 {
	// Each channel loses its lowest bit first, which halving would shift into the next channel.
	const evenChannels = 0xfefefe
	return (a&evenChannels)/2 + (b&evenChannels)/2
}

// outlined edges a picture with a dark form of the colour beside each edge.
func outlined(picture *image.NRGBA) *image.NRGBA {
	edged := image.NewNRGBA(picture.Rect)
	for y := range spriteSize {
		for x := range spriteSize {
			c := picture.NRGBAAt(x, y)
			for _, step := range []image.Point{{0, 1}, {1, 0}, {-1, 0}, {0, -1}} {
				beside := picture.NRGBAAt(x+step.X, y+step.Y)
				if c.A == 0 && beside.A != 0 {
					c = color.NRGBA{beside.R/3 + 20, beside.G/3 + 12, beside.B/3 + 22, 0xff}
				}
			}
			edged.Set(x, y, c)
		}
	}
	return edged
}

// animate gives the current frame, and asks for the next. So the clock runs only while something
// that moves is in view.
func (st *Stage) animate() int {
	if !st.frameRequested {
		st.frameRequested = true
		st.NextFrame(func() {
			st.frameRequested = false
			st.frame++
		})
	}
	return st.frame
}
