package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/stamp"
)

// maxMoves bounds the entries that are read of a ref's log.
const maxMoves = 10

// A move is an entry in a ref's log: the commit that the ref got, and the second in which it did.
type move struct {
	commit string
	at     time.Time
}

// moves reads a ref's log, newest first. A repository need not keep one.
func (g *repository) moves(ctx context.Context, ref string) (moves []move) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	take := func(line string) { // It reads "COMMIT NAME@{SECONDS}".
		commit, selector, _ := strings.Cut(line, " ")
		_, date, _ := strings.Cut(selector, "@{")
		if seconds, err := strconv.ParseInt(strings.TrimSuffix(date, "}"), 10, 64); err == nil {
			moves = append(moves, move{commit, time.Unix(seconds, 0)})
		}
	}
	// Checking a signature would run the program that the repository names for it.
	_ = g.run(ctx, '\n', take,
		"log", "--walk-reflogs", "--no-show-signature", "--max-count="+strconv.Itoa(maxMoves), "--date=unix", "--format=%H %gd", ref, "--")
	return moves
}

// movedAt is when a ref last changed, or the latest time at which it can have. Taking a push for
// older than it is would end the wait for its checks.
func (g *repository) movedAt(ref string, moves []move, files stamp.Stamp) time.Time {
	if own := files[filepath.Join(g.shared, ref)]; own != nil {
		return own.ModTime()
	}
	// The ref lies among others, in a file that changes with any of them.
	var written time.Time
	for _, name := range []string{"packed-refs", "reftable/tables.list"} {
		if shared := files[filepath.Join(g.shared, name)]; shared != nil {
			written = shared.ModTime()
		}
	}
	if len(moves) == 0 {
		return written
	}
	if logged := moves[0].at.Add(time.Second); logged.Before(written) {
		return logged
	}
	return written
}
