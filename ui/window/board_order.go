package window

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// pointerParkedAfter is how long a pointer can lie still on the board before it no longer holds the
// rows. A pointer that was left there must not freeze their order for the afternoon.
const pointerParkedAfter = 30 * time.Second

// A place is a row of the board.
type place struct {
	session *state.Session
	// lane is where the row stands, which is not the session's own while the rows are held.
	lane state.Lane
}

// boardOrder puts the sessions in order of urgency, and holds them still while the pointer is on them.
//
// While it holds, each row keeps its place and its lane, though what it shows goes on changing. A
// session that ends leaves its row behind, and a new one joins the end.
type boardOrder struct {
	zone    kit.Zone
	places  []place
	pointer fyne.Position
	movedAt time.Time
}

// holds reports whether the rows are to stay where they are.
func (o *boardOrder) holds(now time.Time) bool {
	at, inside := o.zone.Pointer()
	if at != o.pointer {
		o.pointer = at
		o.movedAt = now
	}
	return inside && now.Sub(o.movedAt) < pointerParkedAfter
}

func (o *boardOrder) arrange(snap *state.Snapshot, held bool) []place {
	if !held {
		o.places = nil
	}
	for i, p := range o.places {
		live := snap.Session(p.session.ID)
		if live == nil {
			live = &state.Session{ID: p.session.ID, Machine: p.session.Machine, Project: p.session.Project, Title: p.session.Title, State: state.Ended}
		}
		o.places[i].session = live
	}
	for _, live := range snap.Board() {
		if slices.ContainsFunc(o.places, func(p place) bool { return p.session.ID == live.ID }) {
			continue
		}
		lane := live.Lane()
		if len(o.places) > 0 {
			lane = max(lane, o.places[len(o.places)-1].lane)
		}
		o.places = append(o.places, place{live, lane})
	}
	return o.places
}
