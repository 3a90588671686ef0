package alert

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	mostRecent = 50
	recentFor  = 24 * time.Hour
)

// A journal is the alerts that were sent or held back lately, oldest first. Their words may quote a
// transcript, so it is never saved.
type journal []journalEntry

type journalEntry struct {
	Alert
	at time.Time
	// paused is set for one that a pause has held back, and that has not been sent since.
	paused bool
}

// sent notes an alert, in place of the entry from when it was held back.
func (j *journal) sent(a Alert, now time.Time) {
	*j = slices.DeleteFunc(*j, func(e journalEntry) bool { return e.Key == a.Key })
	*j = append(*j, journalEntry{Alert: a, at: now})
}

// heldBack notes an alert once, however long the pause lasts.
func (j *journal) heldBack(a Alert, now time.Time) {
	if !slices.ContainsFunc(*j, func(e journalEntry) bool { return e.Key == a.Key }) {
		*j = append(*j, journalEntry{Alert: a, at: now, paused: true})
	}
}

func (j *journal) reword(a Alert) {
	if at := slices.IndexFunc(*j, func(e journalEntry) bool { return e.Key == a.Key }); at >= 0 {
		(*j)[at].Body = a.Body
	}
}

// trim drops what is too old or too much, unless it still holds.
func (j *journal) trim(holds map[string]bool, now time.Time) {
	excess := len(*j) - mostRecent
	*j = slices.DeleteFunc(*j, func(e journalEntry) bool {
		drop := !holds[e.Key] && (excess > 0 || now.Sub(e.at) > recentFor)
		if drop {
			excess--
		}
		return drop
	})
}

// Recent lists the alerts of the last day, newest first. One that still holds has its buttons as they
// are now. One that does not keeps only the way to its terminal, while its session lives.
func (d *Dispatcher) Recent(holding []Alert, isLive func(session string) bool) (recent []state.RecentAlert) {
	for _, e := range slices.Backward(d.journal) {
		entry := state.RecentAlert{Key: e.Key, At: e.at, Title: e.Title, Body: e.Body, Paused: e.paused, View: e.View}
		if at := slices.IndexFunc(holding, func(a Alert) bool { return a.Key == e.Key }); at >= 0 {
			entry.Pressing = e.Urgent || e.Headline
			entry.Buttons = holding[at].withoutAnswers()
		} else if len(e.Buttons) > 0 && isLive(e.Session) {
			entry.Buttons = []state.Button{terminalButton(e.Session)}
		}
		recent = append(recent, entry)
	}
	return recent
}
