package ledger

import (
	"cmp"
	"maps"
	"math"
	"strings"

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
	s, known := b.sessions[id]
	if !known || cmp.Or(cmp.Compare(rank, s.rank), cmp.Compare(project, s.project)) < 0 {
		s.name, s.project, s.rank = strings.Clone(name), strings.Clone(project), rank
	}
	s.lastAt = max(s.lastAt, at)
	b.sessions[id] = s
	return id
}

func (b *batch) class(class price.Class) int64 {
	id, known := b.classes[class]
	if !known {
		class = class.Own()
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
	for _, s := range other.sessions {
		b.claim(s.name, s.project, s.rank, s.lastAt)
	}
}

func (b *batch) reset() {
	b.rows, b.files, b.readings = b.rows[:0], b.files[:0], nil
	clear(b.sessions)
	clear(b.classes)
}
