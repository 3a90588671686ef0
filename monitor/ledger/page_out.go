package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/project"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// sentWhole is how long every reading is worth sending. Older ones are thinned on their way.
const sentWhole = time.Hour

// A position is how far another machine has copied this one's history. Only this end reads it.
type position struct {
	// edition stands for the ledger's epoch and the accounts that are sent. With another, everything is sent again.
	edition int64
	// row is the last row id that was read, and response the id that it had.
	row, response int64
	// reading is the last serial that was read.
	reading int64
}

const positionLayout = "1 %x %x %x %x"

func (p position) String() string {
	return fmt.Sprintf(positionLayout, p.edition, p.row, p.response, p.reading)
}

// resume reads a position, and gives the start if that says nothing about this ledger. A copy of the
// ledger from before, as on a machine that was rolled back, has the epoch but not the last response.
func (v *view) resume(text string, edition int64) (p position, resumed bool, err error) {
	_, unreadable := fmt.Sscanf(text, positionLayout, &p.edition, &p.row, &p.response, &p.reading)
	resumed = unreadable == nil && p.edition == edition && p.reading <= v.summary.Gains
	if resumed && p.row != 0 {
		err = v.tx.QueryRow("SELECT EXISTS (SELECT 1 FROM responses WHERE id = ? AND +rowid >= ?)", p.response, p.row).Scan(&resumed)
	}
	if !resumed {
		p = position{edition: edition}
	}
	return p, resumed, err
}

// Since gives a page of what the scope's folders on this machine have gained or changed since a position.
func (l *Ledger) Since(ctx context.Context, scope Scope, from string, now time.Time) (out state.HistoryPage, err error) {
	err = l.read(ctx, func(v *view) error {
		for items := pageItems; ; items = items * 2 / 3 {
			m := &pageMaker{view: v, items: items, page: page{Format: pageFormat}}
			if err := m.make(scope, from, l.projects, now); err != nil {
				return err
			}
			entries, err := json.Marshal(m.page)
			out = state.HistoryPage{Entries: entries, Next: m.next.String(), More: m.more}
			if err != nil || len(entries) <= maxPageBytes || items == 1 {
				return err
			}
		}
	})
	return out, err
}

// A pageMaker reads up to that many responses, and as many readings, into a page.
type pageMaker struct {
	*view
	items int
	page  page
	// accounts are those that are sent, in the order of the page's list.
	accounts []account
	next     position
	more     bool
}

func (m *pageMaker) make(scope Scope, from string, projects *project.Finder, now time.Time) error {
	covered, err := m.coverage(scope)
	if err != nil {
		return err
	}
	m.accounts = slices.SortedFunc(maps.Values(covered), func(a, b account) int { return cmp.Compare(a.ID, b.ID) })
	m.accounts = slices.DeleteFunc(m.accounts, func(a account) bool { return !a.isHere() })
	edition := m.summary.Epoch
	for _, a := range m.accounts {
		edition = mix(edition, a.ID)
		m.page.Accounts = append(m.page.Accounts, pageAccount{Dir: sendable(a.Dir), Client: a.Client})
	}
	var resumed bool
	if m.next, resumed, err = m.resume(from, edition); err != nil {
		return err
	}
	if resumed {
		m.page.From = from
	}
	return cmp.Or(m.addResponses(projects), m.addReadings(now))
}

// sendable masks a text and bounds it, so that any one response fits a page.
func sendable(text string) string { return redact.Line(text, maxText) }

// A numbering gives each key the next place in a list, the first time that it is seen.
type numbering[K comparable] struct {
	places map[K]int64
	keys   []K
}

func (n *numbering[K]) place(key K) int64 {
	at, known := n.places[key]
	if !known {
		if n.places == nil {
			n.places = map[K]int64{}
		}
		at = int64(len(n.keys))
		n.places[key] = at
		n.keys = append(n.keys, key)
	}
	return at
}

// holders gives the places of the accounts in a row's list that are sent.
func (m *pageMaker) holders(accounts string) (places []int64) {
	for id := range strings.FieldsSeq(accounts) {
		if at := slices.IndexFunc(m.accounts, func(a account) bool { return accountName(a.ID) == id }); at >= 0 {
			places = append(places, int64(at))
		}
	}
	return places
}

// readResponses moves the position on, and gives the rows on its way that an account which is sent holds.
func (m *pageMaker) readResponses() (rows []row, err error) {
	read := 0
	isSent := map[string]bool{}
	err = eachResponse(m.tx, "WHERE rowid > ? ORDER BY rowid LIMIT ?", []any{m.next.row, m.items}, func(r row, _ []byte) {
		read++
		m.next.response = r.id
		if _, known := isSent[r.accounts]; !known {
			isSent[r.accounts] = len(m.holders(r.accounts)) > 0
		}
		if isSent[r.accounts] {
			rows = append(rows, r)
		}
	})
	m.more = m.more || read == m.items
	if err == nil && read > 0 {
		err = m.tx.QueryRow("SELECT rowid FROM responses WHERE id = ?", m.next.response).Scan(&m.next.row)
	}
	return rows, err
}

func (m *pageMaker) addResponses(projects *project.Finder) error {
	rows, err := m.readResponses()
	if err != nil || len(rows) == 0 {
		return err
	}
	var sessions, classes numbering[int64]
	var holders, agents numbering[string]
	for i := range rows {
		sessions.place(rows[i].session)
	}
	if err := m.addSessions(sessions.keys, projects); err != nil {
		return err
	}
	for _, r := range rows {
		sent := pageResponse{
			id: r.id, holders: holders.place(r.accounts), class: classes.place(r.class), session: sessions.place(r.session),
			agent: agents.place(r.agent), Tokens: r.Tokens, searches: r.searches, cause: r.cause, partial: r.partial,
		}
		sent.after = r.at - m.page.Sessions[sent.session].StartedAt
		m.page.Responses = sent.appendTo(m.page.Responses)
	}
	for _, accounts := range holders.keys {
		m.page.Holders = append(m.page.Holders, m.holders(accounts))
	}
	for _, agent := range agents.keys {
		m.page.Agents = append(m.page.Agents, sendable(agent))
	}
	return m.addClasses(classes.keys)
}

func (m *pageMaker) addClasses(ids []int64) error {
	stored, err := classRows(m.tx)
	for _, id := range ids {
		c, known := stored[id]
		if !known {
			return errDamaged
		}
		m.page.Classes = append(m.page.Classes, pageClass{Model: sendable(c.Model), Fast: c.Fast, Region: sendable(c.Region), Band: c.Band})
	}
	return err
}

func (m *pageMaker) addSessions(ids []int64, projects *project.Finder) error {
	stored, err := storedSessions(m.tx, ids)
	if err = matches(int64(len(stored)), int64(len(ids)), err); err != nil {
		return err
	}
	var folders []string
	for _, s := range stored {
		if machineOf(s.project) == "" { // Nothing of a third machine is passed on.
			folders = append(folders, s.project)
		}
	}
	roots := map[string]string{}
	for folder, p := range projects.Group(folders) {
		roots[folder] = sendable(p.Root)
	}
	for _, id := range ids {
		s := stored[id]
		m.page.Sessions = append(m.page.Sessions, pageSession{Name: sendable(s.name), Project: roots[s.project], StartedAt: s.startedAt()})
	}
	return nil
}

func (m *pageMaker) addReadings(now time.Time) error {
	var rows []readingRow
	const clause = "WHERE serial > 0 AND serial > ? ORDER BY serial LIMIT ?" // The first test lets SQLite use the index.
	err := eachReading(m.tx, clause, []any{m.next.reading, m.items}, func(r readingRow) {
		m.next.reading = r.serial
		rows = append(rows, r)
	})
	m.more = m.more || len(rows) == m.items
	slices.SortStableFunc(rows, func(a, b readingRow) int { return cmp.Compare(a.At, b.At) })
	var old thinning
	for _, r := range rows {
		if r.At < now.Add(-sentWhole).UnixMilli() {
			old.add(r)
		}
	}
	spare := map[int64]bool{}
	for _, r := range old.spare {
		spare[r.serial] = true
	}
	for _, r := range rows {
		at := slices.IndexFunc(m.accounts, func(a account) bool { return a.Dir == r.Account })
		if at >= 0 && !spare[r.serial] {
			m.page.Readings = append(m.page.Readings, pageReading{
				Account: int64(at), Window: sendable(r.Window), Session: sendable(r.Session), At: r.At, Used: r.Used, ResetsAt: r.ResetsAt,
			})
		}
	}
	return err
}
