package ledger

import (
	"cmp"
	"context"

	"github.com/djherbis/times"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

const (
	// scanRows is the most rows read from one file before they are handed on with its offset.
	scanRows = 4096
	// readerRevision is raised when a transcript yields more than it used to. Each file is then read
	// once more, and a response that the ledger already holds merges with its row.
	readerRevision = 1
)

// A place is where the reading of a file stands, with all that the next read needs to give what
// one unbroken read would.
type place struct {
	Revision int64 `json:"r,omitempty"`
	Offset   int64 `json:"o"`
	Mark     int64 `json:"m"`
	Skipped  int64 `json:"s,omitempty"`
	// Opened is the time of the first record with a folder, and Born the age of the file itself.
	// A whole copy has the same Opened as its source.
	Opened       int64        `json:"t,omitempty"`
	Born         int64        `json:"b"`
	Conversation Conversation `json:"c"`
	// Memo is what the client remembers of the lines before Offset.
	Memo string `json:"n,omitempty"`
}

// A scan reads one transcript into batches.
type scan struct {
	file    client.File
	account int64
	place   place

	accounts string
	batch    *batch
}

// next reads up to scanRows responses into the batch, and reports whether the file has more.
func (s *scan) next(ctx context.Context, into *batch) (more bool, err error) {
	s.batch = into
	s.accounts = accountName(s.account)
	if s.place.Revision != readerRevision {
		s.restart()
	}
	if s.place.Born == 0 {
		s.place.Born = born(s.file)
	}
	follower := s.file.Client.Bills(func() bool { return s.place.Opened == 0 }, s.take)
	follower.Restart = s.restart
	follower.Full = func() bool { return len(s.batch.rows) >= scanRows }
	cursor, err := follower.Follow(ctx, s.file.Path, tail.Cursor{Offset: s.place.Offset, Mark: s.place.Mark, Skipped: s.place.Skipped, Memo: s.place.Memo})
	if err != nil {
		return false, err
	}
	s.place.Offset = cursor.Offset
	s.place.Mark = cursor.Mark
	s.place.Skipped = cursor.Skipped
	s.place.Memo = cursor.Memo
	s.batch.files = append(s.batch.files, fileRow{id: hash(s.file.Path), account: s.account, stamp: stamp(cursor.Size, cursor.Modified), place: s.place})
	return cursor.Unfinished, nil
}

func (s *scan) restart() { s.place = place{Revision: readerRevision, Born: s.place.Born} }

func (s *scan) take(record *client.Record) {
	undated := record.At.Unix() <= 0
	if undated {
		record.At = s.file.Modified
	}
	session := cmp.Or(record.Session, s.file.Session)
	aside := int64(0)
	if record.Sidechain || s.file.Agent != "" {
		aside = claimAside
	}
	if s.place.Opened == 0 && record.Cwd != "" {
		s.place.Opened = record.At.UnixMilli()
		s.batch.claim(session, record.Cwd, aside+claimSent+s.place.Opened, 0)
	}
	if record.Kind == client.SignIn {
		record.Limit = &state.Reading{Window: state.SignedIn}
	}
	if record.Limit != nil {
		record.Limit.Account = s.file.Account
		record.Limit.At = record.At
		s.batch.readings = append(s.batch.readings, *record.Limit)
	}
	for _, reading := range record.Readings {
		reading.Account = s.file.Account
		s.batch.readings = append(s.batch.readings, reading)
	}
	billed, counts := s.place.Conversation.Take(record)
	if !counts {
		return
	}

	if undated { // The file's time is not the same in a copy.
		billed.ID = cmp.Or(billed.former, billed.ID)
	}
	r := record.Response
	claim := claimPlain
	if r.Origin != "" {
		session = r.Origin
		claim = claimNamed
	} else if billed.Sent {
		claim = claimSent
	}
	at := billed.At.UnixMilli()
	partial := int64(0)
	if r.Stop == client.StopUnknown {
		partial = 1
	}
	own := row{
		id: billed.ID, former: billed.former, accounts: s.accounts, agent: cmp.Or(s.file.Agent, record.Agent), at: at,
		session: s.batch.claim(session, record.Cwd, aside+claimPlain+at, at),
		class:   s.batch.class(price.ClassOf(r)),
		cause:   billed.storedCause(),
		Tokens:  r.Tokens, searches: r.Searches, partial: partial,
		rank: aside + claim + cmp.Or(s.place.Opened, at), born: s.place.Born,
	}
	s.batch.add(own)
	for n, advice := range r.Advice {
		s.batch.add(s.adviceRow(own, n, advice, r.Region))
	}
}

// adviceRow gives the nth request that a response made of another model a row of its own.
func (s *scan) adviceRow(of row, n int, advice client.Advice, region string) row {
	class := price.Class{Model: advice.Model, Region: region, Band: price.Band(advice.Tokens.Prompt())}
	return row{
		id: mix(of.id, hash("advice"), int64(n)), accounts: of.accounts, session: of.session, agent: of.agent, at: of.at,
		class: s.batch.class(class), Tokens: advice.Tokens, rank: of.rank, born: of.born,
	}
}

// born is when the file was made, or when it was last changed if that is earlier, as it is for a
// file that was restored from a backup.
func born(file client.File) int64 {
	age := file.Modified.UnixNano()
	if known, err := times.Stat(file.Path); err == nil && known.HasBirthTime() && known.BirthTime().Unix() > 0 {
		age = min(age, known.BirthTime().UnixNano())
	}
	return age
}

func stamp(size, modified int64) int64 { return (size*1_000_003 ^ modified) + readerRevision }
