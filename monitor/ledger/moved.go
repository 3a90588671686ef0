package ledger

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// retention is how long Claude Code keeps a transcript, unless it is told otherwise.
const retention = 30 * 24 * time.Hour

// A move is a config folder that has gone from one path to another.
type move struct {
	from, to account
	// until is the last time at which the history under the old path was this folder's.
	until int64
}

// possibleMoves pairs each folder of the scope with the paths that share responses with it, and
// that have history which it lacks.
func (v *view) possibleMoves(scope Scope) (moves []move, err error) {
	accounts, err := v.accounts()
	accounts = slices.DeleteFunc(accounts, func(a account) bool { return !a.isHere() })
	if err != nil || len(accounts) < 2 {
		return nil, err
	}
	holdings, err := v.holdings()
	for _, to := range accounts {
		for _, from := range accounts {
			if from.Client != to.Client {
				continue
			}
			related := holdings.shared(from, to) > 0 || leadsTo(from.Dir, to.Dir)
			if from == to || !related || !scope.has(to.Dir) {
				continue
			}
			m := move{from: from, to: to, until: endOfTime}
			if holdings.shared(from, from) > holdings.shared(from, to) || len(v.unclaimedReadings(m)) > 0 {
				moves = append(moves, m)
			}
		}
	}
	return moves, err
}

// followMoves gives each folder of the scope the history that it had under another path. The old
// path keeps its claim too, so a wrong guess takes nothing from anyone, and a response still counts
// once. A bind mount needs nothing: a scope covers either of its paths through the other.
func (s *store) followMoves(ctx context.Context, known clients, scope Scope, now time.Time) error {
	var moves []move
	err := s.read(ctx, func(v *view) error {
		candidates, err := v.possibleMoves(scope)
		for _, m := range candidates {
			pending := leadsTo(m.from.Dir, m.to.Dir)
			if err == nil && !config.SameFolder(m.from.Dir, m.to.Dir) {
				pending, err = v.judge(ctx, known, &m, now)
			}
			if pending {
				moves = append(moves, m)
			}
		}
		return err
	})
	for _, m := range moves {
		if err == nil {
			err = s.follow(ctx, m)
		}
	}
	return err
}

// A sessionShare is how many of a session's responses each side of a move holds.
type sessionShare struct {
	name           string
	last           int64
	from, to, both int64
}

// sessionShares lists the sessions of either side, newest first.
func (v *view) sessionShares(m move) (shares []sessionShare, err error) {
	if err := v.verify(sessionSums); err != nil {
		return nil, err
	}
	var s sessionShare
	query := `SELECT name, last_at, sum(requests * a), sum(requests * b), sum(requests * a * b)
		FROM sessions CROSS JOIN (
			SELECT *, instr(' ' || accounts || ' ', ?) > 0 AS a, instr(' ' || accounts || ' ', ?) > 0 AS b FROM session_sums
		) ON session = id WHERE requests > 0 AND (a OR b) GROUP BY id ORDER BY last_at DESC`
	args := []any{" " + accountName(m.from.ID) + " ", " " + accountName(m.to.ID) + " "}
	err = each(v.tx, query, args, []any{&s.name, &s.last, &s.from, &s.to, &s.both}, func() { shares = append(shares, s) })
	return shares, err
}

// judge reports whether the move took place and is yet to be followed, and sets its end. Shared
// responses alone prove nothing, since transcripts get copied from one account to another. The
// transcripts must have left the old path, the new one must have most of them, and it must have had
// no life of its own meanwhile.
func (v *view) judge(ctx context.Context, known clients, m *move, now time.Time) (pending bool, err error) {
	sessions, err := v.sessionShares(*m)
	newestShared := slices.IndexFunc(sessions, func(s sessionShare) bool { return s.both > 0 })
	if err != nil || newestShared < 0 {
		return false, err
	}
	cleanedUpTo := now.Add(-retention).UnixMilli()
	if owner := known.owner(m.from.Dir); owner != nil {
		// Claude Code makes a new folder where it finds none, and what that holds is another's.
		m.until = sessions[newestShared].last
		if m.until < cleanedUpTo || m.leftTranscripts(ctx, owner, sessions) {
			return false, nil
		}
	}

	e := weigh(sessions, m.until, cleanedUpTo)
	// A little of its own is allowed for, as the old path may not have been read to its end.
	livedApart := e.ownMeanwhile*4 > e.shared
	followed := e.unclaimed == 0 && len(v.unclaimedReadings(*m)) == 0
	if livedApart || followed {
		return false, nil
	}
	holdsMost := e.shared*2 > e.recent
	// This is all that can be said for a folder that was thinned out on its way.
	isWhatRemains := m.until == endOfTime && e.holdsLatest && e.own*4 <= e.shared
	if holdsMost || isWhatRemains {
		return true, nil
	}
	return v.holdsLastSeen(*m)
}

// evidence counts the responses that speak for and against a move.
type evidence struct {
	// shared are held by both paths, and unclaimed by the old one alone.
	shared, unclaimed int64
	// recent are those of the old path that should still have had transcripts.
	recent int64
	// own are of sessions that only the new path has, and ownMeanwhile of those that ended before the old path's last.
	own, ownMeanwhile int64
	// holdsLatest is set if the new path has the old one's last session.
	holdsLatest bool
}

func weigh(sessions []sessionShare, until, cleanedUpTo int64) (e evidence) {
	var lastUsed int64
	recentFrom := cleanedUpTo
	for _, s := range sessions {
		if s.last <= until && s.from > 0 {
			e.shared += s.both
			e.unclaimed += s.from - s.both
			lastUsed = max(lastUsed, s.last)
		}
		if s.both > 0 {
			recentFrom = min(recentFrom, s.last)
			e.holdsLatest = e.holdsLatest || s.last == lastUsed
		}
	}
	for _, s := range sessions {
		if s.last >= recentFrom && s.last <= until {
			e.recent += s.from
		}
		if s.from == 0 {
			e.own += s.to
		}
		if s.from == 0 && s.last < lastUsed {
			e.ownMeanwhile += s.to
		}
	}
	return e
}

// leftTranscripts reports whether the old path still has a session from before the move.
func (m move) leftTranscripts(ctx context.Context, owner client.Client, sessions []sessionShare) bool {
	earlier := map[string]bool{}
	for _, s := range sessions {
		earlier[s.name] = s.from > 0 && s.last <= m.until
	}
	mains, err := owner.Sessions(ctx, m.from.Dir)
	return err != nil || slices.ContainsFunc(mains, func(main client.File) bool { return earlier[main.Session] })
}

// holdsLastSeen reports whether the new path has most of the transcripts that the old one had when
// it was last read, going by the last response of each. That tells a move where transcripts are
// deleted sooner than is usual.
func (v *view) holdsLastSeen(m move) (bool, error) {
	var lasts []int64
	err := eachFile(v.tx, "WHERE account = ?", []any{m.from.ID}, func(f fileRow) {
		if f.place.Conversation.ID != 0 {
			lasts = append(lasts, f.place.Conversation.ID)
		}
	})
	held := 0
	for i := 0; i < len(lasts) && err == nil; i++ {
		err = eachResponse(v.tx, "WHERE id = ?", []any{lasts[i]}, func(r row, _ []byte) {
			if m.to.holds(r.accounts) {
				held++
			}
		})
	}
	return held*2 > len(lasts), err
}

// unclaimedReadings gives the readings of the old path that the new one lacks, as the new one's.
func (v *view) unclaimedReadings(m move) (readings []state.Reading) {
	const clause = `AS old WHERE account = ?1 AND at <= ?3 AND NOT EXISTS (
		SELECT 1 FROM readings WHERE (at, account, window, session) = (old.at, ?2, old.window, old.session))`
	until := m.until
	if until != endOfTime {
		until += Slot.Milliseconds() // A reading comes just after its response.
	}
	// Damage here is found and mended by whatever next reads the readings.
	_ = eachReading(v.tx, clause, []any{m.from.Dir, m.to.Dir, until}, func(r readingRow) {
		r.Account = m.to.Dir
		readings = append(readings, r.reading())
	})
	return readings
}

// follow adds the new path to the old one's readings and responses, in commits of bounded size.
// If it is interrupted, the move is found again.
func (s *store) follow(ctx context.Context, m move) error {
	var last int64
	err := s.write(ctx, func(w *writer) {
		w.readings(w.unclaimedReadings(m))
		w.each("SELECT coalesce(max(rowid), 0) FROM responses", nil, []any{&last}, func() {})
	})
	for done := int64(0); done < last && err == nil; done += commitRows {
		err = s.write(ctx, func(w *writer) {
			var rows []row
			w.fail(eachResponse(w, "WHERE rowid > ? AND rowid <= ?", []any{done, done + commitRows}, func(r row, _ []byte) {
				if r.at <= m.until && m.from.holds(r.accounts) && !m.to.holds(r.accounts) {
					r.accounts = accountName(m.to.ID)
					rows = append(rows, r)
				}
			}))
			w.sums(w.responses(rows))
		})
	}
	return err
}

// leadsTo reports whether a path has become a link to another. The link may not be there for ever.
func leadsTo(old, current string) bool {
	target, err := filepath.EvalSymlinks(old)
	return err == nil && target == current
}
