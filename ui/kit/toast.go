package kit

import "time"

type toast struct {
	text   string
	failed bool
	until  time.Time
}

// Toast shows a short message for a few seconds.
func (st *Stage) Toast(text string) { st.showToast(text, false) }

// ToastError shows what went wrong, for longer.
func (st *Stage) ToastError(text string) { st.showToast(text, true) }

func (st *Stage) showToast(text string, failed bool) {
	duration := 2*time.Second + time.Duration(len(text))*50*time.Millisecond
	if failed {
		duration *= 2
	}
	st.toast = toast{text, failed, time.Now().Add(duration)}
	st.Repaint()
}

// Expire takes down a toast that has had its time.
func (st *Stage) Expire(now time.Time) {
	if now.After(st.toast.until) {
		st.toast = toast{}
	}
}

func (t toast) over(page Node) Node {
	message := Pad(14, 9, Row(If(t.failed, Mark(IconAlert, Page)), Phrase(t.text).Tone(Page).Lines(6)))
	return painted{page, func(s *surface, b box) {
		page.paint(s, b)
		w := min(message.width(), 520, b.w-2*Gap)
		at := b.centre(w, message.height(w))
		at.y = b.h - at.h - 20
		if t.failed {
			s.fill(at, cardRadius, s.color(Bad))
		} else {
			s.fill(at, cardRadius, s.color(Plain))
		}
		s.paintInButton(message, at)
	}}
}
