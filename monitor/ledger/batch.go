package ledger

import (
	"cmp"
	"maps"
	"math"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A batch is committed whole: responses together with the offsets that they were read up to.
// Committing one twice changes nothing.
type batch struct {
	rows     []row
	files    []fileRow
	sessions map[int64]sessionRow
	classes  map[price.Class]int64
	readings []state.Reading
}

type fileRow struct {
	id, account, stamp int64
	place              place
}

type sessionRow struct {
	name, project string
	rank, lastAt  int64
}

func (s sessionRow) seal(id int64) int64 {
	return mix(id, hash(s.name), hash(s.project), s.rank, s.lastAt)
}

// merge combines two claims to a session, in either order.
func (s sessionRow) merge(other sessionRow) sessionRow {
	if cmp.Or(cmp.Compare(other.rank, s.rank), cmp.Compare(other.project, s.project)) < 0 {
		s.project, s.rank = other.project, other.rank
	}
	s.name = max(s.name, other.name)
	s.lastAt = max(s.lastAt, other.lastAt)
	return s
}

func newBatch() *batch {
	return &batch{sessions: map[int64]sessionRow{}, classes: map[price.Class]int64{}}
}

func (b *batch) add(r row) {
	if last := len(b.rows) - 1; last >= 0 && b.rows[last].id == r.id {
		b.rows[last] = b.rows[last].merge(r)
	} else {
		b.rows = append(b.rows, r)
	}
}

// claim notes a session, a folder that may be its first and a time at which it was active, and
// returns its id.
func (b *batch) claim(name, project string, rank, at int64) int64 {
	if project == "" {
		rank = math.MaxInt64
	}
	id := hash(name)
	b.session(id, sessionRow{name: name, project: project, rank: rank, lastAt: at})
	return id
}

func (b *batch) session(id int64, claim sessionRow) {
	if old, known := b.sessions[id]; known {
		claim = old.merge(claim)
	}
	b.sessions[id] = claim
}

func (b *batch) class(class price.Class) int64 {
	id, known := b.classes[class]
	if !known {
		id = classID(class)
		b.classes[class] = id
	}
	return id
}

func (b *batch) absorb(other *batch) {
	b.rows = append(b.rows, other.rows...)
	b.files = append(b.files, other.files...)
	b.readings = append(b.readings, other.readings...)
	maps.Copy(b.classes, other.classes)
	for id, s := range other.sessions {
		b.session(id, s)
	}
}

func (b *batch) reset() {
	b.rows = b.rows[:0]
	b.files = b.files[:0]
	b.readings = nil
	clear(b.sessions)
	clear(b.classes)
}
