package ledger

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// maxCopied bounds the responses and readings of one machine. That spares the disk, and keeps
	// SQLite's sums of their times from overflowing, which would pass for damage.
	maxCopied = 4_000_000
	// maxClasses is how many the ledger can have before a new one of another machine counts as unknown.
	maxClasses = 2000
	// skewJitter is how far two measures of a machine's clock may differ.
	skewJitter = 30 * time.Second
)

// copyState is how the copying from one machine stands.
type copyState struct {
	Position string `json:"position"`
	// Items is about how many responses and readings it has sent.
	Items int64 `json:"items"`
}

// Imported is what a page has told that was new.
type Imported struct {
	// Oldest is the time of the earliest response that was added or changed, and zero with none.
	Oldest   time.Time
	Readings []state.Reading
}

// Position is where to ask a machine's history from. It is empty before the first page, and after
// this ledger has been rebuilt.
func (l *Ledger) Position(ctx context.Context, machine string) (position string, err error) {
	err = l.read(ctx, func(v *view) error {
		position = v.summary.Copies[machine].Position
		return nil
	})
	return position, err
}

// Import stores a page of a machine whose clock is that far ahead, together with the position after it.
//
// That machine is not trusted. It can add responses under its own name, and change those that it was
// the first to send. Of any other, it can say only that it holds a copy.
func (l *Ledger) Import(ctx context.Context, machine string, sent state.HistoryPage, ahead time.Duration, now time.Time) (news Imported, err error) {
	in, err := unpackPage(machine, sent, farClock{ahead, now})
	if err != nil {
		return news, err
	}
	var refusal error // An error from within would have the ledger checked for damage.
	err = l.use(ctx, func(s *store) error {
		return s.write(ctx, func(w *writer) {
			m := &importer{writer: w, parcel: in, batch: newBatch()}
			if refusal = m.admit(); refusal == nil {
				m.store()
			}
			news = m.news
		})
	})
	if err != nil {
		return Imported{}, err
	}
	return news, refusal
}

// An importer stores one parcel, in one transaction.
type importer struct {
	writer *writer
	parcel *parcel
	batch  *batch
	state  copyState
	// own are the ids of the machine's accounts, by folder.
	own  map[string]int64
	news Imported
}

// admit finds how the machine stands, and refuses a parcel that would take it over its bounds.
func (m *importer) admit() error {
	w := m.writer
	accounts, err := w.accounts()
	w.fail(err)
	accounts = slices.DeleteFunc(accounts, func(a account) bool { return machineOf(a.Dir) != m.parcel.machine })
	m.own = map[string]int64{}
	for _, a := range accounts {
		m.own[a.Dir] = a.ID
	}
	for _, a := range m.parcel.accounts {
		m.own[a.Dir] += 0 // A new one is counted, and has no id yet.
	}
	var known bool
	if m.state, known = w.summary.Copies[m.parcel.machine]; !known {
		held, err := w.holdings()
		w.fail(err)
		for _, a := range accounts {
			m.state.Items += held.shared(a, a)
		}
	}
	if len(m.own) > maxAccounts || m.state.Items > maxCopied {
		return fmt.Errorf("it has more history than is kept of one machine: %d folders, or %d requests", maxAccounts, maxCopied)
	}
	return nil
}

func (m *importer) store() {
	w := m.writer
	w.copying = true
	for _, a := range m.parcel.accounts {
		if m.own[a.Dir] == 0 {
			m.own[a.Dir] = w.enrol(a)
		}
	}
	m.addResponses()
	m.addReadings()
	before := w.summary.Responses
	m.batch.commit(w)
	m.state.Items += w.summary.Responses - before + int64(len(m.batch.readings))
	m.news.Readings = m.batch.readings

	// After a rebuild of this ledger, a page that was on its way follows a position that is gone.
	if m.parcel.from == "" || m.parcel.from == m.state.Position {
		m.state.Position = m.parcel.next
	}
	if w.summary.Copies == nil {
		w.summary.Copies = map[string]copyState{}
	}
	w.summary.Copies[m.parcel.machine] = m.state
}

// holderLists gives the parcel's holders as a row lists them.
func (m *importer) holderLists() (lists []string) {
	for _, places := range m.parcel.holders {
		var ids []string
		for _, place := range places {
			ids = append(ids, accountName(m.own[m.parcel.accounts[place].Dir]))
		}
		lists = append(lists, union(strings.Join(ids, " "), ""))
	}
	return lists
}

// boundedClasses gives the parcel's classes, with the unknown one for those that there is no room for.
func (m *importer) boundedClasses() []price.Class {
	stored, err := classRows(m.writer)
	m.writer.fail(err)
	classes := slices.Clone(m.parcel.classes)
	for i, class := range classes {
		if _, known := stored[classID(class)]; !known && len(stored) >= maxClasses {
			classes[i] = price.Class{Model: unknown}
		} else {
			stored[classID(class)] = class
		}
	}
	return classes
}

// storedResponses gives those of the parcel that the ledger has already.
func (m *importer) storedResponses() map[int64]row {
	ids := make([]row, len(m.parcel.responses))
	for i, r := range m.parcel.responses {
		ids[i].id = r.id
	}
	stored := map[int64]row{}
	m.writer.fail(m.writer.verify(responseIDs))
	for group := range slices.Chunk(ordered(ids, func(r *row) int64 { return r.id }), groupRows) {
		maps.Copy(stored, m.writer.stored(group, math.MaxInt64))
	}
	return stored
}

// sessionClaims gives the parcel's sessions. One that has a folder on another machine keeps that, and its start.
func (m *importer) sessionClaims() (ids []int64, claims []sessionRow) {
	claims = slices.Clone(m.parcel.sessions)
	for _, s := range claims {
		ids = append(ids, hash(s.name))
	}
	stored, err := storedSessions(m.writer, ids)
	m.writer.fail(err)
	for i, id := range ids {
		old := stored[id]
		isAnothers := old.project != "" && machineOf(old.project) != m.parcel.machine
		if isAnothers || claims[i].project == "" {
			claims[i] = sessionRow{name: claims[i].name, rank: math.MaxInt64}
		}
	}
	return ids, claims
}

func (m *importer) addResponses() {
	if len(m.parcel.responses) == 0 {
		return
	}
	holders := m.holderLists()
	classes := m.boundedClasses()
	stored := m.storedResponses()
	sessionIDs, claims := m.sessionClaims()
	isOwn := map[string]bool{}
	for _, id := range m.own {
		isOwn[accountName(id)] = true
	}
	m.batch.rows = make([]row, 0, len(m.parcel.responses))
	for _, sent := range m.parcel.responses {
		old, known := stored[sent.id]
		if mayChange := old.isCopied() && isOwn[firstOf(old.accounts)]; known && !mayChange {
			old.accounts = firstOf(old.accounts) + " " + holders[sent.holders]
			m.batch.rows = append(m.batch.rows, old)
			continue
		}
		r := row{
			id: sent.id, accounts: holders[sent.holders], session: sessionIDs[sent.session], agent: m.parcel.agents[sent.agent], at: sent.at,
			class: m.batch.class(classes[sent.class]), cause: sent.cause, Tokens: sent.Tokens, searches: sent.searches, partial: sent.partial,
			rank: claimCopied,
		}
		if known {
			r = r.succeeding(old)
		}
		claim := claims[sent.session]
		claim.lastAt = r.at
		m.batch.session(r.session, claim)
		m.batch.rows = append(m.batch.rows, r)
		if at := time.UnixMilli(r.at); r != old && (m.news.Oldest.IsZero() || at.Before(m.news.Oldest)) {
			m.news.Oldest = at
		}
	}
}

// succeeding makes r the next version of a copied response, if it differs. The time stays, since
// each measure of the other clock would move it a little.
func (r row) succeeding(old row) row {
	r.at = old.at
	r.born = old.born
	r.accounts = ledBy(firstOf(old.accounts), union(old.accounts, r.accounts))
	if r != old {
		r.born++
	}
	return r
}

// addReadings leaves out one that the ledger has at nearly the same time.
func (m *importer) addReadings() {
	const alike = "WHERE at BETWEEN ? AND ? AND account = ? AND window = ? AND session = ? AND used = ? AND resets_at = ? LIMIT 1"
	for _, reading := range m.parcel.readings {
		r := rowOfReading(reading)
		args := []any{r.At - skewJitter.Milliseconds(), r.At + skewJitter.Milliseconds(), r.Account, r.Window, r.Session, r.Used, r.ResetsAt}
		known := false
		m.writer.fail(eachReading(m.writer, alike, args, func(readingRow) { known = true }))
		if !known {
			m.batch.readings = append(m.batch.readings, reading)
		}
	}
}
