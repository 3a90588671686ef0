package ledger

import (
	"context"
	"time"
)

// A Refresh is all that keeps the ledger current and safe.
type Refresh struct {
	Scope Scope
	// Since leaves out the transcripts that have not changed since then.
	Since time.Time
	Now   time.Time
	// BackupEvery is Daily or Weekly.
	BackupEvery time.Duration
}

// Refreshed is what came of a Refresh.
type Refreshed struct {
	// Unreadable lists the files that could not be read, with the reasons.
	Unreadable []string
	// Changed is set if answers may have changed in ways that no transcript shows.
	Changed bool
	// BackupErr is why the backup could not be renewed. The ledger still answers.
	BackupErr error
}

// Refresh reads what is new in the transcripts and reports its progress to ctx, follows folders
// that have moved, and keeps the backup. With nothing changing, it writes nothing.
func (l *Ledger) Refresh(ctx context.Context, r Refresh) (done Refreshed, err error) {
	done.Unreadable, err = l.Sweep(ctx, r.Scope, r.Since)
	if err != nil {
		return done, err
	}
	done.Changed, done.BackupErr = l.keepBackup(ctx, r.Now, r.BackupEvery)

	var candidates []move
	err = l.read(ctx, func(v *view) (err error) {
		candidates, err = v.possibleMoves(r.Scope)
		return err
	})
	if err != nil || len(candidates) == 0 {
		return done, err
	}
	done.Changed = true
	if !r.Since.IsZero() { // A folder is recognised by all of its transcripts.
		if _, err := l.Sweep(ctx, r.Scope, time.Time{}); err != nil {
			return done, err
		}
	}
	return done, l.use(ctx, func(s *store) error { return s.followMoves(ctx, l.clients, r.Scope, r.Now) })
}
