package ledger

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

// entryItems is the most that one entry holds, and so what one damaged byte of a backup can cost.
const entryItems = 256

// idSize is the bytes of a response's id.
const idSize = 8

// An entry is some history on its way out of one ledger and into another, and one line of a
// backup. It can be understood alone. Replaying entries twice, or in another order, changes nothing.
type entry struct {
	Census   census         `json:"census"`
	Accounts []account      `json:"accounts"`
	Classes  []price.Class  `json:"classes,omitempty"`
	Sessions []entrySession `json:"sessions,omitempty"`
	Readings []readingRow   `json:"readings,omitempty"`
	// Responses has for each its id in 8 bytes, a length as a varint, and the packed row.
	Responses []byte `json:"responses,omitempty"`

	items    int
	classIDs []int64
}

type entrySession struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Project string `json:"project"`
	Rank    int64  `json:"rank"`
	LastAt  int64  `json:"last_at"`
}

// entries are filled one after the other.
type entries []*entry

// last gives the entry that takes the next item.
func (list *entries) last() *entry {
	if len(*list) == 0 || (*list)[len(*list)-1].items == entryItems {
		*list = append(*list, &entry{})
	}
	e := (*list)[len(*list)-1]
	e.items++
	return e
}

func (list *entries) addResponse(r *row, packed []byte) {
	e := list.last()
	if e.Responses == nil {
		e.Responses = make([]byte, 0, entryItems*usualPackedSize)
	}
	if !slices.Contains(e.classIDs, r.class) {
		e.classIDs = append(e.classIDs, r.class)
	}
	e.Responses = binary.LittleEndian.AppendUint64(e.Responses, uint64(r.id))
	e.Responses = binary.AppendUvarint(e.Responses, uint64(len(packed)))
	e.Responses = append(e.Responses, packed...)
}

func (list *entries) addSession(id int64, s sessionRow) {
	e := list.last()
	e.Sessions = append(e.Sessions, entrySession{ID: id, Name: s.name, Project: s.project, Rank: s.rank, LastAt: s.lastAt})
}

func (list *entries) addReading(r readingRow) {
	e := list.last()
	e.Readings = append(e.Readings, r)
}

// rows unpacks the responses.
func (e *entry) rows() (rows []row, err error) {
	for rest := e.Responses; len(rest) > idSize; {
		r := row{id: int64(binary.LittleEndian.Uint64(rest))}
		length, lengthSize := binary.Uvarint(rest[idSize:])
		if lengthSize <= 0 || length > uint64(len(rest)-idSize-lengthSize) {
			return nil, errDamaged
		}
		rest = rest[idSize+lengthSize:]
		if err := r.unpack(rest[:length]); err != nil {
			return nil, err
		}
		rows = append(rows, r)
		rest = rest[length:]
	}
	return rows, nil
}

// A legend is what the ids in an entry's rows refer to.
type legend struct {
	accounts []account
	classes  map[int64]price.Class
}

// label makes entries stand alone. It gives each only the classes that it uses.
func (l legend) label(list entries, c census) {
	for _, e := range list {
		e.Census = c
		e.Accounts = l.accounts
		for _, id := range e.classIDs {
			if class, known := l.classes[id]; known {
				e.Classes = append(e.Classes, class)
			}
		}
	}
}

// export passes on all the history that can be read from q, and returns the first reason why that
// may not be all there is.
func export(q querier, c census, take func(*entry)) error {
	accounts, accountsErr := accountRows(q)
	classes, classesErr := classRows(q)
	var list entries
	flush := func() {
		legend{accounts, classes}.label(list, c)
		for _, e := range list {
			take(e)
		}
		list = nil
	}
	flushIfFull := func() {
		if list[0].items == entryItems {
			flush()
		}
	}
	list.last() // The accounts, even if they have no history.
	defer flush()
	return cmp.Or(accountsErr, classesErr,
		eachSession(q, "", nil, func(id int64, s sessionRow) {
			list.addSession(id, s)
			flushIfFull()
		}),
		eachResponse(q, "", nil, func(r row, packed []byte) {
			list.addResponse(&r, packed)
			flushIfFull()
		}),
		eachReading(q, "", nil, func(r readingRow) {
			list.addReading(r)
			flushIfFull()
		}),
	)
}
