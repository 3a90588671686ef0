package words

import (
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Excerpt puts text that is already masked on one short line.
func Excerpt(text string, length int) string {
	return Cut(strings.Join(strings.Fields(text), " "), length)
}

// RepoTrouble is a Repo's trouble, with the age of the result that still shows.
func RepoTrouble(r *state.Repo, now time.Time) string {
	if r.Trouble == "" || r.ReadAt.IsZero() {
		return r.Trouble
	}
	return r.Trouble + " This result is from " + Ago(r.ReadAt, now) + "."
}
